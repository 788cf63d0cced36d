"""The keys by which a name and a code lead to a company."""

import functools
import re

from extractor.text.company import company_key

_LEGAL_FORM = re.compile("株式会社|有限会社|合同会社")


@functools.lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    return f"name:{key}" if (key := company_key(name)) else ""


def keys(name: str, code: str) -> tuple[str, str]:
    return name_key(name), f"code:{code}" if code else ""


def are_alike(name: str, other: str) -> bool:
    """Whether one could be short for the other, as トヨタ is for トヨタ自動車株式会社."""
    first, second = (_LEGAL_FORM.sub("", name_key(each).removeprefix("name:")) for each in (name, other))
    return first in second or second in first
