"""The values that go with a text: names, dates, labels and numbers, checked and bounded."""

import ast
import datetime
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from extractor.base.limits import MAX_FIELD_CHARACTERS, MAX_POSITION
from extractor.errors import InputError
from extractor.sentences import FACTOR, RELATED, WRONG
from extractor.text.company import securities_code
from extractor.text.dates import parse_date, parse_month
from extractor.text.normalise import clean, normalise

LABEL_SPELLINGS = {
    spelling: label
    for label, spellings in {
        FACTOR: ("業績要因文", "業績要因", "要因文", "要因"),
        RELATED: ("業績関連文", "業績関連", "関連文", "関連"),
        WRONG: ("間違い", "間違", "まちがい"),
    }.items()
    for spelling in (label, *spellings)
}
_BLANKS = {
    "",
    "n/a",
    "na",
    "nan",
    "nat",
    "null",
    "none",
    "不明",
    "未定",
    "なし",
    "未設定",
    "0000-00-00",
    *"-―—−ー?",
}
DITTO = {"〃", "同上", "″"}
_MAX_LITERAL_CHARACTERS = 100_000
_EXCEL_ERROR = re.compile(r"#(?:n/a|[a-z/0]+[!?])")
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,10})(?:\.0+)?")


def is_blank(value: str) -> bool:
    """Whether a cell says, in one of the usual ways, that it has no value."""
    if len(value) > 12:
        return value.isspace()
    value = normalise(value).casefold()
    return value in _BLANKS or bool(_EXCEL_ERROR.fullmatch(value))


def as_text(value: object) -> str:
    """A JSON value as a cell would hold it. A list is its items: doccano's label is a list of one."""
    try:
        if type(value) is list:
            return "\n".join(str(item) for item in value if item is not None)
        return "" if value is None else str(value)
    except RecursionError:  # orjson takes more levels than Python can print.
        return "[…]"


def structured(value: object) -> Any:
    """The list or object in a cell, as JSON or as pandas prints it. Any other value stays as it is."""
    if isinstance(value, str) and (cell := value.strip()).startswith(("[", "{")):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(cell)
        if len(cell) <= _MAX_LITERAL_CHARACTERS:
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return ast.literal_eval(cell)
    return value


def short(value: str) -> str:
    """A value as one line of bounded length. Values that differ only past the bound stay different."""
    if not (value.isascii() and value.isprintable()):
        value = clean(value).replace("\n", " ").replace("\t", " ")
    value = value.strip()
    if len(value) <= MAX_FIELD_CHARACTERS:
        return value
    return f"{value[: MAX_FIELD_CHARACTERS - 9]}…{zlib.crc32(value.encode()):08x}"


def all_short(values: list[str]) -> Iterable[str]:
    """`short` of each value. Ids are mostly plain ASCII, which is quick to see for many at once."""
    joined = "".join(values)
    if joined.isascii() and joined.isprintable() and max(map(len, values)) <= MAX_FIELD_CHARACTERS:
        return map(str.strip, values)
    shortened = {value: short(value) for value in set(values)}
    return [shortened[value] for value in values]


def excerpt(text: str) -> str:
    """Enough of a text for its user to find it."""
    line = short(text[:200])
    return line if len(line) <= 60 else f"{line[:60]}…"


@lru_cache(maxsize=50_000)
def read_name(value: str) -> str:
    return "" if is_blank(value) else short(value)


@lru_cache(maxsize=10_000)
def read_code(value: str) -> str:
    return securities_code(value)


@lru_cache(maxsize=20_000)
def read_date(value: str) -> datetime.date | None:
    if is_blank(value):
        return None
    if date := parse_date(clean(value)):
        return date
    raise InputError(
        "“%(value)s” is not a date. Write it like 2024/4/1 or 令和6年4月1日, or leave it empty.",
        value=short(value),
    )


@lru_cache(maxsize=20_000)
def read_month(value: str) -> datetime.date | None:
    """In a column of months, 201004 cannot be a day of 2020."""
    return parse_month(value) or read_date(value)


def left_undated(value: str) -> InputError:
    return InputError(
        "The date “%(value)s” can be read in more than one way, so its text was read with no date. "
        "Write it year first, as in 2024/4/1 or R6.4.1.",
        value=short(value),
    )


def known_label(value: str) -> str | None:
    return LABEL_SPELLINGS.get(normalise(value).casefold().rstrip(".。"))


@lru_cache(maxsize=100)
def read_label(value: str) -> str | None:
    if (label := known_label(value)) or is_blank(value):
        return label
    raise InputError(
        "“%(value)s” is not a label. Use one of factor, related, wrong, 業績要因文, 業績関連文 and 間違い.",
        value=short(value),
    )


def whole_number(value: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(normalise(value))
    return int(match[1].replace(",", "")) if match else None


@lru_cache(maxsize=5_000)
def read_number(value: str) -> int | None:
    """A position or a page."""
    if is_blank(value):
        return None
    number = whole_number(value)
    if number is None or number > MAX_POSITION:
        raise InputError(
            "“%(value)s” is not a position or page. Use a whole number from 0 to %(limit)s.",
            value=short(value),
            limit=MAX_POSITION,
        )
    return number
