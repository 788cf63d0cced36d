"""Keeping offsets on their phrase: from a tool's way of counting, through cleaning, into sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from extractor.causes.checking import check_range, phrase_of, quoted
from extractor.errors import InputError
from extractor.readers import fields
from extractor.sentences import Cause
from extractor.text.normalise import clean
from extractor.text.split import is_finished

_WIDE = re.compile("[\U00010000-\U0010ffff]")  # Two units each in UTF-16.
_SPACE = re.compile(r"\s|\\[nr]")  # Label Studio's copy of a phrase spells a line break as \n.


def locate(start: Any, end: Any, text: str, phrase: str | None, *, is_utf16: bool = False) -> tuple[int, int]:
    """A span's offsets in code points. Where the file also has its phrase, that decides how they count."""
    start, end = _whole(start), _whole(end)
    wide = _WIDE.findall(text) if is_utf16 or phrase else []
    check_range(start, end, len(text) + len(wide))
    if not phrase:
        return (_from_utf16(start, text), _from_utf16(end, text)) if wide else (start, end)
    for first, last in _readings(start, end, text):
        if last <= len(text) and _bare(text[first:last]) == _bare(phrase):
            return first, last
    raise InputError(
        "The span “%(phrase)s” is not at %(start)s to %(end)s, where the text has “%(found)s”. Mark it again.",
        phrase=quoted(phrase),
        start=start,
        end=end,
        found=quoted(text[start:end]),
    )


def _whole(value: Any) -> Any:
    """Data frames write 3 as 3.0, and people as "3"."""
    is_number = type(value) is float and value.is_integer()
    is_digits = type(value) is str and value.isdecimal() and len(value) < 10
    return int(value) if type(value) is int or is_number or is_digits else fields.as_text([value])


def _bare(phrase: str) -> str:
    return _SPACE.sub("", clean(phrase))


def _readings(start: int, end: int, text: str) -> Iterator[tuple[int, int]]:
    """In code points; in UTF-16; and with CR LF as one character, as a browser shows it."""
    yield start, end
    yield _from_utf16(start, text), _from_utf16(end, text)
    breaks = [found.start() - number for number, found in enumerate(re.finditer("\r\n", text))]
    yield start + bisect_left(breaks, start), end + bisect_left(breaks, end)


def _from_utf16(offset: int, text: str) -> int:
    starts = [found.start() + number for number, found in enumerate(_WIDE.finditer(text))]
    return offset - bisect_left(starts, offset)


def after_cleaning(causes: tuple[Cause, ...], text: str) -> tuple[Cause, ...]:
    """From offsets in `text` to offsets in `clean(text)`."""
    if len(clean(text)) == len(text):
        return causes
    return tuple(
        replace(cause, start=len(clean(text[: cause.start])), end=len(clean(text[: cause.end])))
        for cause in causes
    )


def by_sentence(causes: Sequence[Cause], text: str, sentences: Sequence[str]) -> list[tuple[Cause, ...]]:
    """The causes of each sentence that was cut from a text.

    Cutting changes only white space, and leaves out headings. So places are counted in visible characters.
    """
    visible = _visible(text)
    starts = list(_starts(text, sentences))
    shared: list[list[Cause]] = [[] for _ in sentences]
    for cause in causes:
        first, last = bisect_left(visible, cause.start), bisect_left(visible, cause.end) - 1
        index = bisect_right(starts, first) - 1
        own = _visible(sentences[index])
        if index < 0 or last - starts[index] >= len(own):
            raise InputError(
                "The cause “%(phrase)s” is not within one sentence. "
                "Mark it again, or give the row a label, which keeps its text whole.",
                phrase=phrase_of(cause, text),
            )
        start, end = own[first - starts[index]], own[last - starts[index]] + 1
        shared[index].append(replace(cause, start=start, end=end))
    return [tuple(each) for each in shared]


def _visible(text: str) -> list[int]:
    return [index for index, character in enumerate(text) if not character.isspace()]


def _starts(text: str, sentences: Sequence[str]) -> Iterator[int]:
    lines = ["".join(line.split()) for line in text.split("\n")]
    whole, edges = "".join(lines), set(accumulate(map(len, lines)))
    done = 0
    for sentence in sentences:
        wanted = "".join(sentence.split())
        first = start = whole.index(wanted, done)
        # A heading that was left out may hold the same words, but as a part of its line.
        while start >= 0 and not (
            (start == done or start in edges or is_finished(whole[max(start - 5, 0) : start]))
            and (start + len(wanted) in edges or is_finished(wanted))
        ):
            start = whole.find(wanted, start + 1)
        if start < 0:
            start = first
        yield start
        done = start + len(wanted)
