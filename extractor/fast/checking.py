"""Whether a student may stand in for the full model on a corpus. docs/fast-path.md explains the statistics."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from extractor.fast.cascade import Cascade
from extractor.fast.distilling import interest
from extractor.fast.passages import Passage, Source, apart
from extractor.fast.student import Student, margins
from extractor.models.model import Model
from extractor.progress import Progress, portion

MOST_LOSS = 0.01
LEAST_AGREEMENT = 0.9
MOST_DRIFT = 0.1
FEWEST_CHECKED = 1_200

_SHARES = (0, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
"""Of the sentences, for the full model to read. The least that passes is used."""
_MOST_CHECKED = 30_000
_POOL_FOR_EACH_CHECKED = 4
_ENOUGH_FACTORS, _FEWEST_FACTORS = 50, 20
"""To be expected among as many sentences as are checked. With fewer, a blind spot would go unseen."""
_FACTOR_INTEREST = 0.5


@dataclass(frozen=True)
class Comparison:
    """A fast path beside the full model, estimated for the whole corpus."""

    loss: float
    """The factor F1 that it loses, if the full model's probabilities are right."""
    error: float
    """The standard error of the loss."""
    agreement: float
    """Its factor F1, if the full model's decisions are right."""
    drift: float
    """The mean share of probability that it puts on other labels than the full model does."""
    factor_share: float

    def may_pass(self) -> bool:
        return self.loss <= MOST_LOSS and self.agreement >= LEAST_AGREEMENT and self.drift <= MOST_DRIFT

    def passes(self) -> bool:
        return self.may_pass() and self.loss + self.error <= MOST_LOSS


@dataclass(frozen=True)
class Verdict:
    reason: str
    """passed, failed, or rare where there were too few factors to tell."""
    cascade: Cascade
    comparison: Comparison
    checked: int
    share: float = 1.0
    """Of the corpus, which the full model will have to read."""
    hope: float = 1.0
    """The share that a larger check might allow."""


def check(student: Student, model: Model, source: Source, progress: Progress) -> Verdict:
    """Check on a small sample, and on a larger one where factors are rare or a firmer answer would pay."""
    most = min(_MOST_CHECKED, source.total // 4)
    size = min(max(FEWEST_CHECKED, source.total // 200), most)
    verdict = _check_once(student, model, source, size, portion(progress, 0, 0.7))
    factors = verdict.comparison.factor_share * size
    larger = 4 * size if (verdict.share - verdict.hope) * source.total > 4 * size else 0
    if factors < _ENOUGH_FACTORS:
        larger = max(larger, math.ceil(1.2 * size * _ENOUGH_FACTORS / max(factors, 1)))
    if min(larger, most) > size:
        size = min(larger, most)
        again = _check_once(student, model, source, size, portion(progress, 0.7, 1))
        verdict = replace(again, checked=verdict.checked + again.checked)
    if verdict.comparison.factor_share * size < _FEWEST_FACTORS:
        return replace(verdict, reason="rare", share=1.0)
    return verdict


def _check_once(student: Student, model: Model, source: Source, size: int, progress: Progress) -> Verdict:
    cascade, pool = Cascade(student, model.threshold), source.look(_POOL_FOR_EACH_CHECKED * size)
    pool_scores = cascade.predict(model, apart(pool), portion(progress, 0, 0.2))
    sample = _Sample(model, pool, pool_scores, size, source.seed(), portion(progress, 0.2, 0.9))
    distances = np.abs(margins(pool_scores, model.threshold))
    hope = 1.0
    for share in _SHARES:
        band = float(np.quantile(distances, share)) if share and len(distances) else 0.0
        # The full model's scores are known, so a band that cannot pass costs nothing to rule out.
        close = distances[sample.rows, None] < band
        comparison = sample.compare(np.where(close, sample.full, pool_scores[sample.rows]))
        hope = min(hope, share) if comparison.may_pass() else hope
        if band and comparison.passes():
            cascade = replace(cascade, band=band)
            comparison = sample.compare(cascade.predict(model, sample.sentences, portion(progress, 0.9, 0.9)))
        if comparison.passes():
            return Verdict("passed", cascade, comparison, len(sample.sentences), share, hope)
    return Verdict(
        "failed", cascade, sample.compare(pool_scores[sample.rows]), len(sample.sentences), 1, hope
    )


class _Sample:
    """Passages that the full model has read, drawn where the two might differ and weighted to make up for it."""

    def __init__(
        self, model: Model, pool: list[Passage], scores: np.ndarray, size: int, seed: int, progress: Progress
    ) -> None:
        self._threshold = model.threshold
        passage_of = np.repeat(np.arange(len(pool)), [len(passage) for passage in pool])
        factors = scores[:, 0] >= model.threshold
        chances = np.zeros(len(pool))
        np.maximum.at(
            chances, passage_of, np.maximum(interest(scores, model.threshold), _FACTOR_INTEREST * factors)
        )
        chances = np.minimum(chances * size / max(chances[passage_of].sum(), 1), 1)
        chosen = np.random.default_rng(seed).random(len(pool)) < chances
        self.rows = chosen[passage_of]
        self.sentences = apart(compress(pool, chosen))
        self.full = model.predict(self.sentences, progress)
        self._passages = passage_of[self.rows]
        self._weights = 1 / chances[self._passages]

    def compare(self, scores: np.ndarray) -> Comparison:
        full, fast = self.full[:, 0] >= self._threshold, scores[:, 0] >= self._threshold
        factors, count = float(self._weights @ full), max(float(self._weights.sum()), 1)
        differing = self._weights * (full != fast)
        # A different decision costs nothing at the threshold, and half a factor where the model is certain.
        costs = differing * np.abs(np.tanh(margins(self.full, self._threshold) / 2)) / 2 / max(factors, 1)
        return Comparison(
            loss=float(costs.sum()),
            error=float(np.linalg.norm(np.bincount(self._passages, costs))),
            agreement=1 - float(differing.sum()) / max(factors + float(self._weights @ fast), 1),
            drift=float(self._weights @ np.abs(scores - self.full).sum(axis=1)) / 2 / count,
            factor_share=factors / count,
        )
