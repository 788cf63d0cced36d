"""The character n-grams that a network has vectors for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from extractor.base.examples import Examples
from extractor.base.tensors import State
from extractor.phrases.ngrams import HASH_BUCKETS, CharNgrams, char_ngrams

_MIN_USES = 4


@dataclass(eq=False)
class NgramTable:
    buckets: np.ndarray
    """The hashes of the n-grams, which have the rows from 1 on. Row 0 stands for every other."""
    short_phrases: bool = False

    @classmethod
    def empty(cls, short_phrases: bool = False) -> Self:
        return cls(np.zeros(0, np.int32), short_phrases)

    def __len__(self) -> int:
        return len(self.buckets) + 1

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each hash bucket."""
        rows = np.zeros(HASH_BUCKETS, np.int32)
        rows[self.buckets] = np.arange(1, len(self))
        return rows

    def read(self, texts: Sequence[str]) -> CharNgrams:
        return char_ngrams(texts, self.short_phrases).renumbered(self.rows)

    def extended(self, ngrams: CharNgrams, most: int) -> Self:
        """A table that also has the commonest of the n-grams that are new to it, up to `most` in all."""
        uses = np.bincount(ngrams.ids.ravel(), minlength=HASH_BUCKETS) * (self.rows == 0)
        common = np.flatnonzero(uses >= _MIN_USES)
        new = common[np.argsort(-uses[common], kind="stable")[: max(most - len(self.buckets), 0)]]
        return type(self)(np.append(self.buckets, new.astype(np.int32)), self.short_phrases)

    def transform(self, examples: Examples) -> CharNgrams:
        return self.read([sentence.text for sentence in examples.sentences])

    def state(self) -> State:
        return {"buckets": self.buckets, "short_phrases": self.short_phrases}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
