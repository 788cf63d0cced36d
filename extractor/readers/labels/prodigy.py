"""Prodigy's db-out: the question that was shown, and under `answer` what the annotator made of it."""

from typing import Any

from extractor.readers import fields
from extractor.readers.causes.spans import Span
from extractor.readers.labels import unread
from extractor.readers.labels.answers import Answer

_ANSWERS = ("accept", "reject", "ignore")
_QUESTION = {"answer", "accept", "options", "label", "cats", "spans", "tokens", "versions", "config"}
_SHOWS_LABEL = (None, "", "classification", "blocks", "review", "html")
_MARKS_SPANS = ("ner_manual", "spans_manual")
_MAY_MARK_SPANS = (None, "", "blocks", "review", "relations")


def recognises(row: dict[str, Any]) -> bool:
    return "_input_hash" in row or _verdict(row) in _ANSWERS


def answer(row: dict[str, Any]) -> Answer:
    data = {key: value for key, value in row.items() if key not in _QUESTION and not key.startswith("_")}
    task = row.get("_input_hash")
    labels = _labels_shown(row)
    items = fields.structured(row.get("spans"))
    spans = [span_of(item) for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    view = row.get("_view_id")
    # In other views the spans cannot be changed, so accepting does not say that they are all the causes.
    marked = [spans] if view in _MARKS_SPANS or (view in _MAY_MARK_SPANS and isinstance(items, list)) else []
    if _verdict(row) == "accept":
        reason = None if labels else unread.other_kind
        return Answer(
            data, labels, unread=reason, task=task, spans=marked, shown_spans=() if marked else spans
        )
    if _verdict(row) == "reject":
        return Answer(data, rejected=labels, unread=unread.not_accepted, task=task, rejected_spans=marked)
    return Answer(data, unread=unread.not_accepted, task=task)


def span_of(item: dict[str, Any]) -> Span:
    """The offsets are those of Python's tokens, in code points. Only some spans have their text."""
    has_score = any(item.get(key) is not None for key in ("score", "confidence"))
    names = (fields.as_text(item.get("label")),)
    return Span(
        item.get("start"), item.get("end"), names, fields.as_text(item.get("text")), has_score=has_score
    )


def _verdict(row: dict[str, Any]) -> str:
    return str(row.get("answer")).lower()


def _labels_shown(row: dict[str, Any]) -> set[str]:
    """The options that were ticked, or the one label that was asked about."""
    if row.get("options") or row.get("accept"):
        ticked = row.get("accept") or []
        if not isinstance(ticked, list):
            return {str(ticked)}
        numbered = [option for option in row.get("options") or [] if isinstance(option["id"], int)]
        names = {option["id"]: option.get("text") for option in numbered}
        return {str(names.get(option, option)) for option in ticked}
    if row.get("label") and row.get("_view_id") in _SHOWS_LABEL:
        return {str(row["label"])}
    return set()
