"""From an audit's verdicts to its figures."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import TypedDict

import numpy as np

from extractor.audits import companies, precision, stratified
from extractor.audits.intervals import UNDEFINED, Interval
from extractor.audits.plans import Intervals, Item, Measure, Plan, Sample
from extractor.sentences import FACTOR, LABELS, RELATED

_ESTIMATORS = {
    "precision": precision.estimate_intervals,
    "stratified": stratified.estimate_intervals,
    "companies": companies.estimate_intervals,
}


class Bounds(TypedDict):
    """An `Interval` as JSON."""

    estimate: float | None
    low: float | None
    high: float | None


class Measures(TypedDict):
    """A measure that this kind of audit cannot give is None."""

    precision: Bounds | None
    recall: Bounds | None
    f1: Bounds | None


class StrictAndLenient(TypedDict):
    strict: Measures
    lenient: Measures


class MethodReport(StrictAndLenient):
    reviewed: int
    counts: dict[str, int]
    """The verdicts on what the method extracted, by label."""
    shares: dict[str, float | None]
    """The same, as shares of all that those sentences stand for."""


class Report(TypedDict):
    reviewed: int
    skipped: int
    size: int
    is_partial: bool
    is_approximate: bool
    methods: list[MethodReport]
    difference: StrictAndLenient | None
    """The first method less the second, where there are two."""


def estimate(plan: Plan, verdicts: Mapping[int, str], *, only: Collection[int] | None = None) -> Report:
    """The report as JSON. `only` restricts it to some of the items, and to the sentences they stand for.

    An item with no verdict is one that the review has not reached. A verdict that is not a label is a skip.
    """
    domain = {item.id for item in plan.items}
    if only is not None:
        domain.intersection_update(only)
    methods = len(plan.design["extracted"])
    answered = [item for item in plan.items if item.id in verdicts]
    labels = np.array([verdicts[item.id] for item in answered], dtype=str)
    everything = _sample(answered, domain, methods)
    judged = np.isin(labels, LABELS)
    sample = _part(everything, judged)

    strict = _intervals(plan, everything, judged, np.isin(labels, [FACTOR]))
    lenient = _intervals(plan, everything, judged, np.isin(labels, [FACTOR, RELATED]))
    reviewed = int(sample.in_domain.sum())
    few = len(np.unique(sample.group[sample.in_domain])) < companies.ENOUGH_COMPANIES
    return {
        "reviewed": reviewed,
        "skipped": int(everything.in_domain.sum()) - reviewed,
        "size": len(domain),
        "is_partial": reviewed < len(domain),
        "is_approximate": plan.kind == "companies" and few,
        "methods": [
            _method_report(sample, labels[judged], method, strict[method], lenient[method])
            for method in range(methods)
        ],
        "difference": _as_json(strict[-1], lenient[-1]) if methods == 2 else None,
    }


def _sample(items: list[Item], domain: set[int], methods: int) -> Sample:
    def flags(tuples: list[tuple[bool, ...]]) -> np.ndarray:
        return np.fromiter(chain.from_iterable(tuples), bool).reshape(len(items), methods).T

    return Sample(
        np.array([item.group for item in items], dtype=np.int64),
        flags([item.extracted for item in items]),
        flags([item.counts_for for item in items]),
        np.array([item.id in domain for item in items], dtype=bool),
    )


def _part(sample: Sample, which: np.ndarray) -> Sample:
    return Sample(
        sample.group[which], sample.extracted[:, which], sample.counts_for[:, which], sample.in_domain[which]
    )


def _intervals(plan: Plan, everything: Sample, judged: np.ndarray, correct: np.ndarray) -> Intervals:
    """Reviewers skip the hard sentences, not random ones, so an interval allows for any truth about them."""
    estimator = _ESTIMATORS[plan.kind]
    # Whether a skipped item is in the domain is known, so one from outside it still counts towards weights.
    known = judged | ~everything.in_domain
    figures = estimator(plan.design, _part(everything, known), correct[known])
    if known.all():
        return figures
    for guess in (*everything.extracted, *~everything.extracted):
        extreme = estimator(plan.design, everything, np.where(known, correct, guess))
        figures = [
            {measure: _widened(own[measure], other[measure]) for measure in own}
            for own, other in zip(figures, extreme, strict=True)
        ]
    return figures


def _widened(interval: Interval, other: Interval) -> Interval:
    if interval.estimate is None:
        return UNDEFINED
    ends = [end for end in (*interval, *other) if end is not None]
    return Interval(interval.estimate, min(ends), max(ends))


def _as_json(strict: dict[Measure, Interval], lenient: dict[Measure, Interval]) -> StrictAndLenient:
    return {"strict": _measures(strict), "lenient": _measures(lenient)}


def as_bounds(interval: Interval) -> Bounds:
    return {"estimate": interval.estimate, "low": interval.low, "high": interval.high}


def _measures(intervals: dict[Measure, Interval]) -> Measures:
    def bounds(measure: Measure) -> Bounds | None:
        return as_bounds(intervals[measure]) if measure in intervals else None

    return {"precision": bounds("precision"), "recall": bounds("recall"), "f1": bounds("f1")}


def _method_report(
    sample: Sample,
    labels: np.ndarray,
    method: int,
    strict: dict[Measure, Interval],
    lenient: dict[Measure, Interval],
) -> MethodReport:
    counted = sample.counts_for[method] & sample.in_domain
    own = counted & sample.extracted[method]
    factor, factor_or_related = strict["precision"].estimate, lenient["precision"].estimate
    shares: list[float | None] = [None] * len(LABELS)
    if factor is not None and factor_or_related is not None:
        shares = np.diff([0, factor, factor_or_related, 1]).round(12).tolist()
    return {
        "reviewed": int(counted.sum()),
        "counts": {label: int((labels[own] == label).sum()) for label in LABELS},
        "shares": dict(zip(LABELS, shares, strict=True)),
        **_as_json(strict, lenient),
    }
