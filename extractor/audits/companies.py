"""Recall by company (Kondo et al., section 4.2): every sentence of a few companies drawn at random."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from extractor.audits.drawing import Extractions, draw_groups
from extractor.audits.intervals import Interval, difference
from extractor.audits.plans import Intervals, Plan, Sample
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
    return drawn.plan(
        "companies",
        {pk: company_of[pk] for pk in drawn.samples[0]},
        seed=seed,
        companies=list(map(int, chosen)),
        without_company=without_company,
    )


def estimate_intervals(design: dict[str, Any], sample: Sample, correct: np.ndarray) -> Intervals:
    _, company = np.unique(sample.group, return_inverse=True)

    def count(which: np.ndarray) -> np.ndarray:
        return np.bincount(company, which & sample.in_domain)

    ratios = [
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
        own["f1"] = Interval(*(jaccard and 2 * jaccard / (1 + jaccard) for jaccard in own["f1"]))
    if len(found) == 2:
        together = {measure: correlation(ratio, ratios[1][measure]) for measure, ratio in ratios[0].items()}
        found.append({m: difference(found[0][m], found[1][m], together[m]) for m in together})
    return found
