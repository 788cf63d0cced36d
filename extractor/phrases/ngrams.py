"""Sentences as hashed n-grams of one to three characters, by NumPy over code points and with no analyser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from extractor.text.identity import fold

HASH_BUCKETS = 1 << 22
MAX_N = 3
"""Each character ends this many n-grams."""
SEPARATOR = "\ufffe"
"""It joins two sentences into one text, and is read as the only 。 that is not dropped."""
STOP = ord("。")

_SHIFT = np.uint32(32 - 22)
_MULTIPLIER = np.uint32(2_654_435_761)
_PLANE = 0x10000
_DROPPED, _START, _END, _COMPOUND = 0, 1, 2, 3
_ZERO, _COMMA = ord("0"), ord("、")
_VOICING_MARKS = "\u3099\u309a"
_WITH_VOICING_MARKS = re.compile(f".[{_VOICING_MARKS}ﾞﾟ]*", re.DOTALL)
_SYMBOL, _HIRAGANA, _KANJI, _OTHER_LETTER = range(4)
_IN_A_NUMBER = np.isin(np.arange(_PLANE), [ord(character) for character in "0,.十百千万億兆"])


@dataclass
class CharNgrams:
    """The characters of some sentences, end to end. Each sentence has a mark at both ends."""

    codes: np.ndarray
    """(characters,): folded code points."""
    ids: np.ndarray
    """(characters, MAX_N): the id of each n-gram that ends at each character."""
    opens_phrase: np.ndarray
    """(characters,): whether each opens a phrase, which is roughly a word and the kana after it."""
    starts: np.ndarray
    """(sentences + 1,): where each sentence begins."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def phrase_counts(self) -> np.ndarray:
        """(sentences,)"""
        return np.diff(np.searchsorted(np.flatnonzero(self.opens_phrase), self.starts))

    def positions(self, rows: np.ndarray) -> np.ndarray:
        """Those of the characters of some sentences."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        return np.arange(lengths.sum()) + np.repeat(self.starts[rows + 1] - np.cumsum(lengths), lengths)

    def select(self, rows: np.ndarray) -> Self:
        positions = self.positions(rows)
        return replace(
            self,
            codes=self.codes[positions],
            ids=self.ids.take(positions, axis=0),
            opens_phrase=self.opens_phrase[positions],
            starts=np.append(0, np.cumsum(self.starts[rows + 1] - self.starts[rows])),
        )

    def texts(self) -> list[str]:
        """The sentences as they were folded, without their marks."""
        joined = self.codes.astype("<u4").tobytes().decode("utf-32-le")
        return [joined[start + 1 : end - 1] for start, end in pairwise(self.starts.tolist())]

    def renumbered(self, numbers: np.ndarray) -> Self:
        return replace(self, ids=numbers.take(self.ids))


def char_ngrams(texts: Sequence[str], short_phrases: bool = False) -> CharNgrams:
    """Ids are below HASH_BUCKETS. Width, case, spaces, numbers and the final stop make no difference."""
    codes, _ = _codes(texts)
    codes = codes[codes != _DROPPED]
    codes = np.delete(codes, _rest_of_numbers(codes))
    first = codes == _START
    ids = np.empty((len(codes), MAX_N), np.int32)
    hashes = np.zeros(len(codes), np.uint32)
    for length in range(MAX_N):
        hashes = np.roll(hashes, 1)
        hashes[first] = length  # No n-gram reaches back into the sentence before.
        hashes = (hashes ^ codes) * _MULTIPLIER
        ids[:, length] = hashes >> _SHIFT
    opens_phrase = first | (_opens_short_phrase(codes) if short_phrases else _opens_phrase(codes))
    return CharNgrams(codes, ids, opens_phrase, np.append(np.flatnonzero(first), len(codes)))


def char_offsets(texts: Sequence[str]) -> np.ndarray:
    """Where each character of `char_ngrams(texts)` stands in its text. The marks stand just outside it."""
    codes, expanded = _codes(texts)
    starts = np.flatnonzero(codes == _START)
    offsets = np.arange(len(codes)) - np.repeat(starts + 1, np.diff(starts, append=len(codes)))
    for row in expanded:
        origins = [
            found.start() for found in _WITH_VOICING_MARKS.finditer(texts[row]) for _ in _fold_piece(found[0])
        ]
        offsets[starts[row] + 1 : starts[row] + len(origins) + 2] = [*origins, len(texts[row])]
    kept = codes != _DROPPED
    return np.delete(offsets[kept], _rest_of_numbers(codes[kept]))


def _opens_phrase(codes: np.ndarray) -> np.ndarray:
    kana = _scripts().take(codes) == _HIRAGANA
    closing = (codes == _COMMA) | (codes == _END)
    return np.roll(codes == _COMMA, 1) | (np.roll(kana, 1) & ~kana & ~closing)


def _opens_short_phrase(codes: np.ndarray) -> np.ndarray:
    """Terse notes have few kana, so here any change of script but to kana or a symbol opens a phrase."""
    scripts = _scripts().take(codes)
    after_pause = np.roll((codes == _COMMA) | (codes == STOP), 1)
    return after_pause | ((scripts != np.roll(scripts, 1)) & (scripts >= _KANJI))


@cache
def _scripts() -> np.ndarray:
    scripts = np.full(_PLANE, _SYMBOL, np.uint8)
    for script, ranges in (
        (_HIRAGANA, ["ぁゖ"]),
        (_KANJI, ["00", "々々", "\u3400\u9fff", "\uf900\ufaff", "\uffff\uffff"]),
        (_OTHER_LETTER, ["az", "ァヺ", "ーー"]),
    ):
        for first, last in map(list, ranges):
            scripts[ord(first) : ord(last) + 1] = script
    return scripts


def _codes(texts: Sequence[str]) -> tuple[np.ndarray, set[int]]:
    """Folded code points, and the rows that had to be expanded first: the table maps one character to one."""
    codes, ends = _look_up(texts)
    rows = set(np.searchsorted(ends, np.flatnonzero(codes == _COMPOUND)).tolist())
    if rows:
        codes, _ = _look_up([_expand(text) if row in rows else text for row, text in enumerate(texts)])
    return codes, rows


def _expand(text: str) -> str:
    """Piece by piece, so that each folded character can be traced to its place."""
    return "".join(map(_fold_piece, _WITH_VOICING_MARKS.findall(text)))


_fold_piece = lru_cache(maxsize=10_000)(fold)


def _look_up(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 2) - 1
    joined = " " + "  ".join(texts) + " " if texts else ""
    codes = _folding_table().take(np.frombuffer(joined.encode("utf-32-le", "replace"), "<u4"), mode="clip")
    starts = np.append(0, ends + 1)[:-1]
    codes[ends], codes[starts] = _END, _START
    return codes, ends


@cache
def _folding_table() -> np.ndarray:
    def folded(character: str) -> int:
        plain = fold(character)
        if plain < " " or plain == "。":
            return _DROPPED
        if len(plain) > 1 or plain in _VOICING_MARKS:
            return _COMPOUND
        return _ZERO if plain.isdecimal() else min(ord(plain), _PLANE - 1)

    table = np.arange(_PLANE, dtype=np.uint16)
    for code in [*range(0x3400), *range(0xF900, _PLANE)]:  # Between lie kanji and hangul, which never fold.
        table[code] = folded(chr(code))
    table[ord(SEPARATOR)] = STOP
    return table


def _rest_of_numbers(codes: np.ndarray) -> np.ndarray:
    """The places to delete so that each number, with its commas and units, becomes a single 0."""
    places = np.flatnonzero(_IN_A_NUMBER.take(codes))
    run = np.cumsum(np.diff(places, prepend=-2) > 1)
    last_with_a_digit = np.maximum.accumulate(np.where(codes[places] == _ZERO, run, 0))
    return places[1:][last_with_a_digit[:-1] == run[1:]]
