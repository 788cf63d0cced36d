"""Recall by company (Kondo et al., section 4.2): every sentence of a few companies drawn at random."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from extractor.audits.plans import Figures, Plan, Sample, Scored, make_plan
from extractor.audits.ratios import Ratio, clustered, correlation
from extractor.statistics import Interval, difference

ENOUGH_COMPANIES = 30
"""With fewer, the intervals are marked approximate."""


def choose_companies(company_ids: Sequence[int], count: int, seed: int) -> list[int]:
    """Each company has the same chance, whatever its size and the order of the ids."""
    distinct = sorted(map(int, set(company_ids)))
    return random.Random(seed).sample(distinct, min(count, len(distinct)))


def draw_companies(
    methods: Sequence[Scored], company_of: np.ndarray, chosen: Sequence[int], seed: int
) -> Plan:
    """`company_of` goes with the ids, and is -1 for a sentence that has no company and cannot be drawn."""
    places = np.random.default_rng(seed).permutation(np.flatnonzero(np.isin(company_of, chosen)))
    return make_plan(
        "companies",
        methods,
        places,
        company_of[places],
        seed=seed,
        companies=list(map(int, chosen)),
        without_company=int((company_of < 0).sum()),
    )


def figures(design: dict[str, Any], sample: Sample, correct: np.ndarray) -> Figures:
    _, company = np.unique(sample.group, return_inverse=True)

    def count(which: np.ndarray) -> np.ndarray:
        return np.bincount(company, which & sample.inside)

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
