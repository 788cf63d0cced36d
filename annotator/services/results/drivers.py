"""How many companies each driver helped and hurt: in all, by industry and by quarter."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.models import CompanyAttribute, Project, User
from annotator.services.corpus import attributes
from annotator.services.results import cause_table, periods, search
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


def _presence(table: CauseTable) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the table's companies, and which causes each has: booleans (companies, drivers, directions)."""
    has_causes = np.bincount(table["company"], minlength=1) > 0
    places = has_causes.cumsum(dtype=np.int32) - 1
    present = np.zeros((has_causes.sum(), len(DRIVERS), len(DIRECTIONS)), bool)
    present[places[table["company"]], table["driver"], table["direction"]] = True
    ids = np.flatnonzero(has_causes)
    return ids[ids > 0], present[ids > 0]


def _counts(present: np.ndarray) -> Counts:
    totals = present.sum(axis=0).tolist()
    return Counts(
        len(present), [DriverCount(driver, *pair) for driver, pair in zip(DRIVERS, totals, strict=True)]
    )


def count(table: CauseTable) -> Counts:
    return _counts(_presence(table)[1])


def by_industry(project: Project, table: CauseTable) -> dict[str, Counts]:
    """The largest first. Companies with no industry are left out."""
    ids, present = _presence(table)
    known = CompanyAttribute.objects.filter(project=project, name=attributes.INDUSTRY)
    members: dict[str, list[int]] = {}
    spellings: dict[str, str] = {}
    for company, folded, value in known.values_list("company", "folded", "value"):
        members.setdefault(folded, []).append(company)
        spellings[folded] = min(value, spellings.get(folded, value))
    found = {spellings[folded]: _counts(present[np.isin(ids, own)]) for folded, own in members.items()}
    ordered = sorted(found.items(), key=lambda item: (-item[1].companies, item[0]))
    return {industry: counts for industry, counts in ordered if counts.companies}


def quarters_in(table: CauseTable) -> list[Period]:
    """Oldest first."""
    days = np.flatnonzero(np.bincount(table["day"])[1:]) + 1
    return sorted({Period.quarter_of(datetime.date.fromordinal(day)) for day in days.tolist()})


def by_quarter(table: CauseTable, quarters: list[Period]) -> dict[Period, Counts]:
    numbers = periods.quarter_numbers(table["day"])
    return {quarter: count(table.select(numbers == quarter.number)) for quarter in quarters}


def within(table: CauseTable, period: Period | None) -> CauseTable:
    return table.where(first_day=period.first_day, last_day=period.last_day) if period else table
