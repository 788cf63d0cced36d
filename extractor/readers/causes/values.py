"""From what a row holds under `causes` to a person's checked causes, in the row's cleaned text."""

from typing import Any

from extractor.causes.checking import checked_causes, quoted
from extractor.errors import InputError
from extractor.readers import fields
from extractor.readers.causes import offsets
from extractor.readers.causes.names import meaning
from extractor.readers.causes.spans import Marked, Span, has_direction, read_spans
from extractor.readers.labels.unread import OtherSpans, Unread, causes_from_model, not_causes
from extractor.sentences import FACTOR, Cause

Causes = tuple[Cause, ...] | None

_MAX_REASONS = 20


def read_causes(
    value: object, text: str, label: str | None, unread: Unread, *, is_from_model: bool, has_score: bool
) -> Causes:
    """`text` is as the file has it. Raises InputError for causes at fault, and counts others that are left out."""
    if isinstance(value, Marked):
        causes = _from_tool(value, text, unread, is_from_model)
        if not causes and label not in (FACTOR, None):
            return None  # Nobody looked for the causes of a sentence that is no factor.
    else:
        causes = _from_list(fields.structured(value), text, unread, is_from_model, has_score)
    if causes and label not in (FACTOR, None):
        raise InputError(
            "The row has causes, but its label is “%(label)s”. Only a factor has causes.", label=label or ""
        )
    return causes and offsets.after_cleaning(causes, text)


def _from_list(items: object, text: str, unread: Unread, is_from_model: bool, has_score: bool) -> Causes:
    if isinstance(items, str) and fields.is_blank(items):
        return None
    if not isinstance(items, list) or not all(isinstance(item, dict) and "start" in item for item in items):
        unread[not_causes] += 1
        return None
    # An empty list has no confidence to show that it is a model's, so a score beside it has to.
    if (
        is_from_model
        or any(item.get("confidence") is not None for item in items)
        or (has_score and not items)
    ):
        unread[causes_from_model] += 1
        return None
    return checked_causes([_cause(item, text) for item in items], text)


def _cause(item: dict[str, Any], text: str) -> Cause:
    start, end = offsets.locate(item["start"], item.get("end"), text, fields.as_text(item.get("text")))
    direction, driver = (quoted(fields.as_text(item.get(key))) for key in ("direction", "driver"))
    return Cause(start, end, meaning(direction).direction or direction, meaning(driver).driver or driver)


def _from_tool(marked: Marked, text: str, unread: Unread, is_from_model: bool) -> Causes:
    spans = [span for answer in marked.answers for span in answer]
    is_scored = any(span.has_score for span in spans)
    if not marked.is_checked and (is_from_model or is_scored) and has_direction(spans):
        unread[causes_from_model] += 1
        return None
    answers = [read_spans(answer, text) for answer in marked.answers]
    for label in sorted({label for _, others in answers for label in others}):
        reason = OtherSpans(label)
        unread[reason if reason in unread or len(unread) < _MAX_REASONS else OtherSpans("…")] += 1
    said = {causes for causes, _ in answers if causes is not None}
    if len(said) > 1 or any(_was_accepted(rejected, marked) for rejected in marked.rejected):
        raise InputError(
            "The annotators marked different causes in “%(text)s”. Settle them, then export again.",
            text=quoted(text),
        )
    return said.pop() if said else None


def _was_accepted(rejected: list[Span], marked: Marked) -> bool:
    return has_direction(rejected) and rejected in marked.answers
