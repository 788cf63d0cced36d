"""The attributes of a company that have a meaning of their own, and their place in an export."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from extractor.text.normalise import normalise

INDUSTRY, NUMBER = "industry", "顧客番号"
BRANCH, OFFICER, RATING = "支店", "担当者", "格付"
"""Any other attribute is named by the header of the column that gave it."""
KEY = "attributes"
COLUMN_PREFIX = f"{KEY}."
MAX_NAME = 100

_DIGITS = re.compile(r"(\d{1,3}(?:[, ]\d{3})+|\d+)(?:\.0+)?")
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d{1,3})")


def number_key(number: str) -> str:
    """One key for all the spellings of a customer number, or "" for none. Spreadsheets drop leading zeros."""
    key = normalise(number).casefold()
    if digits := _DIGITS.fullmatch(key):
        return re.sub("[, ]", "", digits[1]).lstrip("0")
    if exponent := _EXPONENT.fullmatch(key):
        return "" if is_rounded(number) else exponent[1] + (exponent[2] or "")[: int(exponent[3])]
    return key.replace(" ", "")


def is_rounded(number: str) -> bool:
    """Whether a spreadsheet has dropped a number's last digits, as in 1.23457E+12."""
    exponent = _EXPONENT.fullmatch(number.casefold()) if "+" in number else None
    return bool(exponent and len(exponent[2] or "") < int(exponent[3]))


def as_keys(values: Mapping[str, str]) -> dict[str, Any]:
    """What a JSON row says of its company. Each key appears only where there is something to say."""
    others = {name: value for name, value in values.items() if name != INDUSTRY}
    return {key: value for key, value in ((INDUSTRY, values.get(INDUSTRY)), (KEY, others)) if value}


def names_in(row: Mapping[str, Any]) -> list[str]:
    """Of the attributes in a JSON row."""
    return [INDUSTRY, *row.get(KEY, ())] if INDUSTRY in row else list(row.get(KEY, ()))


def column_name(name: str) -> str:
    """With the prefix, an attribute cannot be mistaken for one of the row's own fields."""
    return name if name == INDUSTRY else COLUMN_PREFIX + name


def table_columns(names: Iterable[str]) -> list[str]:
    return [column_name(name) for name in sorted(set(names), key=lambda name: (name != INDUSTRY, name))]


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON row as a table's, with a column for each attribute."""
    own = {key: value for key, value in row.items() if key != KEY}
    nested = row[KEY] if isinstance(row.get(KEY), dict) else {}
    return own | {column_name(name): value for name, value in nested.items()}
