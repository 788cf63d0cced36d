"""The columns that describe a row's company: its industry, its branch, its customer number."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extractor.readers import columns, fields
from extractor.text import attributes
from extractor.text.attributes import COLUMN_PREFIX, INDUSTRY, MAX_NAME, NUMBER, is_rounded, number_key
from extractor.text.normalise import normalise

MAX_ATTRIBUTES = 50

# Each of a bank's systems has its own header for these, and a later file must replace an earlier one's value.
_SPELLINGS = {
    NUMBER: """
        (?: 顧客|取引先|得意先|お客様|お客さま|債務者|cif|コキャク|トリヒキサキ )
        (?: 番号|コード|cd|id|no|バンゴウ )
      | cif | (?: customer|client ) (?: id|no|number|code )""",
    INDUSTRY: """
        (?: 東証 )? (?: 33 )? 業種 (?: 名称?|区分|[大中]?分類名? )? | 提出者業種 | 業界 | 産業分類
      | ギョウシュ (?: メイ )? | industry | sector""",
    attributes.BRANCH: """
        (?: 担当|取引|取扱|扱|勘定|営業 )? (?: 支店|部店|店舗? ) (?: 名称? )?
      | シテン (?: メイ )? | branch (?: name )?""",
    attributes.OFFICER: "(?: 営業|渉外|融資|当行 )? 担当者?名? | タントウ (?: シャ )? | officer",
    attributes.RATING: "(?: 信用|内部|行内|債務者 )? 格付け? | カクヅケ | (?: credit )? rating",
}
_PATTERNS = {name: re.compile(pattern, re.VERBOSE) for name, pattern in _SPELLINGS.items()}
_OF_PUBLISHED_LISTS = ("市場・商品区分", "規模区分", "上場区分")


class AttributeColumns(NamedTuple):
    """Which columns are kept, and under which names."""

    names: dict[int, str]
    dropped: tuple[str, ...] = ()

    def of(self, cells: Sequence[str]) -> dict[str, str]:
        return {name: value for index, name in self.names.items() if (value := _value(name, cells[index]))}


@lru_cache(maxsize=1000)
def usual_name(header: str) -> str:
    """The attribute that a well-known header stands for, or ""."""
    plain = columns.undecorated(header.removeprefix(COLUMN_PREFIX).rpartition(" / ")[2])
    if plain in _OF_PUBLISHED_LISTS:
        return plain
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(plain)), "")


def propose(headers: Sequence[str], taken: Collection[int]) -> tuple[int | None, list[int]]:
    """The column of customer numbers, and the others to keep: the well-known ones, and those of our exports."""
    free = {index: header for index, header in enumerate(headers) if index not in taken}
    numbers = [index for index, header in free.items() if usual_name(header) == NUMBER]
    number = min(numbers, key=lambda index: _as_name(free[index]) != NUMBER, default=None)
    kept = [
        index
        for index, header in free.items()
        if index != number and (header.startswith(COLUMN_PREFIX) or usual_name(header) not in ("", NUMBER))
    ]
    return number, kept


def choose(
    headers: Sequence[str], taken: Collection[int], number: int | None, kept: Iterable[int]
) -> AttributeColumns:
    names = {} if number is None or number in taken else {number: NUMBER}
    indexes = sorted(set(kept) - {*taken, number})[:MAX_ATTRIBUTES]
    names |= _name_each({index: headers[index] for index in indexes}, used=names.values())
    unread = (header for index, header in enumerate(headers) if index not in taken and index not in names)
    dropped = tuple(header for header in unread if header and header not in columns.GOLD_SET_EXTRAS)
    return AttributeColumns(names, dropped)


def _name_each(headers: Mapping[int, str], used: Iterable[str] = ()) -> dict[int, str]:
    """Where two columns would have one name, the likelier has it, and the other goes by its own header."""
    names, unavailable = {}, {"", *used}
    for index in sorted(headers, key=lambda index: _precedence(headers[index])):
        own = _as_name(headers[index])
        possible = (attribute_name(headers[index]), own, f"{own[:90]} ({index + 1})".strip())
        names[index] = next(name for name in possible if name not in unavailable)
        unavailable.add(names[index])
    return dict(sorted(names.items()))


def _precedence(header: str) -> int:
    """Our exports' names come first. Beside 業種名 or 支店名, the plain header is over a code."""
    name = _as_name(header)
    if name == INDUSTRY or header == COLUMN_PREFIX + attribute_name(header):
        return 0
    if name.endswith(("名", "名称")):
        return 1
    return 2 if name == attribute_name(header) else 3


@lru_cache(maxsize=1000)
def attribute_name(header: str) -> str:
    """A column holds customer numbers only if it is chosen as such, and our exports' names stay as they are."""
    usual = usual_name(header)
    is_renamed = usual == INDUSTRY or (usual not in ("", NUMBER) and not header.startswith(COLUMN_PREFIX))
    return usual if is_renamed else _as_name(header)


def _as_name(header: str) -> str:
    """A condition is written "name:value", so a name has no such colon."""
    return normalise(fields.short(header.removeprefix(COLUMN_PREFIX))).replace(":", "：")[:MAX_NAME].strip()


@lru_cache(maxsize=100_000)
def _value(name: str, cell: str) -> str:
    value = fields.read_name(cell)
    # A rounded number stays for now, to be reported.
    return "" if name == NUMBER and not (number_key(value) or is_rounded(value)) else value


def from_object(values: Mapping[str, object]) -> dict[str, str]:
    """A JSON object of attributes."""
    cells = [fields.as_text(value) for value in islice(values.values(), MAX_ATTRIBUTES)]
    return _of_keys(tuple(islice(values, MAX_ATTRIBUTES))).of(cells)


@lru_cache(maxsize=1000)
def _of_keys(keys: tuple[str, ...]) -> AttributeColumns:
    named = {index: COLUMN_PREFIX + key for index, key in enumerate(keys) if _as_name(key)}
    return AttributeColumns(_name_each(named))


def from_captions(captions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The well-known ones among a note's captions, each a name and a value."""
    named = ((usual_name(name), cell) for name, cell in captions)
    return {name: value for name, cell in named if name and (value := _value(name, cell))}
