"""Sentences as sequences of word vectors, made a batch at a time because all at once would not fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Sequences:
    lengths: np.ndarray
    """Never zero: a sentence with no words has one placeholder."""
    layers: int
    size: int
    fetch: Callable[[np.ndarray], np.ndarray]
    """Row numbers to float32 (rows, longest, layers, size), padded at the end with zeros."""
    slow: bool = False
    """Whether `fetch` costs enough for its results to be worth keeping between epochs."""


def sentence_vectors(
    count: int, size: int, vectors: Callable[[np.ndarray], np.ndarray], slow: bool = False
) -> Sequences:
    """Let a network read each sentence's one vector as a sentence of one word."""

    def fetch(rows: np.ndarray) -> np.ndarray:
        # Sentence vectors are about one long, while networks are initialised for elements of that size.
        return (vectors(rows) * size**0.5).astype(np.float32)[:, None, None]

    return Sequences(np.ones(count, np.int64), 1, size, fetch, slow)


def as_sequences(inputs: Any) -> Sequences:
    """Any features as a network reads them: sequences already, or a dense or sparse matrix."""
    if isinstance(inputs, Sequences):
        return inputs
    count, size = inputs.shape
    dense = isinstance(inputs, np.ndarray)
    return sentence_vectors(count, size, lambda rows: inputs[rows] if dense else inputs[rows].toarray())


def pad(rows: Sequence[np.ndarray], dtype: type) -> np.ndarray:
    """Arrays of shape (length, ...) as one of shape (rows, longest, ...)."""
    batch: np.ndarray = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), dtype)
    for place, row in zip(batch, rows, strict=True):
        place[: len(row)] = row
    return batch
