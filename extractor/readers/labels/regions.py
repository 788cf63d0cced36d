"""Label Studio's spans, which it calls regions. Each has labels, and may have choices of its own."""

from collections.abc import Iterable
from typing import Any

from extractor.readers import fields
from extractor.readers.causes.names import meaning
from extractor.readers.causes.spans import Span

_NAMING_KEYS = ("labels", "choices", "taxonomy")


def spans_of(values: Iterable[Any]) -> list[Span]:
    """From the values of an annotation's results. Each control gives its own result for a region."""
    regions: dict[str, Span] = {}
    for value in filter(_is_region, values):
        place = fields.as_text([value["start"], value.get("end")])
        earlier = regions.get(place, Span(value["start"], value.get("end"), ()))
        phrase = value["text"] if isinstance(value.get("text"), str) else earlier.phrase
        names = [name for key in _NAMING_KEYS for name in _flattened(value.get(key))]
        regions[place] = earlier._replace(names=(*earlier.names, *names), phrase=phrase)
    return list(regions.values())


def _is_region(value: Any) -> bool:
    return isinstance(value, dict) and "start" in value and any(key in value for key in _NAMING_KEYS)


def _flattened(value: Any) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _flattened(item)]
    return [] if value is None else [str(value)]


def flat_spans(row: dict[str, Any]) -> tuple[list[Span], set[str]]:
    """The spans in a row of JSON-MIN or CSV, and the columns that they came from."""
    lists = {
        key: items
        for key, cell in row.items()
        if (type(cell) is list or (type(cell) is str and "[" in cell))
        and isinstance(items := fields.structured(cell), list)
    }
    if not lists:  # Most exports have no spans, and every row passes here twice.
        return [], set()
    used = {key for key, items in lists.items() if any(map(_is_region, items))}
    spans = spans_of(item for key in lists if key in used for item in lists[key])
    if not spans:
        return [], used
    # A choice made for a region has lost its offsets here. Its order tells, as long as every region has one.
    for key, cell in row.items():
        choices = lists.get(key, [cell])
        if len(choices) == len(spans) and all(map(_completes, choices, spans)):
            spans = [s._replace(names=(*s.names, choice)) for s, choice in zip(spans, choices, strict=True)]
            used.add(key)
    return spans, used


def _completes(choice: Any, span: Span) -> bool:
    """Whether a choice gives the direction or the driver that a span lacks."""
    if not isinstance(choice, str) or len(choice) > 40:
        return False
    given, known = meaning(choice), [meaning(name) for name in span.names]
    adds_direction = given.direction and not any(each.direction for each in known)
    return bool(adds_direction or (given.driver and not any(each.driver for each in known)))
