"""Why labels or causes were not read. A file reports each reason once, with its number of rows."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from extractor.errors import InputError

Reason = Callable[[int], InputError]
Unread = Counter[Reason]


def from_model(count: int) -> InputError:
    return InputError(
        "Labels that a model gave count only as its predictions (rows: %(count)s). "
        "Where a person has checked a row's label, write “person” in a column named label_source.",
        count=count,
    )


def from_prediction(count: int) -> InputError:
    return InputError(
        "A model's predictions and scores were not read as labels (rows: %(count)s). "
        "Have a person check them, then export again.",
        count=count,
    )


def unknown_prediction(count: int) -> InputError:
    return InputError(
        "Predictions other than factor, related and wrong were not read (rows: %(count)s).", count=count
    )


def not_scores(count: int) -> InputError:
    return InputError(
        "Scores that are not a number from 0 to 1, or a percentage such as 85%%, were not read (rows: %(count)s).",
        count=count,
    )


def prediction_of_several(count: int) -> InputError:
    return InputError(
        "Predictions for a text of several sentences were not read (rows: %(count)s). "
        "Give each sentence a row of its own, as a search's download does.",
        count=count,
    )


@dataclass(frozen=True)
class PredictedColumn:
    header: str

    def __call__(self, count: int) -> InputError:
        return InputError(
            "Column “%(column)s” was read as a model's predictions (rows: %(count)s). "
            "If people gave them, choose it as the label in the preview, or name it “label”.",
            column=self.header,
            count=count,
        )


def not_accepted(count: int) -> InputError:
    return InputError(
        "Answers that were rejected, ignored or never given hold no label (rows: %(count)s). "
        "Their text was read without one.",
        count=count,
    )


def not_annotated(count: int) -> InputError:
    return InputError(
        "Labels that came with a task, and that no annotator chose, were not read (rows: %(count)s).",
        count=count,
    )


def only_numbers(count: int) -> InputError:
    return InputError(
        "Labels that doccano gives as numbers were not read (rows: %(count)s). "
        "Export again as JSONL with text labels.",
        count=count,
    )


def other_kind(count: int) -> InputError:
    return InputError(
        "Annotations that do not choose factor, related or wrong for the whole text "
        "were not read (rows: %(count)s).",
        count=count,
    )


def causes_from_model(count: int) -> InputError:
    return InputError(
        "Causes that a model gave were not read (rows: %(count)s). Where a person has checked them, "
        "write “person” in label_source, and remove each confidence and p_factor.",
        count=count,
    )


def causes_not_marked(count: int) -> InputError:
    return InputError(
        "Causes that came with a task, and that no annotator marked, were not read (rows: %(count)s).",
        count=count,
    )


def causes_at_fault(count: int) -> InputError:
    return InputError(
        "Rows with a fault in their causes were read without any causes (rows: %(count)s). "
        "Correct them, then import the file again.",
        count=count,
    )


def not_causes(count: int) -> InputError:
    return InputError(
        "Values under “causes” that are not a JSON list of start, end, direction and driver "
        "were not read (rows: %(count)s).",
        count=count,
    )


@dataclass(frozen=True)
class OtherSpans:
    """A reason for each label, so that one that is misspelt stands out."""

    label: str

    def __call__(self, count: int) -> InputError:
        return InputError(
            "Spans labelled “%(label)s” were not read (rows: %(count)s). "
            "The label of a cause names a direction and a driver, as in down:input.",
            label=self.label,
            count=count,
        )
