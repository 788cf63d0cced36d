"""The columns that describe a row's company: its industry, its branch, its customer number."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from extractor.readers import columns, fields
from extractor.text.attributes import COLUMN_PREFIX, INDUSTRY, MAX_NAME, NUMBER, is_rounded, number_key
from extractor.text.normalise import normalise

MAX_ATTRIBUTES = 50

_INDUSTRY = re.compile("industry|sector|(?:東証)?(?:33)?業種(?:名称?|区分|分類)?|提出者業種|業界|産業分類")
_NUMBER = re.compile(
    "(?:顧客|取引先|得意先|お客様|お客さま|債務者|cif)(?:番号|コード|cd|id|no|№)|cif"
    "|(?:customer|client)(?:id|no|number|code)"
)
_WELL_KNOWN = re.compile(
    "(?:担当|取引|営業)?(?:支店|部店|店舗?)名?|(?:営業|当行)?担当者?名?|(?:信用|内部|行内|債務者)?格付け?"
    "|branch(?:name)?|(?:credit)?rating|officer|市場・商品区分|規模区分|上場区分"
)


class AttributeColumns(NamedTuple):
    """Which columns are kept, and under which names."""

    names: dict[int, str]
    dropped: tuple[str, ...] = ()

    def of(self, cells: Sequence[str]) -> dict[str, str]:
        return {name: value for index, name in self.names.items() if (value := _value(name, cells[index]))}


def _has_header(pattern: re.Pattern[str], header: str) -> bool:
    lower = header.removeprefix(COLUMN_PREFIX).rpartition(" / ")[2]
    return bool(pattern.fullmatch(columns.undecorated(lower)))


def propose(headers: Sequence[str], taken: Collection[int]) -> tuple[int | None, list[int]]:
    """The column of customer numbers, and the others to keep: the well-known ones, and those of our exports."""
    free = [index for index in range(len(headers)) if index not in taken]
    number = next((index for index in free if _has_header(_NUMBER, headers[index])), None)
    return number, [
        index
        for index in free
        if index != number
        and (
            headers[index].startswith(COLUMN_PREFIX)
            or _has_header(_INDUSTRY, headers[index])
            or _has_header(_WELL_KNOWN, headers[index])
        )
    ]


def choose(
    headers: Sequence[str], taken: Collection[int], number: int | None, kept: Iterable[int]
) -> AttributeColumns:
    """Where two columns would have one name, the first has it, and the other goes by its header and place."""
    names = {} if number is None or number in taken else {number: NUMBER}
    for index in sorted(set(kept) - {*taken, number})[:MAX_ATTRIBUTES]:
        header = headers[index].removeprefix(COLUMN_PREFIX)
        possible = (
            attribute_name(header),
            _as_name(header),
            f"{_as_name(header)[:90]} ({index + 1})".strip(),
        )
        names[index] = next(name for name in possible if name and name not in names.values())
    unread = (header for index, header in enumerate(headers) if index not in taken and index not in names)
    return AttributeColumns(
        names, tuple(each for each in unread if each and each not in columns.GOLD_SET_EXTRAS)
    )


@lru_cache(maxsize=1000)
def attribute_name(header: str) -> str:
    return INDUSTRY if _has_header(_INDUSTRY, header) else _as_name(header)


def _as_name(header: str) -> str:
    """A condition is written "name:value", so a name has no such colon."""
    return normalise(fields.short(header)).replace(":", "：")[:MAX_NAME].strip()


@lru_cache(maxsize=100_000)
def _value(name: str, cell: str) -> str:
    value = fields.read_name(cell)
    # A rounded number stays for now, to be reported.
    return "" if name == NUMBER and not (number_key(value) or is_rounded(value)) else value


def from_object(values: Mapping[str, object]) -> dict[str, str]:
    """A JSON object of attributes."""
    named = (
        (attribute_name(key), fields.as_text(value)) for key, value in list(values.items())[:MAX_ATTRIBUTES]
    )
    return {name: value for name, cell in named if name and (value := _value(name, cell))}
