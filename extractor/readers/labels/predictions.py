"""What a model said of a row: its label, with a score and a reason. A fault in it never loses the row."""

from collections.abc import Sequence
from typing import Any

from extractor.readers import fields
from extractor.readers.documents import LabelsBy
from extractor.readers.labels import unread
from extractor.sentences import FACTOR, Prediction
from extractor.text.normalise import clean, normalise

FIELDS = ("predicted", "predicted_score", "predicted_reason")
OF_TOOL = "_predictions"
"""The key under which a row has the `Prediction`s of a tool's export."""
MAX_REASON_CHARACTERS = 1000

_PEOPLE = {"person", "human", "manual", "人", "人手"}
_UNNAMED = {"model", "モデル"}


def is_from_model(label_source: str, p_factor: str) -> bool:
    """A score beside a label shows a model's output, unless the row says that a person gave the label."""
    if fields.is_blank(label_source):
        return not fields.is_blank(p_factor)
    return normalise(label_source).casefold() not in _PEOPLE


def read_prediction(label: str, score: object, reason: object, source: object) -> Prediction | None:
    """None where the label is not one of ours."""
    known = fields.known_label(label)
    if known is None:
        return None
    why = fields.as_text(reason)
    why = "" if fields.is_blank(why) else " ".join(clean(why).split())
    if len(why) > MAX_REASON_CHARACTERS:
        why = f"{why[: MAX_REASON_CHARACTERS - 1]}…"
    name = fields.read_name(fields.as_text(source))
    is_named = normalise(name).casefold() not in _PEOPLE | _UNNAMED
    return Prediction(known, _read_score(fields.as_text(score)), why, name if is_named else "")


def _read_score(value: str) -> float | None:
    value = normalise(value)
    try:
        score = float(value[:-1]) / 100 if value.endswith("%") else float(value.replace(",", "."))
    except ValueError:
        return None
    return score if 0 <= score <= 1 else None


class Separator:
    """Tells a row's label from its predictions."""

    def __init__(self, labels_by: LabelsBy, column: str, counts: unread.Unread) -> None:
        """`column` is the header of the file's column of predictions, if it has one."""
        self.is_all_from_model = labels_by == "model"
        self._column = column
        self._counts = counts

    def separate(
        self, label: str, label_source: str, p_factor: str, values: Sequence[Any]
    ) -> tuple[str, tuple[Prediction, ...]]:
        """`values` are those of FIELDS and OF_TOOL. Gives the label if a person gave it, and the predictions."""
        predicted, score, reason, of_tool = values
        found = of_tool if type(of_tool) is tuple else ()
        is_marked = not fields.is_blank(label) and is_from_model(label_source, p_factor)
        is_models = is_marked or self.is_all_from_model
        if self._column:  # Beside it, a label is what the row had before that model saw it.
            said, source, notice = predicted, "", unread.PredictedColumn(self._column)
        else:
            said, source, notice = label if is_models else "", label_source, None
            if fields.is_blank(score) and fields.is_blank(reason) and fields.known_label(said) == FACTOR:
                score = p_factor
        if is_marked and not self.is_all_from_model:
            self._counts[unread.from_model] += 1
        if not fields.is_blank(said):
            if notice and not self.is_all_from_model:
                self._counts[notice] += 1
            found += self._checked(said, score, reason, source)
        return "" if is_models else label, found

    def _checked(self, label: str, score: str, reason: str, source: str) -> tuple[Prediction, ...]:
        prediction = read_prediction(label, score, reason, source)
        if prediction is None:
            self._counts[unread.unknown_prediction] += 1
            return ()
        if prediction.score is None and not fields.is_blank(score):
            self._counts[unread.not_scores] += 1
        return (prediction,)
