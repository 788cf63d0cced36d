"""The sizes of the dashboard's bars, columns and shades, which the templates draw."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.services.results.drivers import Counts, DriverCount
from annotator.services.results.periods import Period

SHADES = 4
SMALL_GROUP = 3  # A share of fewer companies than this says little, so it is drawn as if out of this many.


class Bar(NamedTuple):
    totals: DriverCount
    up: str  # Per cent of the room on its side. As text, which no locale rewrites.
    down: str


class Column(NamedTuple):
    quarter: Period
    companies: int
    bar: Bar
    is_chosen: bool
    follows_gap: bool  # The quarter before it is left out, having no cause.


class Trend(NamedTuple):
    driver: str
    columns: list[Column]


class Cell(NamedTuple):
    totals: DriverCount
    side: str  # "up", "down", "even", or blank where it is empty.
    shade: int


class HeatRow(NamedTuple):
    industry: str
    companies: int
    cells: list[Cell]


def _bar(count: DriverCount, full: float) -> Bar:
    return Bar(count, *(f"{100 * side / full:.1f}" if side else "0" for side in (count.up, count.down)))


def bars(counts: Sequence[DriverCount]) -> list[Bar]:
    longest = max((max(count.up, count.down) for count in counts), default=0)
    return [_bar(count, longest) for count in counts]


def trends(by_quarter: Mapping[Period, Counts], drivers: Sequence[str], chosen: Period | None) -> list[Trend]:
    """On one scale, of shares of each quarter's companies: some quarters have far more documents than others."""
    sizes = {quarter: max(counts.companies, SMALL_GROUP) for quarter, counts in by_quarter.items()}
    shares = (
        max(counts.of(driver).up, counts.of(driver).down) / sizes[quarter]
        for quarter, counts in by_quarter.items()
        for driver in drivers
    )
    tallest = max(shares, default=0)
    numbers = {quarter.number for quarter in by_quarter}

    def column(quarter: Period, driver: str) -> Column:
        counts = by_quarter[quarter]
        is_chosen = chosen in (quarter, Period(quarter.year))
        follows_gap = quarter.number > min(numbers) and quarter.number - 1 not in numbers
        bar = _bar(counts.of(driver), tallest * sizes[quarter])
        return Column(quarter, counts.companies, bar, is_chosen, follows_gap)

    return [
        Trend(driver, [column(quarter, driver) for quarter in by_quarter]) for driver in drivers if by_quarter
    ]


def heat_map(by_industry: Mapping[str, Counts], drivers: Sequence[str]) -> list[HeatRow]:
    return [
        HeatRow(
            industry, counts.companies, [_cell(counts.of(driver), counts.companies) for driver in drivers]
        )
        for industry, counts in by_industry.items()
    ]


def _cell(count: DriverCount, companies: int) -> Cell:
    """Shaded by the larger side's lead, as a share of the industry."""
    if count.up == count.down:
        return Cell(count, "even" if count.up else "", 0)
    share = abs(count.up - count.down) / max(companies, SMALL_GROUP)
    return Cell(count, "up" if count.up > count.down else "down", math.ceil(SHADES * share))
