"""How well found causes match known ones."""

from collections.abc import Sequence
from typing import TypedDict

from extractor.metrics import Figures, from_counts
from extractor.sentences import Cause

_MIN_OVERLAP = 0.5


class CauseMetrics(TypedDict):
    """0/0 is None."""

    n: int
    """Sentences."""
    spans: Figures
    pairs: Figures
    """Of each sentence's set of (driver, direction)."""
    direction: float | None
    """The share of matched spans that have it right."""
    driver: float | None


def match_spans(known: Sequence[Cause], found: Sequence[Cause]) -> list[tuple[Cause, Cause]]:
    """Pairs, one to one, whose overlap is half of their union or more."""
    matched, left = [], list(found)
    for cause in known:
        partner = max(left, key=lambda other: _overlap(cause, other), default=None)
        if partner and _overlap(cause, partner) >= _MIN_OVERLAP:
            matched.append((cause, partner))
            left.remove(partner)
    return matched


def _overlap(one: Cause, other: Cause) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared / (max(one.end, other.end) - min(one.start, other.start))


def pairs_of(causes: Sequence[Cause]) -> set[tuple[str, str]]:
    return {(cause.driver, cause.direction) for cause in causes}


def score_causes(known: Sequence[Sequence[Cause]], found: Sequence[Sequence[Cause]]) -> CauseMetrics:
    sentences = list(zip(known, found, strict=True))
    matched = [pair for sentence in sentences for pair in match_spans(*sentence)]
    pairs = [(pairs_of(real), pairs_of(said)) for real, said in sentences]
    return {
        "n": len(sentences),
        "spans": from_counts(len(matched), sum(map(len, known)), sum(map(len, found))),
        "pairs": from_counts(
            sum(len(real & said) for real, said in pairs),
            sum(len(real) for real, _ in pairs),
            sum(len(said) for _, said in pairs),
        ),
        "direction": _share([real.direction == said.direction for real, said in matched]),
        "driver": _share([real.driver == said.driver for real, said in matched]),
    }


def _share(outcomes: Sequence[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
