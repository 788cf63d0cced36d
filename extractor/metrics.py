"""Precision, recall and F1, counted the two ways that Kondo et al. count them."""

from collections.abc import Collection, Sequence
from typing import Any

from extractor.sentences import FACTOR, RELATED


def score(truth: Sequence[str], predicted: Sequence[str]) -> dict[str, Any]:
    """`strict` is factor against the rest; `lenient` is factor or related against wrong. 0/0 is None."""
    return {
        "n": len(truth),
        "strict": figures(truth, predicted, {FACTOR}),
        "lenient": figures(truth, predicted, {FACTOR, RELATED}),
    }


def figures(
    truth: Sequence[str], predicted: Sequence[str], positive: Collection[str]
) -> dict[str, float | None]:
    hits = sum(real in positive and said in positive for real, said in zip(truth, predicted, strict=True))
    present = sum(label in positive for label in truth)
    claimed = sum(label in positive for label in predicted)
    return {
        "precision": hits / claimed if claimed else None,
        "recall": hits / present if present else None,
        "f1": 2 * hits / (present + claimed) if present + claimed else None,
    }
