"""Marking clues and keywords for the reader. It runs for every sentence served, so it uses no analyser."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from extractor.rules.clues import TRANSPARENT_NOUNS, split_clue
from extractor.text.normalise import normalise

# A character with the marks that normalising joins to it: ｶﾞ is one unit, as ガ is.
_UNIT = re.compile(r".[ﾞﾟ\u0300-\u036f\u3099\u309a]*", re.DOTALL)
_AUXILIARY = re.compile(r"(?<=[^ぁ-ん]{2})(?:する|した|しました|している|だった|でした|です|だ)$")
# How the ending of a typed clue may be written in a sentence. The first that fits is used.
_ENDINGS = {
    "ない": "(?:ない|なく|なかった|ず|ません)",
    "んだ": "[まみむめばびぶべん]",
    "った": "[らりるれわいうえちつっ]",
    "した": "[さしすせ]",
    "い": "(?:かった|[いくき])",
    "う": "[わいうえっ]",
    "く": "[かきくけい]",
    "ぐ": "[がぎぐげい]",
    "す": "[さしすせ]",
    "つ": "[たちつてっ]",
    "ぶ": "[ばびぶべん]",
    "む": "[まみむめん]",
    "る": "[らりるれっ]",
}
_VOWEL_STEM = re.compile(r"(.+[きちびみりえけげせてでねべめれ])[るた]")
_KANJI = "[一-鿿]"
_WORD_END = f"(?:(?!{_KANJI})|(?={'|'.join(TRANSPARENT_NOUNS)}))"
_REACH = 22  # How many characters may part a particle from its predicate.
_KINDS = ("", "keyword", "clue")
_RUN = re.compile(rb"\x00+|\x01+|\x02+")


def highlight(text: str, clues: tuple[str, ...], keywords: Iterable[str]) -> list[tuple[str, str]]:
    """Cut the text as written into (piece, kind), of kind "", "clue" or "keyword". Clues win an overlap."""
    units = _UNIT.findall(text)
    folded_units = list(map(_fold, units))
    folded = "".join(folded_units)
    spans = [*_keyword_spans(folded, keywords), *_scanner(clues).spans(folded)]
    ends = list(accumulate(map(len, folded_units)))
    kinds = bytearray(len(units))
    for start, end, kind in spans:
        first, last = bisect_right(ends, start), bisect_left(ends, end) + 1
        kinds[first:last] = [_KINDS.index(kind)] * (last - first)
    runs = (run.span() for run in _RUN.finditer(kinds))
    return [("".join(units[start:end]), _KINDS[kinds[start]]) for start, end in runs]


@lru_cache(maxsize=100_000)
def _fold(text: str) -> str:
    return normalise(text).replace(" ", "")


def _keyword_spans(folded: str, keywords: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    for word in [word for word in map(_fold, keywords) if word and word in folded]:
        start = folded.find(word)
        while start >= 0:
            yield start, start + len(word), "keyword"
            start = folded.find(word, start + len(word))


class _ClueScanner:
    """One scan finds where any predicate begins. Only the clues with that first character are then tried."""

    def __init__(self, clues: tuple[str, ...]) -> None:
        self._by_first = defaultdict(list)
        patterns = []
        for particles, predicate in map(split_clue, clues):
            if predicate:
                patterns.append(_inflected(predicate, whole_word=bool(particles)))
                self._by_first[predicate[0]].append((re.compile(patterns[-1]), _particle_pattern(particles)))
        self._any = re.compile("|".join(patterns) or "(?!)")

    def spans(self, folded: str) -> Iterator[tuple[int, int, str]]:
        for hit in self._any.finditer(folded):
            start = hit.start()
            for predicate, lead in self._by_first[folded[start]]:
                if not (found := predicate.match(folded, start)):
                    continue
                if lead is None:
                    yield start, found.end(), "clue"
                elif particle := lead.search(folded, max(start - _REACH, 0), start):
                    yield start if particle["gap"] else particle.start(), found.end(), "clue"


_scanner = lru_cache(maxsize=32)(_ClueScanner)


def _particle_pattern(particles: tuple[str, ...]) -> re.Pattern[str] | None:
    """The particle, and what may stand between it and its predicate: 受注の大幅な減少, 受注が前年より減少."""
    if not particles:
        return None
    gap = "(?:[^、。ぁ-ん]+な)?" if "の" in particles else "、?[^、。がはも]*"
    return re.compile(rf"[{''.join(particles)}](?P<gap>{gap})\Z")


def _inflected(predicate: str, whole_word: bool) -> str:
    """A pattern for the predicate in any inflection, guessed from its spelling."""
    predicate = _AUXILIARY.sub("", predicate)
    if verb := _VOWEL_STEM.fullmatch(predicate):
        return f"{re.escape(verb[1])}(?:る|(?!{_KANJI}))"  # 落ちる is not in 落ち着く.
    for ending, forms in _ENDINGS.items():
        if predicate.endswith(ending) and predicate != ending:
            return re.escape(predicate.removesuffix(ending)) + forms
    return re.escape(predicate) + (_WORD_END if whole_word else "")
