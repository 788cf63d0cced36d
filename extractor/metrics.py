"""Precision, recall and F1, counted the two ways that Kondo et al. count them."""

from collections.abc import Collection, Sequence
from typing import Literal, TypedDict

from extractor.sentences import FACTOR, RELATED

Criterion = Literal["strict", "lenient"]
CRITERIA: tuple[Criterion, ...] = ("strict", "lenient")
"""`strict` is factor against the rest; `lenient` is factor or related against wrong."""
Comparison = Literal["better", "level", "worse", "unchecked"]
CurveVerdict = Literal["improving", "levelled", "too-few"]


class Figures(TypedDict):
    """0/0 is None."""

    precision: float | None
    recall: float | None
    f1: float | None


class Metrics(TypedDict):
    n: int
    strict: Figures
    lenient: Figures


class PrecisionRecallPoint(TypedDict):
    threshold: float
    precision: float
    recall: float
    f1: float


class LearningCurvePoint(TypedDict):
    labels: int
    f1: float
    low: float
    high: float


class LearningCurve(TypedDict):
    points: list[LearningCurvePoint]
    verdict: CurveVerdict


def score(truth: Sequence[str], predicted: Sequence[str]) -> Metrics:
    return {
        "n": len(truth),
        "strict": figures(truth, predicted, {FACTOR}),
        "lenient": figures(truth, predicted, {FACTOR, RELATED}),
    }


def figures(truth: Sequence[str], predicted: Sequence[str], positive: Collection[str]) -> Figures:
    hits = sum(real in positive and said in positive for real, said in zip(truth, predicted, strict=True))
    present = sum(label in positive for label in truth)
    claimed = sum(label in positive for label in predicted)
    return from_counts(hits, present, claimed)


def from_counts(hits: int, present: int, claimed: int) -> Figures:
    return {
        "precision": hits / claimed if claimed else None,
        "recall": hits / present if present else None,
        "f1": 2 * hits / (present + claimed) if present + claimed else None,
    }
