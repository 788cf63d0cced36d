"""Just enough syntax for the rules, without a dependency parser.

A sentence's *shape* has one letter for each token, so that a pattern of words is a regular expression:

    n noun          s verbal noun (増加)   a adjectival noun (好調)   x suffix   p prefix
    9 number        t time noun (前期)     f pronoun or formal noun (これ, こと)
    V verb          S する                 L light verb (なる, 推移)  J adjective   r adverb
    u auxiliary     y な                   N negation                 T て
    g が, は, も    o の                   C conjunction (ものの)     k any other particle
    , comma         . any other symbol
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from extractor.progress import Progress, silent
from extractor.sentences import Sentence
from extractor.text.analyser import Analyser, Token

_BY_POS = {"名詞": "n", "接頭詞": "p", "動詞": "u", "形容詞": "J", "助動詞": "u", "助詞": "k", "記号": "."}
_BY_DETAIL = {
    ("名詞", "サ変接続"): "s",
    ("名詞", "形容動詞語幹"): "a",
    ("名詞", "接尾"): "x",
    ("名詞", "数"): "9",
    ("名詞", "副詞可能"): "t",
    ("名詞", "非自立"): "f",
    ("名詞", "代名詞"): "f",
    ("名詞", "特殊"): "f",
    ("動詞", "自立"): "V",
    ("助詞", "連体化"): "o",
    ("助詞", "接続助詞"): "C",
}
_BY_LEMMA = {
    letter: lemmas.split()
    for letter, lemmas in {
        ("V", "S"): "する いたす 致す",
        ("V", "L"): "なる ある いる できる みる 見る",
        ("s", "L"): "推移",
        ("V", "k"): "比べる",  # 前年に比べ, like により, joins a phrase to the predicate and ends no clause.
        ("u", "N"): "ない ぬ ん",
        ("J", "N"): "ない",
        ("C", "T"): "て で",
        ("k", "g"): "が は も",
        (".", ","): "、 ,",
    }.items()
}
_SPECIAL = {(usual, lemma): letter for (usual, letter), lemmas in _BY_LEMMA.items() for lemma in lemmas}

_CLAUSE_END = re.compile(r"[VSLJuN]T?,|C,?")
_PHRASE = re.compile(r"(?:[^uyNTgoCk,]+|^)[uyNTgoCk,]*")
_REACH = 30  # How many tokens back a predicate's phrases are looked for.
_BATCH = 200
_CONTENT = ("名詞", "動詞", "形容詞")


class Parse:
    """One sentence's tokens, with their shape."""

    def __init__(self, tokens: tuple[Token, ...]) -> None:
        self.tokens = tokens
        self.shape = "".join(map(_letter, tokens))

    def text(self, start: int, end: int) -> str:
        return "".join([token.surface for token in self.tokens[start:end]])

    def clause_start(self, index: int) -> int:
        """Where this token's clause begins: just after the previous predicate's comma or conjunction."""
        return self._clause_starts[bisect_right(self._clause_starts, index) - 1]

    def phrase_starts(self, index: int) -> list[int]:
        """Where each nearby bunsetsu of the clause begins, going leftwards from this token."""
        found = _PHRASE.finditer(self.shape, self._reach(index), index)
        return [phrase.start() for phrase in found if phrase[0]][::-1]

    def particle_of(self, index: int, particles: Sequence[str]) -> int | None:
        """The place of the one of these particles that joins a phrase to the predicate at `index`.

        Adverbs and other phrases may stand between them (受注が前年より大幅に減少), but no other
        subject or verb. の reaches across adjectives alone (受注の大幅な減少).
        """
        stops = "VSLgk," if "の" in particles else "VSLg"
        for place in range(index - 1, self._reach(index) - 1, -1):
            if self.tokens[place].surface in particles and self.tokens[place].pos != "名詞":
                return place
            if self.shape[place] in stops:
                break
        return None

    def _reach(self, index: int) -> int:
        return max(self.clause_start(index), index - _REACH)

    @cached_property
    def _clause_starts(self) -> list[int]:
        return [0, *(end.end() for end in _CLAUSE_END.finditer(self.shape))]


def parse_all(
    sentences: Sequence[Sentence], analyser: Analyser, progress: Progress = silent
) -> Iterator[Parse]:
    """Parse a batch at a time, so that progress follows the caller's work on them as well."""
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        yield from map(Parse, analyser.analyse([sentence.text for sentence in batch]))
        progress((start + len(batch)) / len(sentences))


def content_words(tokens: Sequence[Token]) -> list[str]:
    """The lemmas of the nouns, verbs and adjectives, which is how both papers define content words."""
    return [token.lemma for token in tokens if token.pos in _CONTENT]


@lru_cache(maxsize=200_000)
def _letter(token: Token) -> str:
    letter = _BY_DETAIL.get((token.pos, token.detail)) or _BY_POS.get(token.pos, "r")
    if letter == "u" and token.surface == "な":
        return "y"
    return _SPECIAL.get((letter, token.lemma), letter)
