"""A share that is counted in clusters: companies, or single sentences."""

from functools import cache
from typing import NamedTuple

import numpy as np

from extractor.audits.intervals import UNDEFINED, Z_95, Interval, wilson


class Ratio(NamedTuple):
    """The hits and the trials of each cluster."""

    hits: np.ndarray
    trials: np.ndarray

    def residuals(self) -> np.ndarray:
        return self.hits - self.trials * (self.hits.sum() / max(self.trials.sum(), 1))


def clustered(ratio: Ratio, largest_size: float | None = None) -> Interval:
    """Wilson's interval at the effective sample size (after Korn and Graubard 1998), by the jackknife.

    That size is at most the number of trials, or `largest_size` where the counts are weighted.
    """
    hits, trials = ratio.hits[ratio.trials > 0], ratio.trials[ratio.trials > 0]
    if not len(trials):
        return UNDEFINED
    share = float(hits.sum() / trials.sum())
    if len(trials) == 1:  # One company says nothing of how companies differ.
        return Interval(share, 0.0, 1.0)
    freedom = len(trials) - 1
    variance = freedom * np.var((hits.sum() - hits) / (trials.sum() - trials))
    size = trials.sum() if largest_size is None else largest_size
    if variance and 0 < share < 1:
        size = min(size, share * (1 - share) / variance)
    size = float(size * (Z_95 / student_95(freedom)) ** 2)
    return wilson(share * size, size)._replace(estimate=share)


@cache
def student_95(freedom: int) -> float:
    """Student's t for a 95% interval. Integrated here, since importing scipy takes longer than a report."""
    edges = np.linspace(0, np.pi / 2, 20_001)
    # The angle whose tangent is t / sqrt(freedom) has this density.
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(0.95 * mass[-1], mass, edges[1:])))


def correlation(first: Ratio, second: Ratio) -> float:
    """How far two shares of the same clusters err together."""
    one, other = first.residuals(), second.residuals()
    scale = np.sqrt((one @ one) * (other @ other))
    together = one @ other
    # Newcombe's correction: samples that happen to agree on everything do not prove the methods equal.
    corrected = max(together - 0.5, 0) if together > 0 else together
    return float(corrected / scale) if scale else 0.0
