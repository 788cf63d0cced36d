"""How often each person's labels match checks and rulings. See docs/statistics.md."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from extractor.audits.intervals import UNDEFINED, Interval, wilson
from extractor.reliability import Case


class Accuracy(TypedDict):
    n: int
    """The answers that were compared with a ruling."""
    correct: int
    accuracy: Interval


@dataclass
class _Tally:
    agreed: int = 0  # With every colleague, and not ruled.
    disputed: int = 0  # Ruled or not.
    disputes_ruled: int = 0
    disputes_won: int = 0
    ruled: int = 0  # Disputed or not.
    correct: int = 0


def against_checks(cases: Mapping[Case, int]) -> dict[Any, Accuracy]:
    """The share of each person's checks that match the ruling, with Wilson's interval."""
    tallies = _tally({case: count for case, count in cases.items() if case.is_check})
    return {
        person: {"n": tally.ruled, "correct": tally.correct, "accuracy": wilson(tally.correct, tally.ruled)}
        for person, tally in tallies.items()
    }


def against_rulings(cases: Mapping[Case, int]) -> dict[Any, Accuracy]:
    """Each person's accuracy on the sentences that a colleague labelled too, or that someone else ruled on.

    Rulings fall mostly on disagreements, where even the best are wrong half the time, so `correct / n` is far too low.
    Here a sentence on which all agreed counts as right, and the ruled disagreements stand for the others.
    """
    tallies = _tally({case: count for case, count in cases.items() if not case.is_check})
    return {
        person: {"n": tally.ruled, "correct": tally.correct, "accuracy": _weighted(tally)}
        for person, tally in tallies.items()
    }


def _tally(cases: Mapping[Case, int]) -> dict[Any, _Tally]:
    tallies: dict[Any, _Tally] = defaultdict(_Tally)
    for case, count in cases.items():
        is_disputed = len({label for _, label in case.answers}) > 1
        for person, label in case.answers:
            tally = tallies[person]
            tally.disputed += count * is_disputed
            if case.ruling and case.ruled_by != person:
                correct = count * (label == case.ruling)
                tally.ruled += count
                tally.correct += correct
                tally.disputes_ruled += count * is_disputed
                tally.disputes_won += correct * is_disputed
            elif len(case.answers) > 1 and not is_disputed:
                tally.agreed += count
    return tallies


def _weighted(tally: _Tally) -> Interval:
    """Wilson's interval, at the sample size that gives the variance of both the sentences and the unruled disputes."""
    if not tally.ruled:
        return UNDEFINED
    unruled = tally.disputed - tally.disputes_ruled
    total = tally.agreed + tally.ruled + unruled
    wins = (tally.disputes_won + 1) / (tally.disputes_ruled + 2)
    share = (tally.agreed + tally.correct + unruled * wins) / total
    if not unruled:
        return wilson(share * total, total)
    of_disputes = wins * (1 - wins) * unruled * tally.disputed / (tally.disputes_ruled + 1) / total**2
    size = share * (1 - share) / (share * (1 - share) / total + of_disputes)
    return wilson(share * size, size)
