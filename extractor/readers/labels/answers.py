"""What one row of a tool's export says."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from extractor.readers.causes.spans import Span
from extractor.readers.labels.unread import Reason
from extractor.sentences import Prediction


class Answer(NamedTuple):
    data: dict[str, Any]
    """The text and what describes it."""
    chosen: Set[str] = frozenset()
    rejected: Set[str] = frozenset()
    unread: Reason | None = None
    """Why something that looks like a label is not one."""
    task: object = None
    """The tool's id for the text, where it exports a row for each answer."""
    is_checked: bool = True
    """Whether the tool shows that a person answered. Then a model's marks in `data` are only the task's past."""
    spans: Sequence[list[Span]] = ()
    """What each person marked, who could have marked something."""
    rejected_spans: Sequence[list[Span]] = ()
    shown_spans: Sequence[Span] = ()
    """Those that were only a part of the question."""
    predictions: tuple[Prediction, ...] = ()
