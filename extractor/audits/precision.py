"""The precision sample (Kondo et al., section 4.1): extracted sentences drawn at random."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from extractor.audits.plans import Figures, Plan, Sample, Scored, extraction_flags, make_plan
from extractor.audits.ratios import Ratio, correlation
from extractor.statistics import Z_95, difference, wilson


def draw_precision(methods: Sequence[Scored], size: int, seed: int) -> Plan:
    """`size` of each method's extracted sentences. Both take them from one shuffle, and so share many."""
    chance = np.random.default_rng(seed)
    flags = extraction_flags(methods)
    shuffled = chance.permutation(np.flatnonzero(flags.any(axis=0)))
    samples = [shuffled[extracted[shuffled]][:size] for extracted in flags]
    # Shuffled again, or the method that extracts less would have the end of the review to itself.
    places = chance.permutation(np.unique(np.concatenate(samples)))
    counts_for = np.array([np.isin(places, sample) for sample in samples])
    sizes = [len(sample) for sample in samples]
    return make_plan("precision", methods, places, np.zeros_like(places), counts_for, seed=seed, sizes=sizes)


def margin(size: int, population: int | None = None) -> float:
    """Half the width of the widest interval that a sample can give, which is at a precision of 50%."""
    drawn = size if population is None else min(size, population)
    return Z_95 / (2 * math.sqrt(drawn + Z_95**2))


def figures(design: dict[str, Any], sample: Sample, correct: np.ndarray) -> Figures:
    ratios = [Ratio(counted & correct, counted) for counted in sample.counts_for & sample.inside]
    intervals = [wilson(int(ratio.hits.sum()), int(ratio.trials.sum())) for ratio in ratios]
    if len(ratios) == 2:
        intervals.append(difference(intervals[0], intervals[1], correlation(*ratios)))
    return [{"precision": interval} for interval in intervals]
