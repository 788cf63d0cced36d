"""How many companies each driver helped and hurt: in all, by industry and by quarter."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.models import Project, User
from annotator.services.corpus import attributes
from annotator.services.results import cause_table, search
from annotator.services.results.cause_table import CauseTable
from annotator.services.results.periods import Period
from extractor.sentences import DIRECTIONS, DRIVERS

_IN_THE_TABLE = {
    "driver",
    "direction",
    "company",
    "date_from",
    "date_to",
    "industry",
    "attribute",
    "extraction",
}


class DriverCount(NamedTuple):
    """A company that a driver both helped and hurt counts on both sides."""

    driver: str
    up: int
    down: int


@dataclass(frozen=True)
class Counts:
    companies: int  # With any cause: what the others are out of.
    drivers: list[DriverCount]  # In the order of DRIVERS.

    def of(self, driver: str) -> DriverCount:
        return self.drivers[DRIVERS.index(driver)]

    def ranked(self) -> list[DriverCount]:
        """Those that occur, commonest first."""
        return sorted(
            (each for each in self.drivers if each.up or each.down), key=lambda each: -each.up - each.down
        )


def matching(project: Project, viewer: User, scope: search.Scope) -> CauseTable:
    """The causes of the sentences that a search finds. `driver` and `direction` pick among a sentence's causes."""
    table = cause_table.visible_to(project, viewer, search.extraction_of(project, scope))
    companies = attributes.companies_with(project, scope)
    if "company" in scope:
        table = table.where(companies=[scope["company"]])
    return table.where(
        driver=scope.get("driver"),
        direction=scope.get("direction"),
        companies=None if companies is None else companies.values_list("id", flat=True),
        sentences=search.Results(project, viewer, scope).ids() if scope.keys() - _IN_THE_TABLE else None,
        first_day=_day(scope.get("date_from")),
        last_day=_day(scope.get("date_to")),
    )


def _day(written: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(written) if written else None


def _presence(
    table: CauseTable, groups: np.ndarray | int = 0, count: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the table's companies, and which causes each has in each group of its rows.

    The second is booleans of shape (count, companies, drivers, directions).
    """
    companies = table["company"].astype(np.intp)
    is_listed = np.bincount(companies, minlength=1) > 0
    is_listed[0] = True  # The causes of no company, which are dropped below.
    places = is_listed.cumsum() - 1
    present = np.zeros((count, places[-1] + 1, len(DRIVERS), len(DIRECTIONS)), bool)
    present[groups, places[companies], table["driver"], table["direction"]] = True
    return np.flatnonzero(is_listed)[1:], present[:, 1:]


def _counts(present: np.ndarray) -> Counts:
    totals = present.sum(axis=0).tolist()
    return Counts(
        int(present.any(axis=(1, 2)).sum()),
        [DriverCount(driver, *pair) for driver, pair in zip(DRIVERS, totals, strict=True)],
    )


def count(table: CauseTable) -> Counts:
    return _counts(_presence(table)[1][0])


def count_sentences(table: CauseTable) -> Counts:
    """For text that names no company: each sentence stands in for one."""
    _, numbers = np.unique(table["sentence"], return_inverse=True)
    present = np.zeros((numbers.max(initial=-1) + 1, len(DRIVERS), len(DIRECTIONS)), bool)
    present[numbers, table["driver"], table["direction"]] = True
    return _counts(present)


def by_industry(project: Project, table: CauseTable) -> dict[str, Counts]:
    """The largest first. Companies with no industry are left out."""
    ids, (present,) = _presence(table)
    members = attributes.companies_by_industry(project)
    found = {industry: _counts(present[np.isin(ids, own)]) for industry, own in members.items()}
    ordered = sorted(found.items(), key=lambda item: (-item[1].companies, item[0]))
    return {industry: counts for industry, counts in ordered if counts.companies}


def quarters_in(table: CauseTable) -> list[Period]:
    """Oldest first."""
    days = np.flatnonzero(np.bincount(table["day"])[1:]) + 1
    return sorted({Period.quarter_of(datetime.date.fromordinal(day)) for day in days.tolist()})


def by_quarter(table: CauseTable, quarters: list[Period]) -> dict[Period, Counts]:
    group_of_day = np.full(
        table["day"].max(initial=0) + 1, len(quarters), np.int16
    )  # The last is for the rest.
    for group, quarter in enumerate(quarters):
        group_of_day[quarter.first_day.toordinal() : quarter.last_day.toordinal() + 1] = group
    _, present = _presence(table, group_of_day[table["day"]], len(quarters) + 1)
    return {quarter: _counts(present[group]) for group, quarter in enumerate(quarters)}


def within(table: CauseTable, period: Period | None) -> CauseTable:
    return table.where(first_day=period.first_day, last_day=period.last_day) if period else table
