"""Dates as Japanese offices write them."""

import datetime
import re
from contextlib import suppress

from extractor.errors import InputError
from extractor.text.normalise import normalise

YEARS = range(1900, 2200)
_ERAS = {"令": 2018, "R": 2018, "平": 1988, "H": 1988, "昭": 1925, "S": 1925}
_JAPAN = datetime.timezone(datetime.timedelta(hours=9))
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]

_AFTER = r"\.?\s?(?:[(（].{1,4}[)）]|.曜日?)?(?:[\sT,]*(?:午[前後]|[AP]M)?\s?\d{1,2}[:時].*)?"
_YEAR_FIRST = re.compile(
    r"(?:(?P<era>令和?|平成?|昭和?|[RHS])[.\s]?(?P<era_year>\d{1,2}|元)|(?:西暦)?(?P<year>\d{4}))\s?[年/.\-]\s?"
    rf"(?P<month>\d{{1,2}})\s?(?:[月/.\-]\s?(?P<day>\d{{1,2}})\s?日?|月?){_AFTER}"
)
_COMPACT = re.compile(
    r"(?:(?P<era>[RHS])(?P<era_year>\d\d)|(?P<year>\d{4}))(?P<month>\d\d)(?P<day>\d\d)(?:\d{6})?"
)
_YEAR_LAST = re.compile(rf"(\d{{1,2}})[/.\-](\d{{1,2}})[/.\-](\d{{4}}){_AFTER}")
_SHORT_YEAR = re.compile(rf"\d{{1,2}}[/.\-年]\d{{1,2}}[/.\-月]\d{{1,2}}日?{_AFTER}")
_NAMED_MONTH = re.compile(
    rf"(?:(\d{{1,2}})[\s\-])?([A-Z]{{3}})[A-Z.]*[\s\-](?:(\d{{1,2}}),?\s)?(\d{{4}}){_AFTER}"
)
_ZONED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*(?:Z|[+\-]\d\d:?\d\d)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MONTH = r"(?:0[1-9]|1[0-2])"
_YEAR_AND_MONTH = re.compile(rf"((?:19|20)\d\d)({_MONTH})")
# 060401 is of 令和6年 or of 2006. A spreadsheet drops its zero, and a bank's system puts the era's number first.
_SHORT_COMPACT = re.compile(rf"(?:[345]?\d\d|[5-9]){_MONTH}(?:0[1-9]|[12]\d|3[01])")
_NO_YEAR = re.compile(rf"\d{{1,2}}(?:[/\-]\d{{1,2}}|月\s?(?:\d{{1,2}}日?|[上中下初]旬|末日?)?){_AFTER}")


def parse_date(text: str) -> datetime.date | None:
    """The date that a text is, or None if it is not one. A month without a day gives its first day.

    Raises InputError where the text could be two different dates.
    """
    if len(text) > 60:
        return None
    text = normalise(text).upper().replace("−", "-")
    if text.removesuffix(".0").isdecimal():  # A whole number that has been through a table of floats.
        text = text.removesuffix(".0")
    if _SHORT_COMPACT.fullmatch(text):
        raise _ambiguous(text)
    with suppress(ValueError, OverflowError):
        if _ZONED.fullmatch(text):
            return datetime.datetime.fromisoformat(text).astimezone(_JAPAN).date()
        if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return _plausible(_year(match), int(match["month"]), int(match["day"] or 1))
        if match := _NAMED_MONTH.fullmatch(text):
            return _plausible(int(match[4]), _MONTHS.index(match[2]) + 1, int(match[1] or match[3] or 1))
        if _NUMBER.fullmatch(text):
            return parse_month(text) or _from_serial_number(float(text))
    return _unless_ambiguous(text)


def parse_month(text: str) -> datetime.date | None:
    """The first day of a month that is written like 202404."""
    match = _YEAR_AND_MONTH.fullmatch(normalise(text).removesuffix(".0"))
    return datetime.date(int(match[1]), int(match[2]), 1) if match else None


def is_ambiguous(text: str) -> bool:
    """Whether a text could be several dates, as 24/4/1 could, or 4月1日 with no year."""
    try:
        return parse_date(text) is None and len(text) <= 60 and bool(_NO_YEAR.fullmatch(normalise(text)))
    except InputError:
        return True


def _year(match: re.Match[str]) -> int:
    if not match["era"]:
        return int(match["year"])
    return _ERAS[match["era"][0]] + int(match["era_year"].replace("元", "1"))


def _plausible(year: int, month: int, day: int) -> datetime.date | None:
    return datetime.date(year, month, day) if year in YEARS else None


def _from_serial_number(number: float) -> datetime.date | None:
    """Excel counts days, and programs count seconds or milliseconds. For our years the ranges do not meet."""
    if 25_000 <= number < 75_000:
        return _EXCEL_DAY_ZERO + datetime.timedelta(days=int(number))
    for per_second in (1, 1000):
        if 5e8 <= number / per_second < 4e9:
            return datetime.datetime.fromtimestamp(number / per_second, _JAPAN).date()
    return None


def _unless_ambiguous(text: str) -> datetime.date | None:
    if match := _YEAR_LAST.fullmatch(text):
        month, day = sorted((int(match[1]), int(match[2])))
        if day > 12 or day == month:
            with suppress(ValueError):
                return _plausible(int(match[3]), month, day)
            return None
    elif not _SHORT_YEAR.fullmatch(text):
        return None
    raise _ambiguous(text)


def _ambiguous(text: str) -> InputError:
    return InputError(
        "The date “%(value)s” can be read in more than one way. "
        "Write it year first, as in 2024/4/1 or R6.4.1.",
        value=text,
    )
