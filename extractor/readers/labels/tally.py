"""From the rows of any tool's export to plain rows: one for each text, with its label and its spans."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from extractor.errors import InputError
from extractor.readers import fields
from extractor.readers.causes.spans import Marked, Span, has_direction
from extractor.readers.labels import doccano, label_studio, predictions, prodigy, spacy, span_lists
from extractor.readers.labels.answers import Answer
from extractor.readers.labels.unread import Unread, causes_not_marked, other_kind

Object = dict[str, Any] | InputError
"""A row by its keys, or why it cannot be read. An empty row is passed over."""

_TOOLS = (label_studio, prodigy, spacy, doccano)
_TOOL_KEYS = frozenset({"data", "task", "answer", "_input_hash", "cats", "annotations", *span_lists.KEYS}) - {
    "label"
}
"""A row with none of these, and no list as its label, is no tool's. That is quick to see."""


def is_export(headers: Collection[str]) -> bool:
    """Whether a table was saved from Label Studio or Prodigy."""
    return (
        label_studio.is_flat(headers)
        or ("answer" in headers and "label" in headers)
        or "_input_hash" in headers
    )


@dataclass(slots=True)
class _Votes:
    """All that was said of one text."""

    chosen: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)
    spans: tuple[list[Span], ...] = ()
    rejected_spans: tuple[list[Span], ...] = ()

    def add(self, answer: Answer) -> None:
        self.chosen.update(answer.chosen)
        self.rejected.update(answer.rejected)
        self.spans += tuple(answer.spans)
        self.rejected_spans += tuple(answer.rejected_spans)


class Tally:
    def __init__(self, look_ahead: Callable[[], Iterable[Object]], *, is_flat: bool) -> None:
        """`is_flat` is for Label Studio's JSON-MIN and CSV."""
        self.look_ahead = look_ahead
        self.is_flat = is_flat
        self.column = ""
        """Where a flat export has its labels."""
        self.unread = Unread()
        self.marks_causes = False
        """Whether any answer so far has a cause. Only then does one without spans say that there is none."""

    def unlabelled(self, objects: Iterable[Object]) -> Iterator[Object]:
        """The rows in the shape that `labelled` gives them, but before any answer is weighed."""
        return self._map(objects, lambda answer: answer.data | {"label": ""})

    def labelled(self, objects: Iterable[Object]) -> Iterator[Object]:
        """One result for each row, so that rows keep their numbers. A task's first row stands for all."""
        return self._map(objects, self._settle)

    def _map(self, objects: Iterable[Object], use: Callable[[Answer], Object]) -> Iterator[Object]:
        """Rows that are no tool's pass unchanged."""
        is_flat, lacks_tool_keys = self.is_flat, _TOOL_KEYS.isdisjoint
        for row in objects:
            if type(row) is not dict or not row:
                yield row
            elif not is_flat and lacks_tool_keys(row):
                yield span_lists.with_causes(row) if type(row.get("label")) is list else row
            else:
                answer = self._answer(row)
                yield use(answer) if isinstance(answer, Answer) else answer

    def _answer(self, row: dict[str, Any]) -> Object | Answer:
        try:
            if self.is_flat:
                answer = label_studio.flat_answer(row, self.column)
            elif tool := next((tool for tool in _TOOLS if tool.recognises(row)), None):
                answer = tool.answer(row)
            else:
                return span_lists.with_causes(row)
        except (AttributeError, KeyError, TypeError, RecursionError):
            return InputError(
                "The annotations are not in their tool's usual form. Export them again as JSON."
            )
        if not self.marks_causes and any(answer.spans):
            self.marks_causes = any(map(has_direction, answer.spans))
        return answer

    @cached_property
    def _unsettled(self) -> dict[int, _Votes]:
        """The votes on each task, wherever its rows lie."""
        tasks: dict[int, _Votes] = {}
        for row in self.look_ahead():
            answer = self._answer(row) if isinstance(row, dict) else row
            if isinstance(answer, Answer) and answer.task is not None:
                tasks.setdefault(_task_key(answer), _Votes()).add(answer)
        return tasks

    def _settle(self, answer: Answer) -> Object:
        votes: _Votes | None
        if answer.task is None:
            votes = _Votes()
            votes.add(answer)
        else:
            votes = self._unsettled.pop(_task_key(answer), None)
        if answer.unread and not (answer.unread is other_kind and self._tell_causes(answer.spans)):
            self.unread[answer.unread] += 1
        if not votes:
            return {}
        data = self._with_causes(answer, votes)
        if answer.is_checked:
            data = {key: value for key, value in data.items() if key not in ("label_source", "p_factor")}
        if answer.predictions:
            data = data | {predictions.OF_TOOL: answer.predictions}
        return _with_label(data, votes.chosen, votes.rejected)

    def _tell_causes(self, spans: Sequence[list[Span]]) -> bool:
        return bool(spans) and (self.marks_causes or any(spans))

    def _with_causes(self, answer: Answer, votes: _Votes) -> dict[str, Any]:
        """Causes in a task's data are its past, as a label there is. Answering the task does not confirm them."""
        is_answered = answer.is_checked or self.is_flat
        if self._tell_causes(votes.spans):
            return answer.data | {"causes": Marked(votes.spans, votes.rejected_spans, is_answered)}
        if not is_answered:
            return span_lists.with_causes(answer.data)
        earlier = answer.data.get("causes")
        if earlier not in (None, "") or (answer.shown_spans and has_direction(answer.shown_spans)):
            self.unread[causes_not_marked] += 1
        return answer.data if earlier is None else answer.data | {"causes": None}


def _task_key(answer: Answer) -> int:
    """Prodigy gives one id to the same words in two documents, and two exports may use the same ids."""
    place = [answer.data.get(key) for key in ("text", "document", "position", "company", "date")]
    return hash(fields.as_text([answer.task, *place]))


def _with_label(data: dict[str, Any], chosen: Iterable[str], rejected: Iterable[str]) -> Object:
    labels = _one_spelling(chosen)
    contested = labels & _one_spelling(rejected)
    if len(labels) > 1 or contested:
        said = [*sorted(labels), *(f"≠ {label}" for label in sorted(contested))]
        return InputError(
            "The annotations disagree: %(labels)s. Settle them, then export again.",
            labels=fields.short(", ".join(said)),
        )
    return data | {"label": labels.pop() if labels else ""}


def _one_spelling(labels: Iterable[str]) -> set[str]:
    return {fields.known_label(label) or label for label in labels}
