"""Sentences as hashed n-grams of one to three characters, by NumPy over code points and with no analyser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from extractor.text.identity import fold

HASH_BUCKETS = 1 << 22
MAX_N = 3
"""Each character ends this many n-grams."""

_SHIFT = np.uint32(32 - 22)
_MULTIPLIER = np.uint32(2_654_435_761)
_PLANE = 0x10000
_DROPPED, _START, _END, _COMPOUND = 0, 1, 2, 3
_ZERO, _COMMA = ord("0"), ord("、")
_VOICING_MARKS = "\u3099\u309a"
_IN_A_NUMBER = np.isin(np.arange(_PLANE), [ord(character) for character in "0,.十百千万億兆"])


@dataclass
class CharNgrams:
    """The characters of some sentences, end to end. Each sentence has a mark at both ends."""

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

    def select(self, rows: np.ndarray) -> Self:
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = np.append(0, np.cumsum(lengths))
        positions = np.arange(starts[-1]) + np.repeat(self.starts[rows] - starts[:-1], lengths)
        return replace(
            self,
            ids=self.ids.take(positions, axis=0),
            opens_phrase=self.opens_phrase[positions],
            starts=starts,
        )

    def renumbered(self, numbers: np.ndarray) -> Self:
        return replace(self, ids=numbers.take(self.ids))


def char_ngrams(texts: Sequence[str]) -> CharNgrams:
    """Ids are below HASH_BUCKETS. Width, case, spaces, numbers and the final stop make no difference."""
    codes = _fold_numbers(_codes(texts))
    first = codes == _START
    ids = np.empty((len(codes), MAX_N), np.int32)
    hashes = np.zeros(len(codes), np.uint32)
    for length in range(MAX_N):
        hashes = np.roll(hashes, 1)
        hashes[first] = length  # No n-gram reaches back into the sentence before.
        hashes = (hashes ^ codes) * _MULTIPLIER
        ids[:, length] = hashes >> _SHIFT
    kana = (codes >= ord("ぁ")) & (codes <= ord("ゖ"))
    closing = (codes == _COMMA) | (codes == _END)
    after_kana, after_comma = np.roll(kana, 1), np.roll(codes == _COMMA, 1)
    opens_phrase = first | after_comma | (after_kana & ~kana & ~closing)
    return CharNgrams(ids, opens_phrase, np.append(np.flatnonzero(first), len(codes)))


def _codes(texts: Sequence[str]) -> np.ndarray:
    """Folded code points. The table folds one character at a time, and leaves the rare rest to `fold`."""
    codes, ends = _look_up(texts)
    rows = set(np.searchsorted(ends, np.flatnonzero(codes == _COMPOUND)).tolist())
    if rows:
        codes, _ = _look_up([fold(text) if row in rows else text for row, text in enumerate(texts)])
    return codes[codes != _DROPPED]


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
    return table


def _fold_numbers(codes: np.ndarray) -> np.ndarray:
    """Each number, with its commas and units, becomes a single 0."""
    places = np.flatnonzero(_IN_A_NUMBER.take(codes))
    run = np.cumsum(np.diff(places, prepend=-2) > 1)
    last_with_a_digit = np.maximum.accumulate(np.where(codes[places] == _ZERO, run, 0))
    return np.delete(codes, places[1:][last_with_a_digit[:-1] == run[1:]])
