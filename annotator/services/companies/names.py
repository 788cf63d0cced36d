"""The keys by which a name, a code and a customer number lead to a company."""

import functools
import re
from typing import NamedTuple

from extractor.text import attributes
from extractor.text.company import company_key

_LEGAL_FORM = re.compile("株式会社|有限会社|合同会社")


class Written(NamedTuple):
    """How a file gave a company."""

    name: str
    code: str = ""
    number: str = ""


@functools.lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    return f"name:{key}" if (key := company_key(name)) else ""


@functools.lru_cache(maxsize=100_000)
def number_key(number: str) -> str:
    return f"number:{key}" if number and (key := attributes.number_key(number)) else ""


def keys(name: str, code: str, number: str) -> tuple[str, str, str]:
    return name_key(name), f"code:{code}" if code else "", number_key(number)


def namesake_key(name: str, number: str) -> str:
    """A name with its number, or with none where several clients have that name. Other keys hold no space."""
    return f"{name_key(name)} {number_key(number).removeprefix('number:')}" if name_key(name) else ""


def is_namesake_key(key: str) -> bool:
    return " " in key


def all_keys(name: str, code: str, number: str) -> list[str]:
    return list(filter(None, (*keys(name, code, number), number and namesake_key(name, number))))


def number_in(key: str) -> str:
    """The `number_key` of the customer number that a key holds, or ""."""
    number = key.partition(" ")[2]
    return f"number:{number}" if number else key if key.startswith("number:") else ""


def proper_name(name: str) -> str:
    """Its key, without the legal form."""
    return _LEGAL_FORM.sub("", name_key(name).removeprefix("name:"))


def are_alike(name: str, other: str) -> bool:
    """Whether one could be short for the other, as トヨタ is for トヨタ自動車株式会社."""
    first, second = proper_name(name), proper_name(other)
    return first in second or second in first
