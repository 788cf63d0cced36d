"""The two measures that clues, keywords, features and training sentences are chosen by."""

from collections.abc import Collection, Mapping
from math import isclose, log2
from statistics import fmean
from typing import TypeVar

Key = TypeVar("Key")


def entropy(counts: Collection[int]) -> float:
    """In bits: 0 when everything is in one place, log2 n when it is spread evenly over n."""
    total = sum(counts)
    return sum(count / total * log2(total / count) for count in counts)


def above_mean(scores: Mapping[Key, float]) -> list[Key]:
    """The keys that score above the mean. Where all are level, as a lone one is, all are kept."""
    if not scores or isclose(min(scores.values()), max(scores.values())):
        return list(scores)
    mean = fmean(scores.values())
    return [key for key, score in scores.items() if score > mean]
