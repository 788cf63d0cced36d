"""doccano's exports. Since 1.3 a row names its labels under `label`, and needs no more than any other row."""

from typing import Any

from extractor.readers import fields
from extractor.readers.causes.spans import Span
from extractor.readers.labels import unread
from extractor.readers.labels.answers import Answer


def recognises(row: dict[str, Any]) -> bool:
    """The earlier form, with a list of each user's annotations."""
    return isinstance(row.get("annotations"), list) and "text" in row and not row.get("label")


def answer(row: dict[str, Any]) -> Answer:
    data = {key: value for key, value in row.items() if key != "annotations"}
    annotations = row["annotations"]
    labels = [each["label"] for each in annotations if "label" in each and "start_offset" not in each]
    if any(isinstance(label, int) for label in labels):  # Keys of doccano's own database.
        return Answer(data, unread=unread.only_numbers)
    by_user: dict[object, list[Span]] = {}
    for each in annotations:
        if "start_offset" in each:
            by_user.setdefault(each.get("user"), []).append(span_of(each))
    if annotations and not labels and not by_user:
        return Answer(data, unread=unread.other_kind)
    return Answer(data, set(map(str, labels)), is_checked=False, spans=list(by_user.values()))


def span_of(item: dict[str, Any]) -> Span:
    """doccano counts in UTF-16, as JavaScript does."""
    return Span(
        item["start_offset"], item.get("end_offset"), (fields.as_text(item.get("label")),), is_utf16=True
    )
