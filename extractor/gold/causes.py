"""The confirmed causes of gold rows. A row with `causes: []` has none, and a row without the key is not confirmed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from extractor.gold.versions import Difference, Row
from extractor.sentences import DIRECTIONS, DRIVERS, FACTOR, Cause, Sentence

_OPTIONAL_COLUMNS = ("guideline_version", "individual_votes", "ruling", "causes")


class CauseCounts(TypedDict):
    with_causes: int
    with_none: int
    not_confirmed: int
    """These three count the factors."""
    causes: int
    drivers: dict[str, dict[str, int]]
    """Causes, by driver and then by direction. Only the drivers that occur."""


class CauseChanges(TypedDict):
    confirmed: int
    corrected: int
    withdrawn: int
    """These three count the rows that both versions have."""
    added: int
    removed: int
    """These two count causes, in any row. One that was corrected counts in both."""


def sentence_row(sentence: Sentence) -> Row:
    """`Sentence.as_row()`, with causes only if they are a person's, and the sentence is still a factor."""
    row = sentence.as_row()
    is_scored = any(cause.confidence is not None for cause in sentence.causes or ())
    if sentence.label != FACTOR or sentence.label_source == "model" or is_scored:
        row.pop("causes", None)
    return row


def table_columns(columns: Sequence[str], rows: Iterable[Row]) -> list[str]:
    """With those of the optional ones that any row has. A gold set that has none keeps its bytes."""
    present = set[str]().union(*rows)
    return [*columns, *(name for name in _OPTIONAL_COLUMNS if name in present)]


def count_causes(rows: Iterable[Row]) -> CauseCounts:
    lists = [row.get("causes") for row in rows if row.get("label") == FACTOR]
    pairs = Counter((cause["driver"], cause["direction"]) for causes in lists for cause in causes or ())
    drivers = {
        driver: {direction: pairs[driver, direction] for direction in DIRECTIONS} for driver in DRIVERS
    }
    return {
        "with_causes": sum(map(bool, lists)),
        "with_none": lists.count([]),
        "not_confirmed": lists.count(None),
        "causes": pairs.total(),
        "drivers": {driver: counts for driver, counts in drivers.items() if any(counts.values())},
    }


def cause_changes(found: Difference) -> CauseChanges:
    both = [(old.get("causes"), new.get("causes")) for old, new in found["changed"]]
    old_causes = _causes_by_id([*found["removed"], *(old for old, _ in found["changed"])])
    new_causes = _causes_by_id([*found["added"], *(new for _, new in found["changed"])])
    return {
        "confirmed": sum(old is None and new is not None for old, new in both),
        "corrected": sum(None not in (old, new) and old != new for old, new in both),
        "withdrawn": sum(old is not None and new is None for old, new in both),
        "added": len(new_causes - old_causes),
        "removed": len(old_causes - new_causes),
    }


def _causes_by_id(rows: Iterable[Row]) -> set[tuple[int, Cause]]:
    return {(row["id"], Cause(**cause)) for row in rows for cause in row.get("causes") or ()}
