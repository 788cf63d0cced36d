"""Whether a student may stand in for the full model on a corpus. docs/fast-path.md explains the statistics."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from extractor.fast.cascade import Cascade
from extractor.fast.distilling import sampling_weights
from extractor.fast.passages import CorpusSampler, Passage, isolated
from extractor.fast.student import Student, margins
from extractor.models.model import Model
from extractor.progress import Progress, portion

MAX_LOSS = 0.01
MIN_AGREEMENT = 0.9
MAX_DRIFT = 0.1
MIN_CHECKED = 1_200

_SHARES = (0, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
"""Of the sentences, for the full model to read. The least that passes is used."""
_MAX_CHECKED = 30_000
_POOL_PER_CHECKED = 4
_ENOUGH_FACTORS, _MIN_FACTORS = 50, 20
"""To be expected among as many sentences as are checked. With fewer, a blind spot would go unseen."""
_FACTOR_WEIGHT = 0.5


@dataclass(frozen=True)
class Fidelity:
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
        return self.loss <= MAX_LOSS and self.agreement >= MIN_AGREEMENT and self.drift <= MAX_DRIFT

    def passes(self) -> bool:
        return self.may_pass() and self.loss + self.error <= MAX_LOSS


@dataclass(frozen=True)
class CheckResult:
    reason: str
    """passed, failed, or rare where there were too few factors to tell."""
    cascade: Cascade
    fidelity: Fidelity
    checked: int
    full_share: float = 1.0
    """Of the corpus, which the full model will have to read."""
    best_case_share: float = 1.0
    """The share that a larger check might allow."""


def check(student: Student, model: Model, sampler: CorpusSampler, progress: Progress) -> CheckResult:
    """Check on a small sample, and on a larger one where factors are rare or a firmer answer would pay."""
    most = min(_MAX_CHECKED, sampler.total // 4)
    size = min(max(MIN_CHECKED, sampler.total // 200), most)
    result = _check_once(student, model, sampler, size, portion(progress, 0, 0.7))
    factors = result.fidelity.factor_share * size
    possible_saving = (result.full_share - result.best_case_share) * sampler.total
    larger = 4 * size if possible_saving > 4 * size else 0
    if factors < _ENOUGH_FACTORS:
        larger = max(larger, math.ceil(1.2 * size * _ENOUGH_FACTORS / max(factors, 1)))
    if min(larger, most) > size:
        size = min(larger, most)
        again = _check_once(student, model, sampler, size, portion(progress, 0.7, 1))
        result = replace(again, checked=result.checked + again.checked)
    if result.fidelity.factor_share * size < _MIN_FACTORS:
        return replace(result, reason="rare", full_share=1.0)
    return result


def _check_once(
    student: Student, model: Model, sampler: CorpusSampler, size: int, progress: Progress
) -> CheckResult:
    cascade, pool = Cascade(student, model.threshold), sampler.peek(_POOL_PER_CHECKED * size)
    pool_scores = cascade.predict(model, isolated(pool), portion(progress, 0, 0.2))
    sample = _WeightedSample(model, pool, pool_scores, size, sampler.seed(), portion(progress, 0.2, 0.9))
    distances = np.abs(margins(pool_scores, model.threshold))
    best_case_share = 1.0
    for share in _SHARES:
        band = float(np.quantile(distances, share)) if share and len(distances) else 0.0
        # The full model's scores are known, so a band that cannot pass costs nothing to rule out.
        close = distances[sample.rows, None] < band
        fidelity = sample.compare(np.where(close, sample.full, pool_scores[sample.rows]))
        if fidelity.may_pass():
            best_case_share = min(best_case_share, share)
        if band and fidelity.passes():
            cascade = replace(cascade, band=band)
            fidelity = sample.compare(cascade.predict(model, sample.sentences, portion(progress, 0.9, 0.9)))
        if fidelity.passes():
            return CheckResult("passed", cascade, fidelity, len(sample.sentences), share, best_case_share)
    fidelity = sample.compare(pool_scores[sample.rows])
    return CheckResult("failed", cascade, fidelity, len(sample.sentences), 1, best_case_share)


class _WeightedSample:
    """Passages that the full model has read, drawn where the two might differ and weighted to make up for it."""

    def __init__(
        self, model: Model, pool: list[Passage], scores: np.ndarray, size: int, seed: int, progress: Progress
    ) -> None:
        self._threshold = model.threshold
        passage_of = np.repeat(np.arange(len(pool)), [len(passage) for passage in pool])
        factors = scores[:, 0] >= model.threshold
        weights = np.maximum(sampling_weights(scores, model.threshold), _FACTOR_WEIGHT * factors)
        chances = np.zeros(len(pool))
        np.maximum.at(chances, passage_of, weights)  # A passage weighs as much as its heaviest sentence.
        chances = np.minimum(chances * size / max(chances[passage_of].sum(), 1), 1)
        chosen = np.random.default_rng(seed).random(len(pool)) < chances
        self.rows = chosen[passage_of]
        self.sentences = isolated(compress(pool, chosen))
        self.full = model.predict(self.sentences, progress)
        self._passages = passage_of[self.rows]
        self._weights = 1 / chances[self._passages]

    def compare(self, scores: np.ndarray) -> Fidelity:
        full, fast = self.full[:, 0] >= self._threshold, scores[:, 0] >= self._threshold
        factors, count = float(self._weights @ full), max(float(self._weights.sum()), 1)
        differing = self._weights * (full != fast)
        # A different decision costs nothing at the threshold, and half a factor where the model is certain.
        costs = differing * np.abs(np.tanh(margins(self.full, self._threshold) / 2)) / 2 / max(factors, 1)
        return Fidelity(
            loss=float(costs.sum()),
            error=float(np.linalg.norm(np.bincount(self._passages, costs))),
            agreement=1 - float(differing.sum()) / max(factors + float(self._weights @ fast), 1),
            drift=float(self._weights @ np.abs(scores - self.full).sum(axis=1)) / 2 / count,
            factor_share=factors / count,
        )
