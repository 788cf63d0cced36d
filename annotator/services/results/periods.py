"""Calendar years and quarters. A document belongs to the period of its date."""

import calendar
import datetime
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

PATTERN = r"^[1-9][0-9]{0,3}(Q[1-4])?$"


class Period(NamedTuple):
    year: int
    quarter: int = 0  # 0 for the whole year.

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "2024" or "2024Q2"."""
        return cls(*map(int, text.split("Q")))

    @classmethod
    def quarter_of(cls, day: datetime.date) -> Self:
        return cls(day.year, (day.month + 2) // 3)

    @property
    def number(self) -> int:
        """Of its last quarter, counting from the year 0."""
        return 4 * self.year + (self.quarter or 4) - 1

    @property
    def first_day(self) -> datetime.date:
        return datetime.date(self.year, 3 * (self.quarter or 1) - 2, 1)

    @property
    def last_day(self) -> datetime.date:
        month = 3 * (self.quarter or 4)
        return datetime.date(self.year, month, calendar.monthrange(self.year, month)[1])

    @property
    def key(self) -> str:
        return f"{self.year}Q{self.quarter}" if self.quarter else str(self.year)

    @property
    def months(self) -> str:
        """Not "Q2", which a reader would take for the company's own second quarter."""
        return [_("Jan–Mar"), _("Apr–Jun"), _("Jul–Sep"), _("Oct–Dec")][self.quarter - 1]

    @property
    def title(self) -> str:
        if self.quarter:
            return _("%(months)s %(year)s") % {"months": self.months, "year": self.year}
        return _("All of %(year)s") % {"year": self.year}

    def as_conditions(self) -> dict[str, str]:
        return {"date_from": self.first_day.isoformat(), "date_to": self.last_day.isoformat()}


def with_years(periods: list[Period]) -> list[Period]:
    """For a menu: newest first, and each year ahead of its quarters."""
    years = {Period(period.year) for period in periods}
    return sorted({*years, *periods}, key=lambda period: (period.year, period.quarter or 5), reverse=True)
