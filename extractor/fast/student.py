"""What imitates a full model on single sentences: a linear model, and a network for what that is unsure of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from extractor.base.residual import softmax
from extractor.base.tensors import State
from extractor.phrases.network import PhraseLstm, PhraseShape
from extractor.phrases.ngrams import MAX_N, CharNgrams
from extractor.phrases.table import NgramTable
from extractor.progress import Progress, silent
from extractor.sentences import LABELS

KINDS = ("filings", "watchers", "notes", "unfamiliar")
"""Of text. Each is checked by itself, so that one cannot hide behind another."""

_UNFAMILIAR_SHARE = 0.5
"""Of a sentence's n-grams. With more that it does not know, the student cannot tell its kind."""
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


class Draft(NamedTuple):
    scores: np.ndarray
    """Probabilities (sentences, 3), with no regard to neighbours."""
    kinds: np.ndarray
    """(sentences,): places in KINDS."""


@dataclass(eq=False)
class Student:
    table: NgramTable
    linear: np.ndarray
    """The linear model's weights, (rows, 3)."""
    network: PhraseLstm
    kinds: np.ndarray
    """Another linear model's weights, (rows, 3), which tell the first three of KINDS apart."""

    @classmethod
    def blank(cls) -> Self:
        zeros = np.zeros((1, len(LABELS)), np.float32)
        return cls(NgramTable.empty(), zeros, PhraseLstm.untrained(_shape(1)), zeros.copy())

    def features(self, ngrams: CharNgrams) -> sparse.csr_array:
        """What the linear model reads: how often each n-gram occurs, over the root of the sentence's length."""
        lengths, ends = np.diff(ngrams.starts), (ngrams.starts * MAX_N).astype(np.int32)
        values = np.repeat(lengths.astype(np.float32) ** -0.5, lengths * MAX_N)
        return sparse.csr_array((values, ngrams.ids.ravel(), ends), (len(ngrams), len(self.linear)))

    @cached_property
    def _all_weights(self) -> np.ndarray:
        """Both linear models and a count of unknown n-grams, which one product gives."""
        return np.hstack([self.linear, self.kinds, np.eye(len(self.linear), 1, dtype=np.float32)])

    def predict(self, texts: Sequence[str], threshold: float, progress: Progress = silent) -> Draft:
        draft = Draft(np.empty((len(texts), len(LABELS)), np.float32), np.empty(len(texts), np.intp))
        for start in range(0, len(texts), _CHUNK_SENTENCES):
            end = min(start + _CHUNK_SENTENCES, len(texts))
            draft.scores[start:end], draft.kinds[start:end] = self._predict(texts[start:end], threshold)
            progress(end / len(texts))
        return draft

    def _predict(self, texts: Sequence[str], threshold: float) -> Draft:
        ngrams = self.table.read(texts)
        labels, kinds, unknown = np.split(self.features(ngrams) @ self._all_weights, [3, 6], axis=1)
        is_unfamiliar = unknown[:, 0] > _UNFAMILIAR_SHARE * MAX_N * np.sqrt(np.diff(ngrams.starts))
        draft = Draft(softmax(labels), np.where(is_unfamiliar, len(KINDS) - 1, kinds.argmax(axis=1)))
        unsure = np.abs(margins(draft.scores, threshold)) < _SURE_MARGIN * np.sqrt(ngrams.phrase_counts)
        unsure |= draft.scores.max(axis=1) < _SURE_LABEL
        unsure |= draft.kinds >= KINDS.index("notes")  # On these, the linear model is often sure and wrong.
        draft.scores[unsure] = self.network.predict(ngrams.select(np.flatnonzero(unsure)))
        return draft

    def state(self) -> State:
        # The keys are part of the stored format.
        return {
            "slots": self.table.buckets,
            "screen": self.linear.astype(np.float16),
            "network": self.network.state(),
            "kinds": self.kinds.astype(np.float16),
        }

    @classmethod
    def restore(cls, state: State) -> Self:
        table, linear = NgramTable(state["slots"]), state["screen"].astype(np.float32)
        if "reader" in state:  # As 0.1.0 saved it.
            network = PhraseLstm.with_weights(_shape(len(linear)), state["reader"])
            return cls(table, linear, network, np.zeros_like(linear))
        return cls(table, linear, PhraseLstm.restore(state["network"]), state["kinds"].astype(np.float32))


def _shape(ngrams: int) -> PhraseShape:
    return PhraseShape(ngrams, size=64, units=64, layers=1)
