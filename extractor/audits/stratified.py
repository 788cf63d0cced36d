"""The stratified audit: precision and recall for a whole corpus from a few hundred labels."""

import numpy as np

from extractor.audits.drawing import Extractions, draw_groups
from extractor.audits.intervals import UNDEFINED, Interval
from extractor.audits.plans import MEASURES, Design, Intervals, Plan, Sample
from extractor.audits.strata import stratify

_DRAWS = 1000
_PRIORS = (1.0, 0.001)
"""An interval spans the posteriors under a uniform prior and under next to none. Any one prior errs the same
way in every stratum: Jeffreys' adds half a factor to each that holds none, which puts recall too low."""


def draw_stratified(methods: Extractions, size: int, seed: int) -> Plan:
    """An item's group is its stratum's place in the design's `strata`."""
    rng = np.random.default_rng(seed)
    stratum_of, strata = stratify(methods, size)
    numbers = np.arange(len(strata), dtype=np.int8)[:, None]
    drawn = draw_groups(methods, lambda block: stratum_of(block) == numbers, [s["size"] for s in strata], rng)
    # Each stratum is spread evenly over the review, so that a partial result soon has some of each.
    timed = sorted(
        ((place + rng.random()) / len(sample), pk, stratum)
        for stratum, sample in enumerate(drawn.samples)
        for place, pk in enumerate(sample)
    )
    plan = drawn.plan("stratified", {pk: stratum for _, pk, stratum in timed}, seed)
    plan.design["strata"] = strata
    return plan


def estimate_intervals(design: Design, sample: Sample, correct: np.ndarray) -> Intervals:
    sentences, factors = _totals(design, sample, correct)
    found = []
    for extracted in np.array([stratum["extracted"] for stratum in design["strata"]]).T:
        hits, proposed = factors[extracted].sum(axis=0), sentences[extracted].sum(axis=0)
        true = factors.sum(axis=0)
        with np.errstate(invalid="ignore"):
            found.append(np.array([hits / proposed, hits / true, 2 * hits / (proposed + true)]))
    if len(found) == 2:
        found.append(found[0] - found[1])
    return [dict(zip(MEASURES, map(_interval, measures), strict=True)) for measures in found]


def _totals(design: Design, sample: Sample, correct: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many of each stratum's sentences are in the domain, and how many of those are correct.

    Both have shape (strata, 1 + all draws): the estimate, which is NaN for a stratum with no verdict, and then
    draws from the posterior under each prior. Only the sentences that nobody has read are uncertain.
    """
    populations = np.array([[stratum["population"]] for stratum in design["strata"]])

    def per_stratum(groups: np.ndarray) -> np.ndarray:
        return np.bincount(groups, minlength=len(populations))[:, None]

    read = per_stratum(sample.group)
    in_domain = per_stratum(sample.group[sample.in_domain])
    hits = per_stratum(sample.group[sample.in_domain & correct])
    rng = np.random.default_rng(0)
    shape = (len(populations), len(_PRIORS) * _DRAWS)
    prior = np.repeat(_PRIORS, _DRAWS)
    unread = np.broadcast_to(populations - read, shape)
    if not sample.in_domain.all():
        unread = rng.binomial(unread, rng.beta(in_domain + prior, read - in_domain + prior, shape))
    unread_hits = rng.binomial(unread, rng.beta(hits + prior, in_domain - hits + prior, shape))
    scale = populations / np.where(read, read, np.nan)
    return np.hstack([in_domain * scale, in_domain + unread]), np.hstack([hits * scale, hits + unread_hits])


def _interval(values: np.ndarray) -> Interval:
    estimate = float(values[0])
    if np.isnan(estimate):
        return UNDEFINED
    ends = np.nanquantile(values[1:].reshape(len(_PRIORS), -1), [0.025, 0.975], axis=1)
    return Interval(estimate, min(float(ends.min()), estimate), max(float(ends.max()), estimate))
