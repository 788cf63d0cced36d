"""Prodigy's db-out: the question that was shown, and under `answer` what the annotator made of it."""

from typing import Any

from extractor.readers.labels import unread
from extractor.readers.labels.answers import Answer

_ANSWERS = ("accept", "reject", "ignore")
_QUESTION = {"answer", "accept", "options", "label", "cats", "spans", "tokens", "versions", "config"}
_SHOWS_LABEL = (None, "", "classification", "blocks", "review", "html")


def recognises(row: dict[str, Any]) -> bool:
    return "_input_hash" in row or _verdict(row) in _ANSWERS


def answer(row: dict[str, Any]) -> Answer:
    data = {key: value for key, value in row.items() if key not in _QUESTION and not key.startswith("_")}
    task = row.get("_input_hash")
    labels = _labels_shown(row)
    if _verdict(row) == "accept":
        return Answer(data, labels, unread=None if labels else unread.other_kind, task=task)
    rejected = labels if _verdict(row) == "reject" else set()
    return Answer(data, rejected=rejected, unread=unread.not_accepted, task=task)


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
