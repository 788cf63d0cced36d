"""Plain rows with a list of spans: doccano's since 1.3, and the files that are written for spaCy or Prodigy."""

from typing import Any

from extractor.readers import fields
from extractor.readers.causes.spans import Marked, Span, has_direction
from extractor.readers.labels import doccano, prodigy

KEYS = ("label", "labels", "entities", "spans")


def with_causes(row: dict[str, Any]) -> dict[str, Any]:
    """The row with its spans under `causes`. One that has no spans is given back as it is."""
    lists = {key: spans for key in KEYS if (spans := _spans(row, key))}
    if not lists:
        return row
    data = {key: value for key, value in row.items() if key not in lists}
    spans = [span for each in lists.values() for span in each]
    if data.get("causes") is not None and not has_direction(spans):
        return data
    return data | {"causes": Marked([spans], is_checked=False)}


def _spans(row: dict[str, Any], key: str) -> list[Span]:
    items = row.get(key)
    if type(items) is not list:
        return []
    # spaCy's `entities` look the same, but only doccano's have a list of `cats` beside them.
    is_doccano = key in ("label", "labels") or isinstance(row.get("cats"), list)
    spans = []
    for item in items:
        if isinstance(item, list) and len(item) == 3:
            spans.append(Span(item[0], item[1], (fields.as_text(item[2]),), is_utf16=is_doccano))
        elif isinstance(item, dict) and "start_offset" in item:
            spans.append(doccano.span_of(item))
        elif isinstance(item, dict) and "start" in item:
            spans.append(prodigy.span_of(item))
        else:
            return []
    return spans
