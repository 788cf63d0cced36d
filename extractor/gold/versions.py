"""Splitting a gold set so that its versions stay comparable, and comparing them."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from extractor.text import attributes

Row = dict[str, Any]
Group = TypeVar("Group", bound=Hashable)
Key = TypeVar("Key", bound=Hashable)

_SHARES = {"train": 0.7, "test": 0.15, "validation": 0.15}
SPLITS = ("train", "validation", "test")
_LARGE_SHARE = 0.05
_NOT_COMPARED = {attributes.INDUSTRY, attributes.KEY, "guideline_version"}


class Difference(TypedDict):
    added: list[Row]
    removed: list[Row]
    changed: list[tuple[Row, Row]]
    """The old row and the new one, where any field differs but its company's attributes and its guideline version."""
    same: int


def assign_splits(sizes: Mapping[Group, int], earlier: Mapping[Group, str], seed: int) -> dict[Group, str]:
    """A split for each group of rows. All of `earlier` is kept, so that an absent group can come back."""
    assigned = dict(earlier)
    rows: Counter[str] = Counter()
    for group in sizes.keys() & earlier.keys():
        rows[earlier[group]] += sizes[group]
    new = sorted(sizes.keys() - earlier.keys(), key=repr)
    random.Random(seed).shuffle(new)
    # A group large enough to upset the shares goes first. The rest stay shuffled, so size picks no split.
    large = _LARGE_SHARE * sum(sizes.values())
    new.sort(key=lambda group: -max(sizes[group], large))
    for done, group in enumerate(new):
        empty = [split for split in _SHARES if not rows[split]]
        allowed = empty if len(new) - done <= len(empty) else list(_SHARES)
        fullness = {split: (rows[split] + sizes[group] / 2) / _SHARES[split] for split in allowed}
        assigned[group] = min(fullness, key=lambda split: fullness[split])
        rows[assigned[group]] += sizes[group]
    return assigned


def leaks(splits: Mapping[Key, str], texts: Mapping[Key, Hashable]) -> list[Key]:
    """The rows of validation and test whose text is in train."""
    seen = {texts[key] for key, split in splits.items() if split == "train"}
    return [key for key, split in splits.items() if split != "train" and texts[key] in seen]


def _own(row: Row) -> Row:
    return {key: value for key, value in row.items() if key not in _NOT_COMPARED}


def difference(old_rows: Iterable[Row], new_rows: Iterable[Row]) -> Difference:
    """Rows are matched by their ids."""
    old = {row["id"]: row for row in old_rows}
    new = {row["id"]: row for row in new_rows}
    both = [(old[key], row) for key, row in new.items() if key in old]
    changed = [(before, after) for before, after in both if _own(before) != _own(after)]
    return {
        "added": [row for key, row in new.items() if key not in old],
        "removed": [row for key, row in old.items() if key not in new],
        "changed": changed,
        "same": len(both) - len(changed),
    }
