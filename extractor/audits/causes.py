"""How often the causes shown for an extraction are right, from an auditor's corrections of its sample."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from extractor.audits.companies import ENOUGH_COMPANIES
from extractor.audits.intervals import UNDEFINED, Interval
from extractor.audits.plans import Item, Plan
from extractor.audits.ratios import Ratio, clustered
from extractor.audits.report import Bounds, as_bounds
from extractor.causes.metrics import match_spans
from extractor.sentences import Cause


class JudgedCauses(NamedTuple):
    found: Sequence[Cause]
    """The model's."""
    corrected: Sequence[Cause]
    """The auditor's. Empty for a sentence that is no factor."""


class CauseReport(TypedDict):
    """Of the sentences that one method extracted."""

    reviewed: int
    size: int
    """Sentences: those whose causes were judged, and those in the sample."""
    causes: int
    matched: int
    """The model's causes in those reviewed, and how many of them have the span of one of the auditor's."""
    is_partial: bool
    is_approximate: bool
    spans: Bounds
    """The share of the model's causes that are matched."""
    directions: Bounds
    drivers: Bounds
    """The share of the matched ones that have it right."""
    whole: Bounds
    """The share of the model's causes that have all three right."""


def estimate_causes(
    plan: Plan, judged: Mapping[int, JudgedCauses], *, only: Collection[int] | None = None
) -> list[CauseReport]:
    """A report for each method, as JSON. `only` restricts it to some of the items, which keep their weights.

    `judged` is by item id. It also needs the sentences where the model found nothing, since they set the weights.
    """
    domain = {item.id for item in plan.items} if only is None else set(only)
    return [_report(plan, method, judged, domain) for method in range(len(plan.design["extracted"]))]


def _report(plan: Plan, method: int, judged: Mapping[int, JudgedCauses], domain: set[int]) -> CauseReport:
    sample = [item for item in plan.items if item.extracted[method] and item.counts_for[method]]
    weight_of = _weights(plan, [item for item in sample if item.id in judged])
    wanted = [item for item in sample if item.id in domain]
    items = [item for item in wanted if item.id in judged]
    counts = np.array([_counts(*judged[item.id]) for item in items], dtype=np.int64).reshape(-1, 5)
    found, matched, directions, drivers, whole = counts.T
    weights = np.array([weight_of[item.group] for item in items])
    by_company = plan.kind == "companies"
    clusters = np.array([item.group if by_company else item.id for item in items], dtype=np.int64)
    lacks_stratum = plan.kind == "stratified" and any(item.group not in weight_of for item in wanted)

    def share(hits: np.ndarray, trials: np.ndarray) -> Bounds:
        return as_bounds(UNDEFINED if lacks_stratum else _interval(hits, trials, weights, clusters))

    return {
        "reviewed": len(items),
        "size": len(wanted),
        "causes": int(found.sum()),
        "matched": int(matched.sum()),
        "is_partial": len(items) < len(wanted),
        "is_approximate": by_company and len(np.unique(clusters)) < ENOUGH_COMPANIES,
        "spans": share(matched, found),
        "directions": share(directions, matched),
        "drivers": share(drivers, matched),
        "whole": share(whole, found),
    }


def _weights(plan: Plan, reviewed: list[Item]) -> dict[int, float]:
    """By group, how many sentences each reviewed one stands for. Only strata are drawn at different rates."""
    sizes = Counter(item.group for item in reviewed)
    if plan.kind != "stratified":
        return dict.fromkeys(sizes, 1.0)
    return {group: plan.design["strata"][group]["population"] / size for group, size in sizes.items()}


def _counts(found: Sequence[Cause], corrected: Sequence[Cause]) -> tuple[int, int, int, int, int]:
    pairs = match_spans(corrected, found)
    directions = [real.direction == said.direction for real, said in pairs]
    drivers = [real.driver == said.driver for real, said in pairs]
    return len(found), len(pairs), sum(directions), sum(drivers), sum(map(min, directions, drivers))


def _interval(hits: np.ndarray, trials: np.ndarray, weights: np.ndarray, clusters: np.ndarray) -> Interval:
    """Each array has a value for each sentence."""
    if not trials.any():
        return UNDEFINED
    # Kish's effective number of causes. Where all are right or all wrong, nothing shows whether the causes
    # of a sentence go together, so it is that of the sentences.
    is_uniform = hits.sum() in (0, trials.sum())
    largest_size = (weights @ trials) ** 2 / (weights**2 @ (trials**2 if is_uniform else trials))
    _, cluster = np.unique(clusters, return_inverse=True)
    ratio = Ratio(np.bincount(cluster, weights * hits), np.bincount(cluster, weights * trials))
    return clustered(ratio, float(largest_size))
