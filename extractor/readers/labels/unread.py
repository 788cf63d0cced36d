"""Why labels were not read. A file reports each reason once, with its number of rows."""

from collections import Counter
from collections.abc import Callable

from extractor.errors import InputError

Reason = Callable[[int], InputError]
Unread = Counter[Reason]


def from_model(count: int) -> InputError:
    return InputError(
        "Labels that a model gave were not read (rows: %(count)s). "
        "Where a person has checked a row's label, write “person” in a column named label_source.",
        count=count,
    )


def from_prediction(count: int) -> InputError:
    return InputError(
        "A model's predictions and scores were not read as labels (rows: %(count)s). "
        "Have a person check them, then export again.",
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
