"""spaCy's `cats`: 1 or 0 for each label in training data, and a probability in a model's output."""

from typing import Any

from extractor.readers.labels import unread
from extractor.readers.labels.answers import Answer


def recognises(row: dict[str, Any]) -> bool:
    return isinstance(row.get("cats"), dict) and bool(row["cats"])


def answer(row: dict[str, Any]) -> Answer:
    data = {key: value for key, value in row.items() if key != "cats"}
    if any(value not in (0, 1) for value in row["cats"].values()):
        return Answer(data, unread=unread.from_prediction)
    chosen = {label for label, value in row["cats"].items() if value}
    return Answer(data, chosen, unread=None if chosen else unread.not_accepted, is_checked=False)
