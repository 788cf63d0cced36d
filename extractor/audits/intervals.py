"""Intervals for what an audit measures."""

import math
from statistics import NormalDist
from typing import NamedTuple, cast

Z_95 = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """An estimate with its 95% interval. All are None when there is nothing to estimate from."""

    estimate: float | None
    low: float | None
    high: float | None


UNDEFINED = Interval(None, None, None)


def wilson(successes: float, trials: float) -> Interval:
    """A proportion with Wilson's (1927) score interval. Effective counts need not be whole."""
    if not trials:
        return UNDEFINED
    share = successes / trials
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    spread = Z_95 * math.sqrt(trials * share * (1 - share) + Z_95**2 / 4) / (trials + Z_95**2)
    # Rounding must not push an end past the estimate, or out of 0 to 1.
    return Interval(share, max(0.0, min(share, centre - spread)), min(1.0, max(share, centre + spread)))


def difference(first: Interval, second: Interval, correlation: float) -> Interval:
    """First minus second, from their own intervals (Newcombe 1998; Zou and Donner's MOVER)."""
    if None in first or None in second:
        return UNDEFINED
    a, a_low, a_high = cast(tuple[float, float, float], first)
    b, b_low, b_high = cast(tuple[float, float, float], second)

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    return Interval(a - b, a - b - reach(a - a_low, b_high - b), a - b + reach(a_high - a, b - b_low))
