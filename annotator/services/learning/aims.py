"""From what an owner wants to a threshold. Each model's scores run differently, so a number suits only one."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from annotator.models import Project
from extractor.metrics import PrecisionRecallPoint

Kind = Project.AimKind
Curve = Sequence[PrecisionRecallPoint]

MIN_FOUND = 10  # A precision that rests on fewer factors, unless they are half of all, is luck.
NEARBY = 0.1  # F1 is averaged over thresholds this near, so that no single sentence decides.


class Aim(NamedTuple):
    kind: str
    value: float | None = None  # The least precision or recall.

    def shortfall(self, precision: float | None, recall: float | None) -> float:
        reached = precision if self.kind == Kind.PRECISION else recall
        return max(0, (self.value or 0) - (reached or 0))


def aim_of(project: Project) -> Aim | None:
    return Aim(project.aim, project.aim_value) if project.aim else None


def _candidates(curve: Curve, factors: int) -> Curve:
    """Or a few slips among the labels would drive the threshold to where next to nothing is extracted."""
    least = min(MIN_FOUND, factors // 2)
    return [point for point in curve if round(point["recall"] * factors) >= least] or curve


def is_out_of_reach(aim: Aim, curve: Curve, factors: int) -> bool:
    return all(aim.shortfall(point["precision"], point["recall"]) for point in _candidates(curve, factors))


def threshold_meeting(aim: Aim, curve: Curve, factors: int, own: float) -> float:
    """The nearest to the model's own that meets the aim, or where none does, that comes closest to it."""
    if not curve:
        return own

    def cost(point: PrecisionRecallPoint) -> tuple[float, float]:
        distance = abs(point["threshold"] - own)
        if aim.kind != Kind.F1:
            return aim.shortfall(point["precision"], point["recall"]), distance
        nearby = [other["f1"] for other in curve if abs(other["threshold"] - point["threshold"]) <= NEARBY]
        return -round(fmean(nearby), 2), distance

    return min(_candidates(curve, factors), key=cost)["threshold"]


def implied_by(threshold: float, own: float, scores: np.ndarray, is_factor: np.ndarray) -> Aim | None:
    """Whoever raised the threshold wanted the precision that it gives, and whoever lowered it, the recall."""
    taken = scores >= threshold
    kind, among = (Kind.PRECISION, taken) if threshold >= own else (Kind.RECALL, is_factor)
    hits, total = int((taken & is_factor).sum()), int(among.sum())
    if not hits:
        return None
    # No mistake in a few sentences is not a demand for none ever.
    reached = min(hits / total, total / (total + 1))
    return Aim(kind, max(math.floor(100 * reached), 1) / 100)


def equally_strict(
    threshold: float, old: np.ndarray, old_own: float, new: np.ndarray, new_own: float
) -> float:
    """It needs no labels. If `threshold` keeps 60% of what the old model finds, this keeps 60% of the new one's."""
    if not (old >= old_own).any():
        return threshold
    wanted = (old >= threshold).sum() / (old >= old_own).sum() * (new >= new_own).sum()
    candidates = [threshold, *(step / 100 for step in range(1, 100))]
    return min(candidates, key=lambda each: (abs((new >= each).sum() - wanted), abs(each - threshold)))
