"""Each person's vote on a gold row, under a pseudonym."""

import random
from collections.abc import Hashable, Iterable
from typing import TypedDict, TypeVar

Person = TypeVar("Person", bound=Hashable)


class Vote(TypedDict):
    annotator: str | None
    """None for a label that came from a file."""
    label: str
    guideline_version: int | None


class RowVotes(TypedDict):
    individual_votes: list[Vote]
    ruling: str | None
    """A reviewer's decision, which is no vote."""


def draw_pseudonyms(people: Iterable[Person]) -> dict[Person, str]:
    """A1, A2 and so on, in an order that has no seed, so that nobody can draw it again."""
    shuffled = list(set(people))
    random.SystemRandom().shuffle(shuffled)
    width = len(str(len(shuffled)))
    return {person: f"A{number:0{width}}" for number, person in enumerate(shuffled, 1)}


def sorted_votes(votes: Iterable[Vote]) -> list[Vote]:
    """By annotator. The order in which they were given would tell who came first."""
    return sorted(votes, key=lambda vote: (vote["annotator"] is None, vote["annotator"] or "", vote["label"]))
