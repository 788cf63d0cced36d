"""The spans that labelling tools export, and the causes among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from extractor.causes.checking import checked_causes, quoted
from extractor.errors import InputError
from extractor.readers.causes import offsets
from extractor.readers.causes.names import meaning
from extractor.sentences import Cause


class Span(NamedTuple):
    start: Any
    end: Any
    """As the file gives them, not yet checked."""
    names: tuple[str, ...]
    """Its labels, and the choices made for it."""
    phrase: str | None = None
    """The tool's copy of the marked text, which shows how the offsets count."""
    is_utf16: bool = False
    has_score: bool = False


@dataclass
class Marked:
    """All the spans of one text."""

    answers: Sequence[list[Span]]
    """A list for each annotator. An empty one says that there is no cause."""
    rejected: Sequence[list[Span]] = ()
    is_checked: bool = True
    """Whether the tool shows that a person answered, whatever the row says of a model."""


def has_direction(spans: Iterable[Span]) -> bool:
    """Whether spans are meant as causes. A driver does not show it, since PRODUCT is a usual name for an entity."""
    return any(meaning(name).direction for span in spans for name in span.names)


def read_spans(spans: Sequence[Span], text: str) -> tuple[tuple[Cause, ...] | None, set[str]]:
    """The causes, or None if the spans are all of another kind; and the labels of the spans of another kind."""
    if spans and not has_direction(spans):
        return None, {_label(span.names) for span in spans}
    others = set()
    names_at: dict[tuple[int, int], list[str]] = {}
    for span in spans:  # One phrase may have its direction in one span, and its driver in another.
        if any(any(meaning(name)) for name in span.names):
            place = offsets.locate(span.start, span.end, text, span.phrase, is_utf16=span.is_utf16)
            names_at.setdefault(place, []).extend(span.names)
        else:
            others.add(_label(span.names))
    causes = [_cause(start, end, names, text) for (start, end), names in names_at.items()]
    return checked_causes(causes, text), others


def _cause(start: int, end: int, names: list[str], text: str) -> Cause:
    directions = {meaning(name).direction for name in names} - {""}
    drivers = {meaning(name).driver for name in names} - {""}
    if len(directions) != 1 or len(drivers) != 1:
        raise InputError(
            "The span “%(phrase)s” is labelled “%(label)s”. "
            "A cause needs one direction and one driver, as in down:input.",
            phrase=quoted(text[start:end]),
            label=_label(names),
        )
    return Cause(start, end, directions.pop(), drivers.pop())


def _label(names: Iterable[str]) -> str:
    return quoted(", ".join(names))
