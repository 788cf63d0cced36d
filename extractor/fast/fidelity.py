"""How closely other scores follow the full model's, estimated from a sample that leans to the close calls."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from extractor.fast.passages import Passage, isolated
from extractor.fast.student import margins
from extractor.models.model import Model
from extractor.progress import Progress

MAX_DRIFT = 0.1


@dataclass(frozen=True)
class Fidelity:
    """A fast path beside the full model, estimated for the whole corpus or for one kind of its text."""

    agreement: float
    """Its factor F1, if the full model's decisions are right."""
    error: float
    """The standard error of the agreement."""
    loss: float
    """The factor F1 that it loses, if the full model's probabilities are right."""
    drift: float
    """The mean share of probability that it puts on other labels than the full model does."""
    factor_share: float

    def passes(self, min_agreement: float) -> bool:
        return self.agreement - 2 * self.error >= min_agreement and self.drift <= MAX_DRIFT


class WeightedSample:
    """Passages that the full model has read. Each is weighted by the inverse of its chance of being drawn."""

    def __init__(
        self, model: Model, pool: list[Passage], chances: np.ndarray, seed: int, progress: Progress
    ) -> None:
        """`chances` has one for each sentence. A passage's is that of its likeliest sentence."""
        self._threshold = model.threshold
        passage_of = np.repeat(np.arange(len(pool)), [len(passage) for passage in pool])
        of_passages = np.zeros(len(pool))
        np.maximum.at(of_passages, passage_of, chances)
        # Neighbours come along, so the chances are scaled back to as many sentences as were asked for.
        of_passages = np.minimum(of_passages * chances.sum() / max(of_passages[passage_of].sum(), 1), 1)
        chosen = np.random.default_rng(seed).random(len(pool)) < of_passages
        self.rows = chosen[passage_of]
        self.sentences = isolated(compress(pool, chosen))
        self._full = model.predict(self.sentences, progress)
        self._passages = passage_of[self.rows]
        self._weights = 1 / of_passages[self._passages]

    def compare(self, scores: np.ndarray, counted: np.ndarray | bool = True) -> Fidelity:
        weights = self._weights * counted
        full, fast = self._full[:, 0] >= self._threshold, scores[:, 0] >= self._threshold
        factors, count = float(weights @ full), max(float(weights.sum()), 1)
        differing = weights * (full != fast)
        disagreement = differing / max(factors + float(weights @ fast), 1)
        # A different decision costs nothing at the threshold, and half a factor where the model is certain.
        costs = differing * np.abs(np.tanh(margins(self._full, self._threshold) / 2)) / 2
        return Fidelity(
            agreement=1 - float(disagreement.sum()),
            error=float(np.linalg.norm(np.bincount(self._passages, disagreement))),
            loss=float(costs.sum()) / max(factors, 1),
            drift=float(weights @ np.abs(scores - self._full).sum(axis=1)) / 2 / count,
            factor_share=factors / count,
        )
