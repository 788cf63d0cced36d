"""Recall by company (Kondo et al., section 4.2): every sentence of a few companies drawn at random."""

import random
from collections.abc import Mapping, Sequence

import numpy as np

from extractor.audits.drawing import Extractions, draw_groups
from extractor.audits.intervals import Interval, difference
from extractor.audits.plans import MEASURES, Design, Intervals, Measure, Plan, Sample
from extractor.audits.ratios import Ratio, clustered, correlation

ENOUGH_COMPANIES = 30
"""With fewer, the intervals are marked approximate."""


def choose_companies(company_ids: Sequence[int], count: int, seed: int) -> list[int]:
    """Each company has the same chance, whatever its size and the order of the ids."""
    distinct = sorted(map(int, set(company_ids)))
    return random.Random(seed).sample(distinct, min(count, len(distinct)))


def draw_companies(
    methods: Extractions,
    company_of: Mapping[int, int],
    chosen: Sequence[int],
    seed: int,
    without_company: int = 0,
) -> Plan:
    """`company_of` has the id of each sentence of the chosen companies. `without_company` can never be drawn."""
    owned = np.fromiter(company_of, np.int64)
    drawn = draw_groups(
        methods, lambda block: np.isin(block[0].ids, owned)[None], [len(owned)], np.random.default_rng(seed)
    )
    plan = drawn.plan("companies", {pk: company_of[pk] for pk in drawn.samples[0]}, seed)
    plan.design["companies"] = [int(company) for company in chosen]
    plan.design["without_company"] = without_company
    return plan


def estimate_intervals(design: Design, sample: Sample, correct: np.ndarray) -> Intervals:
    _, company = np.unique(sample.group, return_inverse=True)

    def count(which: np.ndarray) -> np.ndarray:
        return np.bincount(company, which & sample.in_domain)

    ratios: list[dict[Measure, Ratio]] = [
        {
            "precision": Ratio(count(extracted & correct), count(extracted)),
            "recall": Ratio(count(extracted & correct), count(correct)),
            # F1 is not a share of sentences, but it is a rising function of this one, the Jaccard index.
            "f1": Ratio(count(extracted & correct), count(extracted | correct)),
        }
        for extracted in sample.extracted
    ]
    found = [{measure: clustered(ratio) for measure, ratio in own.items()} for own in ratios]
    for own in found:
        own["f1"] = _f1_from_jaccard(own["f1"])
    if len(found) == 2:
        first, second = found
        differences = {}
        for measure in MEASURES:
            together = correlation(ratios[0][measure], ratios[1][measure])
            differences[measure] = difference(first[measure], second[measure], together)
        found.append(differences)
    return found


def _f1_from_jaccard(interval: Interval) -> Interval:
    return Interval(*(None if jaccard is None else 2 * jaccard / (1 + jaccard) for jaccard in interval))
