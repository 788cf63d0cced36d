"""The precision sample (Kondo et al., section 4.1): extracted sentences drawn at random."""

import math

import numpy as np

from extractor.audits.drawing import Extractions, draw_groups
from extractor.audits.intervals import Z_95, difference, wilson
from extractor.audits.plans import Design, Intervals, Plan, Sample, extraction_flags
from extractor.audits.ratios import Ratio, correlation


def draw_precision(methods: Extractions, size: int, seed: int) -> Plan:
    """`size` of each method's extracted sentences. Both take them from one shuffle, and so share many."""
    rng = np.random.default_rng(seed)
    drawn = draw_groups(methods, extraction_flags, [size, size], rng)
    del drawn.samples[len(drawn.totals) :]  # There may be one method only.
    # Shuffled again, or the method that extracts less would have the end of the review to itself.
    order = dict.fromkeys(rng.permutation(sorted(drawn.extracted)).tolist(), 0)
    plan = drawn.plan("precision", order, seed, is_by_method=True)
    plan.design["sizes"] = [len(sample) for sample in drawn.samples]
    return plan


def margin(size: int, population: int | None = None) -> float:
    """Half the width of the widest interval that a sample can give, which is at a precision of 50%."""
    drawn = size if population is None else min(size, population)
    return Z_95 / (2 * math.sqrt(drawn + Z_95**2))


def estimate_intervals(design: Design, sample: Sample, correct: np.ndarray) -> Intervals:
    ratios = [Ratio(counted & correct, counted) for counted in sample.counts_for & sample.in_domain]
    intervals = [wilson(int(ratio.hits.sum()), int(ratio.trials.sum())) for ratio in ratios]
    if len(ratios) == 2:
        intervals.append(difference(intervals[0], intervals[1], correlation(*ratios)))
    return [{"precision": interval} for interval in intervals]
