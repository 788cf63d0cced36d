"""Whether causes fit a text. Files and the app's editor pass through the same check."""

from collections.abc import Iterable
from itertools import pairwise

from extractor.errors import InputError
from extractor.sentences import DIRECTIONS, DRIVERS, Cause
from extractor.text.normalise import clean

_QUOTED_CHARACTERS = 40


def checked_causes(causes: Iterable[Cause], text: str) -> tuple[Cause, ...]:
    """The causes in the order of the text. Raises InputError, which names the first that is at fault."""
    given = list(causes)
    for cause in given:
        check_range(cause.start, cause.end, len(text))
        _check_names(cause, text)
    ordered = sorted(given, key=lambda cause: (cause.start, cause.end))
    for first, second in pairwise(ordered):
        if second.start < first.end:
            raise InputError(
                "The causes “%(first)s” and “%(second)s” overlap. Shorten or remove one of them.",
                first=phrase_of(first, text),
                second=phrase_of(second, text),
            )
    return tuple(ordered)


def check_range(start: object, end: object, length: int) -> None:
    if not (type(start) is int and type(end) is int and 0 <= start < end <= length):
        raise InputError(
            "A cause from %(start)s to %(end)s does not fit its text. "
            "Use whole numbers from 0 to %(length)s, with the start before the end.",
            start=quoted(start),
            end=quoted(end),
            length=length,
        )


def _check_names(cause: Cause, text: str) -> None:
    if not clean(text[cause.start : cause.end]).strip():
        raise InputError(
            "The cause from %(start)s to %(end)s holds only spaces. Mark a phrase.",
            start=cause.start,
            end=cause.end,
        )
    if cause.direction not in DIRECTIONS:
        raise InputError(
            "The cause “%(phrase)s” has the direction “%(value)s”. Use up or down.",
            phrase=phrase_of(cause, text),
            value=quoted(cause.direction),
        )
    if cause.driver not in DRIVERS:
        raise InputError(
            "The cause “%(phrase)s” has the driver “%(value)s”. Use one of %(drivers)s.",
            phrase=phrase_of(cause, text),
            value=quoted(cause.driver),
            drivers=", ".join(DRIVERS),
        )


def phrase_of(cause: Cause, text: str) -> str:
    return quoted(text[cause.start : cause.end])


def quoted(value: object) -> str:
    """A value as a message shows it: on one short line."""
    line = " ".join(clean(str(value)).split())
    return line if len(line) <= _QUOTED_CHARACTERS else f"{line[:_QUOTED_CHARACTERS]}…"
