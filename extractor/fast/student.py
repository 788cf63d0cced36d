"""What imitates a full model on single sentences: a linear screen, and a network for what that is unsure of."""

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
from extractor.fast.reader import SIZE, Reader
from extractor.fast.spelling import RUNS, SLOTS, Spelling, spell
from extractor.progress import Progress, silent
from extractor.sentences import LABELS

_SENTENCES_AT_ONCE = 5_000
_SURE_MARGIN = 0.9
"""The screen decides beyond this margin, times the root of the number of phrases: its errors add up."""
_SURE_LABEL = 0.7
"""It must also give one label this much, or `p_related` would be no better than a linear model's."""


def margins(scores: np.ndarray, threshold: float) -> np.ndarray:
    """How far each sentence's log-odds of being a factor lie above the threshold's."""
    shares = np.append(scores[:, 0], threshold).astype(float).clip(1e-6, 1 - 1e-6)
    log_odds = np.log(shares / (1 - shares))
    return log_odds[:-1] - log_odds[-1]


@dataclass(eq=False)
class Student:
    slots: np.ndarray
    """The runs that it knows, which have the rows from 1 on. Row 0 stands for every other run."""
    screen: np.ndarray
    """(rows, 3)"""
    reader: Reader

    @classmethod
    def blank(cls) -> Self:
        reader = Reader(torch.zeros(1, SIZE)).to(best_device())
        return cls(np.zeros(0, np.int32), np.zeros((1, len(LABELS)), np.float32), reader)

    @cached_property
    def rows(self) -> np.ndarray:
        """The row of each slot."""
        rows = np.zeros(SLOTS, np.int32)
        rows[self.slots] = np.arange(1, len(self.slots) + 1)
        return rows

    def features(self, spelling: Spelling) -> sparse.csr_array:
        """What the screen reads: how often each run occurs, over the root of the sentence's length."""
        lengths, ends = np.diff(spelling.starts), (spelling.starts * RUNS).astype(np.int32)
        values = np.repeat(lengths.astype(np.float32) ** -0.5, lengths * RUNS)
        return sparse.csr_array((values, spelling.runs.ravel(), ends), (len(spelling), len(self.screen)))

    def predict(self, texts: Sequence[str], threshold: float, progress: Progress = silent) -> np.ndarray:
        """Probabilities (n, 3), with no regard to neighbours."""
        scores = np.empty((len(texts), len(LABELS)), np.float32)
        for start in range(0, len(texts), _SENTENCES_AT_ONCE):
            end = min(start + _SENTENCES_AT_ONCE, len(texts))
            scores[start:end] = self._predict(texts[start:end], threshold)
            progress(end / len(texts))
        return scores

    def _predict(self, texts: Sequence[str], threshold: float) -> np.ndarray:
        spelling = spell(texts).renumbered(self.rows)
        scores = softmax(self.features(spelling) @ self.screen)
        unsure = np.abs(margins(scores, threshold)) < _SURE_MARGIN * np.sqrt(spelling.phrases)
        unsure |= scores.max(axis=1) < _SURE_LABEL
        scores[unsure] = self.reader.predict(spelling, np.flatnonzero(unsure))
        return scores

    def state(self) -> State:
        weights = {name: array.astype(np.float16) for name, array in weights_of(self.reader).items()}
        return {"slots": self.slots, "screen": self.screen.astype(np.float16), "reader": weights}

    @classmethod
    def restore(cls, state: State) -> Self:
        reader = Reader(torch.empty(len(state["screen"]), SIZE))
        load_weights(reader, state["reader"])
        return cls(state["slots"], state["screen"].astype(np.float32), reader.to(best_device()).eval())
