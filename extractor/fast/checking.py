"""Where a student may stand in for the full model on a corpus. docs/fast-path.md explains the statistics."""

import math
from dataclasses import dataclass, replace

import numpy as np

from extractor.fast.cascade import Cascade, distances_of, score_singly
from extractor.fast.distilling import sampling_weights
from extractor.fast.fidelity import Fidelity, WeightedSample
from extractor.fast.passages import CorpusSampler, isolated
from extractor.fast.student import KINDS, Draft, Student
from extractor.models.model import Model
from extractor.progress import Progress, portion

_MIN_CHECKED = 4_000
_MIN_AGREEMENT = np.array([0.99, 0.98, 0.98, 0.98])
_NARROWEST = np.array([2.25, 1.25, 1.25, 1.25])
"""For each of KINDS, in log-odds. The full model always decides this band. Filings have few sentences in it."""
_WIDENINGS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, np.inf)
_MAX_FULL_SHARE = 0.5
_MINORITY = 0.05
"""The full model reads all of a kind of text that is rarer than this: a check of it would show too little."""
_MAX_CHECKED = 30_000
_POOL_PER_CHECKED = 6
_ENOUGH_FACTORS, _MIN_FACTORS = 100, 40
"""To be expected among as many sentences as are checked. With fewer, a blind spot would go unseen."""
_FACTOR_WEIGHT = 0.5


@dataclass(frozen=True)
class CheckResult:
    reason: str
    """passed, failed, or rare where there were too few factors to tell."""
    cascade: Cascade
    fidelity: Fidelity
    checked: int
    full_share: float
    """Of the corpus, which the full model will have to read."""
    least_share: float
    """What it would read if every kind of text passed with the narrowest band."""


def check(student: Student, model: Model, sampler: CorpusSampler, progress: Progress) -> CheckResult:
    """Check on a small sample, and again on a larger one where factors are rare."""
    most = min(_MAX_CHECKED, sampler.total // 4)
    size = min(max(_MIN_CHECKED, sampler.total // 200), most)
    result = _check_once(student, model, sampler, size, portion(progress, 0, 0.7))
    factors = result.fidelity.factor_share * size
    if factors >= _ENOUGH_FACTORS or size == most:
        return result
    size = min(math.ceil(1.2 * size * _ENOUGH_FACTORS / max(factors, 1)), most)
    again = _check_once(student, model, sampler, size, portion(progress, 0.7, 1))
    return replace(again, checked=result.checked + again.checked)


def _check_once(
    student: Student, model: Model, sampler: CorpusSampler, size: int, progress: Progress
) -> CheckResult:
    pool = sampler.peek(_POOL_PER_CHECKED * size)
    sentences = isolated(pool)
    draft = student.predict([s.text for s in sentences], model.threshold, portion(progress, 0, 0.2))
    distances = distances_of(draft, model, sentences, model.threshold)
    shares = np.bincount(draft.kinds, minlength=len(KINDS)) / max(len(sentences), 1)
    chances = _chances(draft, shares, model.threshold) * size
    sample = WeightedSample(model, pool, chances, sampler.seed(), portion(progress, 0.2, 0.6))
    singly = score_singly(model, sample.sentences, portion(progress, 0.6, 1))
    kinds = draft.kinds[sample.rows]

    def scores_with(bands: np.ndarray) -> np.ndarray:
        """What the fast path would give the sample."""
        doubtful = distances[sample.rows] < bands[kinds]
        return model.in_context(
            np.where(doubtful[:, None], singly, draft.scores[sample.rows]), sample.sentences
        )

    def full_share(bands: np.ndarray) -> float:
        return float((distances < bands[draft.kinds]).mean()) if sentences else 1.0

    narrowest = np.where(shares < _MINORITY, np.inf, _NARROWEST)
    bands, rare_share = narrowest.copy(), 0.0
    for kind in np.flatnonzero(shares >= _MINORITY):
        in_kind = kinds == kind
        if sample.compare(singly, in_kind).factor_share * in_kind.sum() < _MIN_FACTORS:
            bands[kind], rare_share = np.inf, rare_share + shares[kind]
            continue
        for widening in _WIDENINGS:
            bands[kind] = narrowest[kind] + widening
            if sample.compare(scores_with(bands), in_kind).passes(_MIN_AGREEMENT[kind]):
                break
    cascade, fidelity = Cascade(student, model.threshold, bands), sample.compare(scores_with(bands))
    if full_share(bands) <= _MAX_FULL_SHARE and fidelity.passes(_MIN_AGREEMENT.min()):
        return CheckResult("passed", cascade, fidelity, len(kinds), full_share(bands), full_share(narrowest))
    reason = "rare" if rare_share > _MAX_FULL_SHARE else "failed"
    return CheckResult(
        reason, cascade, sample.compare(scores_with(narrowest)), len(kinds), 1.0, full_share(narrowest)
    )


def _chances(draft: Draft, shares: np.ndarray, threshold: float) -> np.ndarray:
    """They add up to one. Each kind that is to be checked gets as much, leaning to close calls and to factors."""
    factors = draft.scores[:, 0] >= threshold
    weights = np.maximum(sampling_weights(draft.scores, threshold), _FACTOR_WEIGHT * factors)
    totals = np.bincount(draft.kinds, weights, len(KINDS))
    of_kinds = np.where(shares < _MINORITY, shares, 1)
    return weights / totals[draft.kinds] * of_kinds[draft.kinds] / max(of_kinds.sum(), 1)
