"""Morphological analysis: janome or MeCab, both with ipadic, behind one interface."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.text.normalise import normalise

ANALYSERS = ("janome", "mecab")

_CACHED_SENTENCES = 200_000
_SHARED_TOKENS = 500_000
_REPORT_EVERY = 200

# janome cuts words in two at the end of its 1,024-character buffer, and MeCab gives up on very long input.
_PIECE = re.compile(r".{1,1000}\Z|.{0,999}[。、 ]|.{1000}")
# MeCab stops reading at a NUL, and neither analyser can encode half of a surrogate pair.
_UNREADABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
# ipadic knows punctuation only at full width. It takes ")" for an unknown noun, and then misreads the next word.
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
        self.words = tuple(sorted({normalise(word) for word in words} - {""}))

    def analyse(self, texts: Iterable[str], progress: Progress = silent) -> list[tuple[Token, ...]]:
        """The words of each text, normalised, without white space."""
        tokenise = _tokeniser(self.name, self.words)
        texts = list(texts)
        analysed: list[tuple[Token, ...]] = []
        for start in range(0, len(texts), _REPORT_EVERY):
            analysed += map(tokenise, texts[start : start + _REPORT_EVERY])
            progress(len(analysed) / len(texts))
        return analysed


@lru_cache(maxsize=2)
def _tokeniser(name: str, words: tuple[str, ...]) -> Callable[[str], tuple[Token, ...]]:
    """One remembering function for every Analyser with these settings."""

    @lru_cache(maxsize=_CACHED_SENTENCES)
    def tokenise(text: str) -> tuple[Token, ...]:
        parse = _mecab() if name == "mecab" else _janome()
        pieces = _PIECE.findall(_PUNCTUATION.sub(_widen, _UNREADABLE.sub(" ", normalise(text))))
        return tuple(filter(None, map(_token, chain.from_iterable(map(parse, pieces)))))

    return tokenise


def _widen(mark: re.Match[str]) -> str:
    return chr(ord(mark[0]) + _FULL_WIDTH_OFFSET)


@lru_cache(maxsize=_SHARED_TOKENS)
def _token(line: str) -> Token | None:
    """The one Token for a line of four tab-separated fields, or None for white space."""
    # janome joins spaces to the symbols beside them.
    pos, detail, lemma, surface = line.replace(" ", "").translate(_NARROW).split("\t")
    if pos != "記号" and not _LETTER_OR_DIGIT.search(surface):
        pos, detail = "記号", "一般"  # ipadic takes ％ and the symbols it does not know for nouns
    return Token(surface, lemma, pos, detail) if surface else None


@cache
def _mecab() -> Callable[[str], list[str]]:
    import fugashi
    import ipadic

    # MeCab's own formatting is three times as fast as reading its nodes from Python.
    known, unknown = r"%f[0]\\t%f[1]\\t%f[6]\\t%m\\n", r"%f[0]\\t%f[1]\\t%m\\t%m\\n"
    tagger = fugashi.GenericTagger(f'{ipadic.MECAB_ARGS} -F "{known}" -U "{unknown}" -E "\\\\n"')
    return lambda text: [line for line in tagger.parse(text).split("\n") if line]


@cache
def _janome() -> Callable[[str], list[str]]:
    from janome.tokenizer import Tokenizer

    tokenizer = Tokenizer()

    def parse(text: str) -> list[str]:
        return [
            "\t".join([*word.part_of_speech.replace("*", "").split(",")[:2], word.base_form, word.surface])
            for word in tokenizer.tokenize(text)
        ]

    return parse
