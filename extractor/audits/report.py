"""From an audit's verdicts to its figures."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any

import numpy as np

from extractor.audits import companies, precision, stratified
from extractor.audits.intervals import UNDEFINED, Interval
from extractor.audits.plans import MEASURES, Intervals, Item, Plan, Sample
from extractor.sentences import FACTOR, LABELS, RELATED

_ESTIMATORS = {
    "precision": precision.estimate_intervals,
    "stratified": stratified.estimate_intervals,
    "companies": companies.estimate_intervals,
}
_ACCEPTED_LABELS = {"strict": [FACTOR], "lenient": [FACTOR, RELATED]}


def estimate(
    plan: Plan, verdicts: Mapping[int, str], *, only: Collection[int] | None = None
) -> dict[str, Any]:
    """The report as JSON. `only` restricts it to some of the items, and to the sentences they stand for.

    An item with no verdict is one that the review has not reached. A verdict that is not a label is a skip.
    """
    domain = {item.id for item in plan.items}
    domain = domain if only is None else domain.intersection(only)
    methods = len(plan.design["extracted"])
    answered = [item for item in plan.items if item.id in verdicts]
    labels = np.array([verdicts[item.id] for item in answered], dtype=str)
    everything, judged = _sample(answered, domain, methods), np.isin(labels, LABELS)
    sample = _part(everything, judged)

    figures = {
        criterion: _figures(plan, everything, judged, np.isin(labels, accepted))
        for criterion, accepted in _ACCEPTED_LABELS.items()
    }
    tables = [
        {criterion: _as_json(figures[criterion][row]) for criterion in figures}
        for row in range(2 * methods - 1)
    ]
    reviewed = int(sample.in_domain.sum())
    few = len(np.unique(sample.group[sample.in_domain])) < companies.ENOUGH_COMPANIES
    return {
        "reviewed": reviewed,
        "skipped": int(everything.in_domain.sum()) - reviewed,
        "size": len(domain),
        "is_partial": reviewed < len(domain),
        "is_approximate": plan.kind == "companies" and few,
        "methods": [
            _tally(sample, labels[judged], method, tables[method]) | tables[method]
            for method in range(methods)
        ],
        "difference": tables[2] if methods == 2 else None,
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
    return Sample(*(values[..., which] for values in vars(sample).values()))


def _figures(plan: Plan, everything: Sample, judged: np.ndarray, correct: np.ndarray) -> Intervals:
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


def _as_json(figures: dict[str, Interval]) -> dict[str, Any]:
    """A measure that this kind of audit cannot give is None."""
    return {measure: figures[measure]._asdict() if measure in figures else None for measure in MEASURES}


def _tally(sample: Sample, labels: np.ndarray, method: int, table: dict) -> dict[str, Any]:
    """The verdicts on what a method extracted: as counted, and as shares of all that they stand for."""
    counted = sample.counts_for[method] & sample.in_domain
    own = counted & sample.extracted[method]
    strict, lenient = (table[criterion]["precision"]["estimate"] for criterion in _ACCEPTED_LABELS)
    shares = [None] * len(LABELS) if strict is None else np.diff([0, strict, lenient, 1]).round(12).tolist()
    return {
        "reviewed": int(counted.sum()),
        "counts": {label: int((labels[own] == label).sum()) for label in LABELS},
        "shares": dict(zip(LABELS, shares, strict=True)),
    }
