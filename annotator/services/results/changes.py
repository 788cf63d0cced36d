"""One company's causes over time: a grid of driver by quarter, and what changed between two periods."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy

from annotator.models import Company, User
from annotator.services.results import drivers, quotations, search
from annotator.services.results.cause_table import CauseTable
from annotator.services.results.periods import Period
from annotator.services.results.quotations import Quotation
from extractor.sentences import DIRECTIONS, DOUBTFUL_BELOW, DOWN, DRIVERS, UP

Pair = tuple[str, str]
"""A driver and a direction."""

_OPPOSITE = {UP: DOWN, DOWN: UP}


class ChangeKind(TextChoices):
    """The most newsworthy first."""

    REVERSED = "reversed", pgettext_lazy("change", "Reversed")
    NEW = "new", pgettext_lazy("change", "New")
    CONTINUING = "continuing", pgettext_lazy("change", "Continuing")
    GONE = "gone", pgettext_lazy("change", "Gone")


class Change(TypedDict):
    change: ChangeKind
    driver: str
    earlier: Quotation | None
    later: Quotation | None


class Mentions(NamedTuple):
    sentences: int
    is_doubtful: bool  # All of them are.


class GridCell(NamedTuple):
    quarter: Period
    up: Mentions | None
    down: Mentions | None


class GridRow(NamedTuple):
    driver: str
    cells: list[GridCell]


@dataclass(frozen=True)
class History:
    table: CauseTable
    quarters: list[Period]  # In which it has documents, oldest first.

    def periods_to_compare(
        self, earlier: Period | None, later: Period | None
    ) -> tuple[Period | None, Period | None]:
        """Those given, in order of time. Or else the last quarter that has a cause, and a year before that.

        An earlier period that overlaps the later is replaced: a document compared with itself would seem to continue.
        """
        later = later or max(drivers.quarters_in(self.table), default=None)
        if later is None:
            return None, None
        if earlier and earlier.last_day < later.first_day:
            return earlier, later
        if earlier and earlier.first_day > later.last_day:
            return later, earlier
        return self._a_year_before(later), later

    def _a_year_before(self, later: Period) -> Period | None:
        """Or the nearest to that. One with causes is preferred, or everything would seem new."""
        for quarters in (drivers.quarters_in(self.table), self.quarters):
            periods = quarters if later.quarter else [Period(quarter.year) for quarter in quarters]
            if before := [period for period in periods if period.last_day < later.first_day]:
                return min(before, key=lambda period: abs(period.number - (later.number - 4)))
        return None

    def mentions(self, period: Period | None) -> dict[Pair, Mentions]:
        """The most mentioned first, after which come the doubtful."""
        table, found = drivers.within(self.table, period), {}
        for driver, direction in sorted(set(table.rows[["driver", "direction"]].tolist())):
            own = table.where(driver=DRIVERS[driver], direction=DIRECTIONS[direction])
            is_doubtful = bool(own["confidence"].max() < DOUBTFUL_BELOW)
            found[DRIVERS[driver], DIRECTIONS[direction]] = Mentions(len(own.sentence_ids()), is_doubtful)
        return dict(sorted(found.items(), key=lambda item: (item[1].is_doubtful, -item[1].sentences)))

    def grid(self, quarters: list[Period]) -> list[GridRow]:
        """A row for each driver that these quarters mention, the commonest first."""
        mentioned = {quarter: self.mentions(quarter) for quarter in quarters}
        totals = Counter[str]()
        for pairs in mentioned.values():
            for (driver, _), mentions in pairs.items():
                totals[driver] += mentions.sentences
        return [
            GridRow(
                driver,
                [
                    GridCell(quarter, *(pairs.get((driver, direction)) for direction in DIRECTIONS))
                    for quarter, pairs in mentioned.items()
                ],
            )
            for driver, _ in totals.most_common()
        ]

    def quoted(self, period: Period | None) -> dict[Pair, Quotation]:
        """The best quotation of each, in the order of `mentions`."""
        best = quotations.best_of_each(drivers.within(self.table, period), "driver", "direction")
        found = {
            (each["cause"]["driver"], each["cause"]["direction"]): each for each in quotations.quote(best)
        }
        return {pair: found[pair] for pair in self.mentions(period) if pair in found}

    def changes(self, earlier: Period | None, later: Period | None) -> list[Change]:
        if not (earlier and later):
            return []
        before, after = self.quoted(earlier), self.quoted(later)
        return [
            Change(
                change=kind, driver=driver, earlier=before.get((driver, was)), later=after.get((driver, now))
            )
            for kind, driver, was, now in compare(before, after)
        ]


def history_of(company: Company, viewer: User) -> History:
    dates = search.documents(company.project).filter(company=company)
    quarters = {Period.quarter_of(day) for day in dates.values_list("date", flat=True).distinct() if day}
    return History(drivers.matching(company.project, viewer, {"company": company.pk}), sorted(quarters))


def compare(before: Collection[Pair], after: Collection[Pair]) -> list[tuple[ChangeKind, str, str, str]]:
    """Each change, with its driver and its direction before and after, which is blank where it had none."""
    found, turned = [], set()
    for driver, direction in after:
        opposite = (driver, _OPPOSITE[direction])
        if (driver, direction) in before:
            found.append((ChangeKind.CONTINUING, driver, direction, direction))
        elif opposite in before and opposite not in after:
            found.append((ChangeKind.REVERSED, driver, opposite[1], direction))
            turned.add(opposite)
        else:
            found.append((ChangeKind.NEW, driver, "", direction))
    found += [(ChangeKind.GONE, *pair, "") for pair in before if pair not in after and pair not in turned]
    return sorted(found, key=lambda change: ChangeKind.values.index(change[0]))
