"""Bit-sliced signatures of character pairs, which narrow a substring search. They are stored, so do not change them."""

from collections.abc import Mapping, Sequence

import numpy as np

BITS = 512
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _bits(text: str) -> np.ndarray:
    """Two of the bits for each pair of adjacent characters: shape (2, len(text) - 1)."""
    points = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)
    hashes = (points[:-1] << np.uint64(21) | points[1:]) * _MULTIPLIER
    return (np.array([hashes >> np.uint64(55), hashes >> np.uint64(46)]) % BITS).astype(np.intp)


def bits_of(words: str) -> list[int]:
    """The bits that every text holding these words has set. A single character has none."""
    return np.unique(_bits(words)).tolist()


def slices(texts: Sequence[str], places: Sequence[int], size: int) -> list[bytes]:
    """For each bit, a bitmap of `size` places that marks the texts which set it."""
    table = np.zeros((BITS, size), bool)
    # A pair that spans two texts sets a bit too many, which is harmless: a match is always checked.
    table[_bits("".join(texts)), np.repeat(places, [len(text) for text in texts])[:-1]] = True
    return [row.tobytes() for row in np.packbits(table, axis=1)]


def candidates(clauses: Sequence[Sequence[Sequence[int]]], bitmaps: Mapping[int, bytes]) -> np.ndarray:
    """The places that have, for every clause, all the bits of one of its words."""

    def holding(bits: Sequence[int]) -> np.ndarray:
        return np.bitwise_and.reduce([np.frombuffer(bitmaps[bit], np.uint8) for bit in bits])

    meeting = [np.bitwise_or.reduce([holding(word) for word in clause]) for clause in clauses]
    return np.flatnonzero(np.unpackbits(np.bitwise_and.reduce(meeting)))
