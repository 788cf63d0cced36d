"""A note that was printed to PDF: its strips as the rows of a form."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from extractor.readers import captions, columns, forms, pdf_layout
from extractor.readers.caption_names import field_of
from extractor.readers.cover import date_or_none
from extractor.readers.pdf_layout import Placed
from extractor.readers.pdf_strips import Strip
from extractor.text import wrapping
from extractor.text.headings import reports_something
from extractor.text.wrapping import Line

_SHORTEST_WRAPPED = 8


def is_note(page: list[Strip]) -> bool:
    """Whether a first page has a caption with a company or a date."""
    return any(caption.is_telling for _, in_line in captions.find(lines([page])) for caption in in_line)


def lines(pages: list[list[Strip]]) -> Iterator[Line]:
    placed = pdf_layout.place([list(_cells(page)) for page in pages], keep=_is_of_note)
    _mark_wrapped(placed)
    return forms.lines(_rows(placed))


def _cells(page: list[Strip]) -> Iterator[Strip]:
    """Narrow cells leave so little room that a caption or a date runs into the cell beside it."""
    over_dates: Strip | None = None
    for strip in page:
        cuts = {0, len(strip.text)}
        for start, end in pairwise([0, *strip.gaps, len(strip.text)]):
            part = strip.part(start, end)
            field = field_of(part.text) if len(part.text) > 1 else ""
            is_under = over_dates and over_dates.left < part.right and part.left < over_dates.right
            if field or (is_under and date_or_none(part.text)):
                cuts |= {start, end}
            if field == "date":
                over_dates = part
        parts = (strip.part(start, end) for start, end in pairwise(sorted(cuts)))
        yield from (part for part in parts if part.text)


def _is_of_note(text: str) -> bool:
    """With a note on each page, captions and their values recur as a running header does."""
    return bool(captions.parse(text)) or columns.is_value(text) or reports_something(text)


def _mark_wrapped(placed: list[Placed]) -> None:
    """Many lines of a note have no full stop, so to be the longest of a few does not show a wrapped one."""
    edges = Counter((line.page, round(strip.right / strip.em)) for line, strip, _ in placed if strip.em)
    for (line, strip, margin), (following, _, _) in pairwise(placed):
        is_full = (
            line.reaches_margin
            and len(line.text) >= _SHORTEST_WRAPPED
            and margin - strip.right < 3 * strip.em
        )
        is_edge_shared = strip.em > 0 and edges[line.page, round(strip.right / strip.em)] > 1
        line.reaches_margin = is_full and (
            strip.width_on_page > 0.8
            or (is_edge_shared and "、" in line.text)
            or wrapping.goes_on(following.text)
        )


def _rows(placed: list[Placed]) -> Iterator[forms.Row]:
    """A table is drawn cell by cell. A line goes in the cell above it, or the next cell, or the next row."""
    row: forms.Row = []
    last = None
    for each in placed:
        line, strip, _ = each
        cell = forms.Cell(strip.left, strip.right, [line])
        if last is None or (line.page == last.line.page and _is_next_cell(row, last.strip, strip)):
            row.append(cell)
        elif line.page == last.line.page and _is_same_cell(row, last, each):
            row[-1].lines.append(line)
            row[-1].right = max(row[-1].right, strip.right)
        else:
            yield row
            if line.page != last.line.page and not last.line.reaches_margin:
                yield []
            row = [cell]
        last = each
    yield row


def _is_next_cell(row: forms.Row, last: Strip, strip: Strip) -> bool:
    """A title is over the table, even where the first caption is centred to the right of it."""
    return strip.left >= row[-1].right and (len(row) > 1 or strip.top < last.bottom or bool(row[0].field))


def _is_same_cell(row: forms.Row, last: Placed, below: Placed) -> bool:
    if not pdf_layout.is_below(last.strip, below.strip):
        return False
    if len(row) > 1:
        return below.strip.left >= row[-2].right and not field_of(below.line.text)
    return last.line.reaches_margin
