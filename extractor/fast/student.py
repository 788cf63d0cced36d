"""What imitates a full model on single sentences: a linear model, and a network for what that is unsure of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy import sparse

from extractor.base.networks import best_device, load_weights, weights_of
from extractor.base.residual import softmax
from extractor.base.tensors import State
from extractor.fast.network import SIZE, PhraseLstm
from extractor.fast.ngrams import HASH_BUCKETS, MAX_N, CharNgrams, char_ngrams
from extractor.progress import Progress, silent
from extractor.sentences import LABELS

_CHUNK_SENTENCES = 5_000
_SURE_MARGIN = 0.9
"""The linear model decides beyond this margin, times the root of the number of phrases: its errors add up."""
_SURE_LABEL = 0.7
"""It must also give one label this much, or `p_related` would be no better than a linear model's."""


def margins(scores: np.ndarray, threshold: float) -> np.ndarray:
    """How far each sentence's log-odds of being a factor lie above the threshold's."""
    shares = np.append(scores[:, 0], threshold).astype(float).clip(1e-6, 1 - 1e-6)
    log_odds = np.log(shares / (1 - shares))
    return log_odds[:-1] - log_odds[-1]


@dataclass(eq=False)
class Student:
    buckets: np.ndarray
    """The hashes of the n-grams that it knows, which have the rows from 1 on. Row 0 stands for every other."""
    linear: np.ndarray
    """The linear model's weights, (rows, 3)."""
    network: PhraseLstm

    @classmethod
    def blank(cls) -> Self:
        network = PhraseLstm(torch.zeros(1, SIZE)).to(best_device())
        return cls(np.zeros(0, np.int32), np.zeros((1, len(LABELS)), np.float32), network)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each hash bucket."""
        rows = np.zeros(HASH_BUCKETS, np.int32)
        rows[self.buckets] = np.arange(1, len(self.buckets) + 1)
        return rows

    def features(self, ngrams: CharNgrams) -> sparse.csr_array:
        """What the linear model reads: how often each n-gram occurs, over the root of the sentence's length."""
        lengths, ends = np.diff(ngrams.starts), (ngrams.starts * MAX_N).astype(np.int32)
        values = np.repeat(lengths.astype(np.float32) ** -0.5, lengths * MAX_N)
        return sparse.csr_array((values, ngrams.ids.ravel(), ends), (len(ngrams), len(self.linear)))

    def predict(self, texts: Sequence[str], threshold: float, progress: Progress = silent) -> np.ndarray:
        """Probabilities (n, 3), with no regard to neighbours."""
        scores = np.empty((len(texts), len(LABELS)), np.float32)
        for start in range(0, len(texts), _CHUNK_SENTENCES):
            end = min(start + _CHUNK_SENTENCES, len(texts))
            scores[start:end] = self._predict(texts[start:end], threshold)
            progress(end / len(texts))
        return scores

    def _predict(self, texts: Sequence[str], threshold: float) -> np.ndarray:
        ngrams = char_ngrams(texts).renumbered(self.rows)
        scores = softmax(self.features(ngrams) @ self.linear)
        unsure = np.abs(margins(scores, threshold)) < _SURE_MARGIN * np.sqrt(ngrams.phrase_counts)
        unsure |= scores.max(axis=1) < _SURE_LABEL
        scores[unsure] = self.network.predict(ngrams, np.flatnonzero(unsure))
        return scores

    def state(self) -> State:
        weights = {name: array.astype(np.float16) for name, array in weights_of(self.network).items()}
        # The keys are part of the stored format.
        return {"slots": self.buckets, "screen": self.linear.astype(np.float16), "reader": weights}

    @classmethod
    def restore(cls, state: State) -> Self:
        network = PhraseLstm(torch.empty(len(state["screen"]), SIZE))
        load_weights(network, state["reader"])
        return cls(state["slots"], state["screen"].astype(np.float32), network.to(best_device()).eval())
