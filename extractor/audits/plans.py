"""What an audit is drawn from, what is drawn, and what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

import numpy as np

from extractor.audits.intervals import Interval
from extractor.errors import InputError

Measure = Literal["precision", "recall", "f1"]
MEASURES: tuple[Measure, ...] = ("precision", "recall", "f1")

Intervals = list[dict[Measure, Interval]]
"""Each method's measures. Two methods are followed by their difference."""


@dataclass
class Scored:
    """One method's frozen extraction, as arrays of one length. Two methods have the same ascending ids."""

    ids: np.ndarray
    p_factor: np.ndarray
    passed: np.ndarray
    """Whether the filters kept the sentence."""
    extracted: np.ndarray


@dataclass
class Item:
    """A sentence to review. Its tuples have a value for each method."""

    id: int
    group: int
    """Its stratum or its company; 0 in a precision sample."""
    extracted: tuple[bool, ...]
    counts_for: tuple[bool, ...]
    """Whether it is in the method's sample. Drawn for the other method alone, it would bias this one."""


class Stratum(TypedDict):
    extracted: list[bool]
    """By each method."""
    filtered: bool
    low: float
    high: float
    """With `low`, the range of its scores."""
    population: int
    size: int
    """How many of its sentences are drawn."""


class Design(TypedDict):
    """How an audit was drawn, as JSON."""

    population: int
    extracted: list[int]
    """How many sentences each method extracted."""
    seed: int
    sizes: NotRequired[list[int]]
    """Of each method's precision sample."""
    strata: NotRequired[list[Stratum]]
    companies: NotRequired[list[int]]
    company_count: NotRequired[int]
    """How many there were to draw from."""
    without_company: NotRequired[int]
    """The sentences that a company audit can never draw."""


@dataclass
class Plan:
    kind: str
    items: list[Item]
    """In the order of review. Any first part of them is a valid smaller sample."""
    design: Design


@dataclass
class Sample:
    """The items that have a verdict. `extracted` and `counts_for` have shape (methods, items)."""

    group: np.ndarray
    extracted: np.ndarray
    counts_for: np.ndarray
    in_domain: np.ndarray
    """Whether the item is in the domain reported on. The others still say how large the domain is."""


def extraction_flags(methods: Sequence[Scored]) -> np.ndarray:
    """Who extracted what, with shape (methods, sentences)."""
    if len(methods) not in (1, 2):
        raise ValueError("An audit serves one or two methods.")
    if not np.array_equal(methods[0].ids, methods[-1].ids):
        raise InputError("The two extractions cover different sentences. Run both on the same imports.")
    return np.array([method.extracted for method in methods], dtype=bool)


def check_drawable(count: int) -> None:
    if count < 1:
        raise InputError("There are no sentences to draw, so there is nothing to audit.")
