"""From the rows of any tool's export to plain rows: one for each text, with the label that people agree on."""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from extractor.errors import InputError
from extractor.readers import fields
from extractor.readers.labels import doccano, label_studio, prodigy, spacy
from extractor.readers.labels.answers import Answer
from extractor.readers.labels.unread import Unread

Object = dict[str, Any] | InputError
"""A row by its keys, or why it cannot be read. An empty row is passed over."""

_TOOLS = (label_studio, prodigy, spacy, doccano)
_TOOL_KEYS = frozenset({"data", "task", "answer", "_input_hash", "cats", "annotations"})
"""A row with none of these is no tool's, which is quick to see."""


def is_export(headers: Collection[str]) -> bool:
    """Whether a table was saved from Label Studio or Prodigy."""
    return (
        label_studio.is_flat(headers)
        or ("answer" in headers and "label" in headers)
        or "_input_hash" in headers
    )


class Tally:
    def __init__(self, look_ahead: Callable[[], Iterable[Object]], *, is_flat: bool) -> None:
        """`is_flat` is for Label Studio's JSON-MIN and CSV."""
        self.look_ahead = look_ahead
        self.is_flat = is_flat
        self.column = ""
        """Where a flat export has its labels."""
        self.unread = Unread()

    def unlabelled(self, objects: Iterable[Object]) -> Iterator[Object]:
        """The rows in the shape that `labelled` gives them, but before any answer is weighed."""
        return self._map(objects, lambda answer: answer.data | {"label": ""})

    def labelled(self, objects: Iterable[Object]) -> Iterator[Object]:
        """One result for each row, so that rows keep their numbers. A task's first row stands for all."""
        return self._map(objects, self._settle)

    def _map(self, objects: Iterable[Object], use: Callable[[Answer], Object]) -> Iterator[Object]:
        """Rows that are no tool's pass unchanged."""
        is_plain = operator.not_ if self.is_flat else _TOOL_KEYS.isdisjoint
        for row in objects:
            if type(row) is not dict or is_plain(row):
                yield row
            else:
                answer = self._answer(row)
                yield use(answer) if isinstance(answer, Answer) else answer

    def _answer(self, row: dict[str, Any]) -> Object | Answer:
        try:
            if self.is_flat:
                return label_studio.flat_answer(row, self.column)
            return next((tool.answer(row) for tool in _TOOLS if tool.recognises(row)), row)
        except InputError as error:
            return error
        except (AttributeError, KeyError, TypeError, RecursionError):
            return InputError(
                "The annotations are not in their tool's usual form. Export them again as JSON."
            )

    @cached_property
    def _unsettled(self) -> dict[int, tuple[set[str], set[str]]]:
        """What was chosen and what was rejected for each task, wherever its rows lie."""
        tasks: dict[int, tuple[set[str], set[str]]] = {}
        for row in self.look_ahead():
            answer = self._answer(row) if isinstance(row, dict) else row
            if isinstance(answer, Answer) and answer.task is not None:
                chosen, rejected = tasks.setdefault(_task_key(answer), (set(), set()))
                chosen.update(answer.chosen)
                rejected.update(answer.rejected)
        return tasks

    def _settle(self, answer: Answer) -> Object:
        if answer.unread:
            self.unread[answer.unread] += 1
        data = answer.data
        if answer.is_checked:
            data = {key: value for key, value in data.items() if key not in ("label_source", "p_factor")}
        if answer.task is None:
            return _with_label(data, answer.chosen, answer.rejected)
        votes = self._unsettled.pop(_task_key(answer), None)
        return _with_label(data, *votes) if votes else {}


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
