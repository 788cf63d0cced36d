"""spaCy's `cats`: 1 or 0 for each label in training data, and a probability in a model's output."""

from typing import Any

from extractor.readers.labels import unread
from extractor.readers.labels.answers import Answer
from extractor.readers.labels.predictions import read_prediction


def recognises(row: dict[str, Any]) -> bool:
    return isinstance(row.get("cats"), dict) and bool(row["cats"])


def answer(row: dict[str, Any]) -> Answer:
    data = {key: value for key, value in row.items() if key != "cats"}
    if any(value not in (0, 1) for value in row["cats"].values()):
        scores = {label: value for label, value in row["cats"].items() if isinstance(value, int | float)}
        best = max(scores, key=scores.__getitem__, default="")
        prediction = read_prediction(best, scores.get(best), "", "")
        return Answer(data, unread=unread.from_prediction, predictions=(prediction,) if prediction else ())
    chosen = {label for label, value in row["cats"].items() if value}
    return Answer(data, chosen, unread=None if chosen else unread.not_accepted, is_checked=False)
