"""Morphological analysis: janome or MeCab, both with ipadic, behind one interface."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from itertools import chain
from typing import Any, NamedTuple

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.text.identity import digest
from extractor.text.normalise import normalise
from extractor.text.user_words import STAND_IN, UserWords

ANALYSERS = ("janome", "mecab")

_REVISION = 1  # Raise it with any change to the words that come out, since they are stored.
_CACHED_SENTENCES = 200_000
_SHARED_TOKENS = 500_000
_REPORT_EVERY = 200

# janome cuts words in two at the end of its 1,024-character buffer, and MeCab gives up on very long input.
_PIECE = re.compile(r".{1,1000}\Z|.{0,999}[。、 ]|.{1000}")
# MeCab stops reading at a NUL, and neither analyser can encode half of a surrogate pair.
_UNREADABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
# ipadic knows punctuation only at full width. It takes ")" for a noun, and then misreads the next word.
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_FULL_WIDTH_OFFSET = ord("！") - ord("!")
_NARROW = {code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)}
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Token(NamedTuple):
    """One word, with the first two levels of ipadic's part of speech (名詞 and サ変接続, say)."""

    surface: str
    lemma: str
    pos: str
    detail: str


class Analyser:
    """Cuts texts into words. It is cheap to make: dictionaries load on first use, once a process.

    Each of `words`, the user dictionary, comes out as a single noun.
    """

    def __init__(self, name: str = "janome", words: Iterable[str] = ()) -> None:
        if name not in ANALYSERS:
            raise InputError("There is no analyser called %(name)s. Choose janome or mecab.", name=name)
        self.name = name
        self.words = tuple(sorted({_readable(word) for word in words} - {""}))

    def analyse(self, texts: Iterable[str], progress: Progress = silent) -> list[tuple[Token, ...]]:
        """The words of each text, normalised, without white space."""
        texts = list(texts)
        analysed: list[tuple[Token, ...]] = []
        cached = _token_cache(self.name, self.words)
        for start in range(0, len(texts), _REPORT_EVERY):
            analysed += [cached[text] for text in texts[start : start + _REPORT_EVERY]]
            progress(len(analysed) / len(texts))
        return analysed

    @cached_property
    def scheme(self) -> int:
        """Equal for analysers that give the same words."""
        dictionary = version("janome" if self.name == "janome" else "ipadic")
        return digest("\n".join([str(_REVISION), self.name, dictionary, *self.words]))

    def export_tokens(self, text: str) -> bytes | None:
        """The text's words in a form to store, if it has been analysed lately."""
        tokens = _token_cache(self.name, self.words).get(text)
        return None if tokens is None else "\n".join(map("\t".join, tokens)).encode()

    def import_tokens(self, text: str, stored: bytes) -> None:
        """Take what `export_tokens` gave under the same scheme, so that `analyse` need not tokenise the text."""
        lines = stored.decode().split("\n") if stored else []
        _token_cache(self.name, self.words).add(text, tuple(map(_stored_token, lines)))


class _TokenCache(OrderedDict[str, tuple[Token, ...]]):
    """The words of the latest texts. It tokenises any other that it is asked for."""

    def __init__(self, name: str, words: tuple[str, ...]) -> None:
        super().__init__()
        self._settings = name, words

    def __missing__(self, text: str) -> tuple[Token, ...]:
        tokens = _tokeniser(*self._settings)(text)
        self.add(text, tokens)
        return tokens

    def add(self, text: str, tokens: tuple[Token, ...]) -> None:
        self[text] = tokens
        if len(self) > _CACHED_SENTENCES:
            self.popitem(last=False)


_token_cache = lru_cache(maxsize=2)(_TokenCache)


@lru_cache(maxsize=_SHARED_TOKENS)
def _stored_token(line: str) -> Token:
    return Token(*line.split("\t"))


@lru_cache(maxsize=2)
def _tokeniser(name: str, words: tuple[str, ...]) -> Callable[[str], tuple[Token, ...]]:
    parse = _mecab() if name == "mecab" else _janome()
    user_words = UserWords(words, knows=lambda word: _is_listed_noun(parse(word)))

    def tokenise(text: str) -> tuple[Token, ...]:
        text = _readable(text)
        text, swapped = user_words.swap_out(text) if words else (text, [])
        pieces = _PIECE.findall(_PUNCTUATION.sub(_widen, text))
        lines: Iterable[str] = chain.from_iterable(map(parse, pieces))
        if swapped:
            lines = _swap_back(lines, iter(swapped))
        return tuple(filter(None, map(_token, lines)))  # No Python code runs for a token seen before.

    return tokenise


def _readable(text: str) -> str:
    return normalise(_UNREADABLE.sub(" ", text))


def _widen(mark: re.Match[str]) -> str:
    return chr(ord(mark[0]) + _FULL_WIDTH_OFFSET)


def _is_listed_noun(lines: list[str]) -> bool:
    pos, _, lemma, _ = lines[0].split("\t")
    return len(lines) == 1 and pos == "名詞" and lemma != ""


def _swap_back(lines: Iterable[str], words: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if STAND_IN not in line:
            yield line
            continue
        # Beside a rare kanji, the stand-in may have been read as part of one unknown word.
        for part in re.split(f"({STAND_IN})", line.rpartition("\t")[2]):
            yield "名詞\t一般\t\t" + (next(words) if part == STAND_IN else part)


@lru_cache(maxsize=_SHARED_TOKENS)
def _token(line: str) -> Token | None:
    """The one Token for a parser's line, or None for white space. An unknown word's line has no lemma."""
    # janome joins spaces to the symbols beside them.
    pos, detail, lemma, surface = line.replace(" ", "").translate(_NARROW).split("\t")
    if pos != "記号" and not _LETTER_OR_DIGIT.search(surface):
        pos, detail = "記号", "一般"  # ipadic takes ％ and the symbols it does not know for nouns
    return Token(surface, lemma or surface, pos, detail) if surface else None


@cache
def _mecab() -> Callable[[str], list[str]]:
    import fugashi
    import ipadic

    # MeCab's own formatting is three times as fast as reading its nodes from Python.
    known, unknown = r"%f[0]\\t%f[1]\\t%f[6]\\t%m\\n", r"%f[0]\\t%f[1]\\t\\t%m\\n"
    tagger = fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -F "{known}" -U "{unknown}" -E "\\\\n"')
    return lambda text: [line for line in tagger.parse(text).split("\n") if line]


@cache
def _janome() -> Callable[[str], list[str]]:
    from janome.tokenizer import Tokenizer

    tokenizer: Any = Tokenizer()  # Its annotations say that it may yield plain strings.

    def parse(text: str) -> list[str]:
        lines = []
        for word in tokenizer.tokenize(text, baseform_unk=False):
            fields = [*word.part_of_speech.split(",")[:2], word.base_form]
            lines.append("\t".join(fields).replace("*", "") + "\t" + word.surface)
        return lines

    return parse
