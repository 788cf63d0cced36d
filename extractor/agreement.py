"""How far people who labelled the same sentences agree. See docs/statistics.md."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any, TypedDict

from extractor.sentences import LABELS

_Pairs = Counter[tuple[str, str]]
"""How often one person gave the first label where the other gave the second."""


class PairAgreement(TypedDict):
    people: tuple[Any, Any]
    n: int
    raw: float | None
    kappa: float | None
    confusion: list[list[int]]


class PersonAgreement(TypedDict):
    n: int
    raw: float | None


class OverallAgreement(TypedDict):
    """`n` counts the items with two or more answers. What is undefined is None."""

    n: int
    raw: float | None
    alpha: float | None
    confusion: list[list[int]]
    """In the order of LABELS, with a row for the label of the person who sorts first."""
    pairs: list[PairAgreement]


class Agreement(OverallAgreement):
    people: dict[Any, PersonAgreement]


def agreement(answers: Iterable[tuple[Hashable, Any, str]]) -> Agreement:
    """Agreement among (item, person, label) answers, where people sort."""
    by_item: dict[Hashable, dict[Any, str]] = defaultdict(dict)
    for item, person, label in answers:
        if label in LABELS:
            by_item[item][person] = label
    # Few patterns of who said what recur among many items, so each is worked out once.
    patterns = Counter(tuple(sorted(given.items())) for given in by_item.values())
    by_pair: dict[tuple[Any, Any], _Pairs] = defaultdict(Counter)
    shared: Counter[Any] = Counter()
    for pattern, count in patterns.items():
        for person, _ in pattern:
            shared[person] += count if len(pattern) > 1 else 0
        for (first, first_label), (second, second_label) in combinations(pattern, 2):
            by_pair[first, second][first_label, second_label] += count

    def of_person(person: Any) -> PersonAgreement:
        own = _pooled(pairs for people, pairs in by_pair.items() if person in people)
        return {"n": shared[person], "raw": _raw(own)}

    everyone = _pooled(by_pair.values())
    return {
        "n": sum(count for pattern, count in patterns.items() if len(pattern) > 1),
        "raw": _raw(everyone),
        "alpha": _alpha(patterns),
        "confusion": _table(everyone),
        "pairs": [_of_pair(people, pairs) for people, pairs in sorted(by_pair.items())],
        "people": {person: of_person(person) for person in sorted(shared)},
    }


def _of_pair(people: tuple[Any, Any], pairs: _Pairs) -> PairAgreement:
    return {
        "people": people,
        "n": pairs.total(),
        "raw": _raw(pairs),
        "kappa": _kappa(pairs),
        "confusion": _table(pairs),
    }


def _pooled(counts: Iterable[_Pairs]) -> _Pairs:
    return sum(counts, Counter())


def _table(pairs: _Pairs) -> list[list[int]]:
    return [[pairs[row, column] for column in LABELS] for row in LABELS]


def _agreed(pairs: _Pairs) -> int:
    return sum(pairs[label, label] for label in LABELS)


def _raw(pairs: _Pairs) -> float | None:
    return _agreed(pairs) / pairs.total() if pairs else None


def _kappa(pairs: _Pairs) -> float | None:
    """Cohen's (1960) kappa. It is undefined when both people gave one and the same label throughout."""
    table, total = _table(pairs), pairs.total()
    row_totals = [sum(row) for row in table]
    column_totals = [sum(column) for column in zip(*table, strict=True)]
    chance = sum(row * column for row, column in zip(row_totals, column_totals, strict=True))
    return (total * _agreed(pairs) - chance) / (total**2 - chance) if chance < total**2 else None


def _alpha(patterns: Counter[tuple[tuple[Any, str], ...]]) -> float | None:
    """Krippendorff's alpha for nominal labels. It is undefined when only one label occurs."""
    totals: Counter[str] = Counter()
    observed = 0.0
    for pattern, count in patterns.items():
        if len(pattern) > 1:
            votes = Counter(label for _, label in pattern)
            observed += count * _disagreement(votes)
            totals.update({label: count * given for label, given in votes.items()})
    return 1 - observed / _disagreement(totals) if len(totals) > 1 else None


def _disagreement(votes: Counter[str]) -> float:
    """The ordered pairs of votes that differ, weighted so that each vote counts once."""
    return (votes.total() ** 2 - sum(count**2 for count in votes.values())) / (votes.total() - 1)
