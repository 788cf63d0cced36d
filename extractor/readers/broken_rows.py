"""Rows that are only a part of a record: cut by a line break outside quotes, or wrapped by hand."""

from collections.abc import Iterable, Iterator, Mapping

from extractor.errors import InputError
from extractor.readers import fields
from extractor.text import wrapping
from extractor.text.headings import reports_something
from extractor.text.split import has_japanese

Record = list[str] | InputError
"""The cells of a row, or why they cannot be told apart."""

_Rows = Iterable[tuple[int, Record]]


def mend(rows: _Rows, layout: Mapping[str, int], width: int) -> _Rows:
    """The rows that are not empty, each with at least `width` cells, or with what is wrong with it."""
    whole = _check_widths(rows, layout["text"], width)
    # Each row was judged, placed or marked as it is.
    if layout.keys() & {"label", "predicted", "position", "causes"}:
        return whole
    return _join_wrapped(whole, layout["text"])


def _check_widths(rows: _Rows, text: int, width: int) -> Iterator[tuple[int, Record]]:
    """Some programs leave off a row's last empty cells, so a short row is sound until the next shows otherwise."""
    held: tuple[int, list[str]] | None = None
    is_held_cut = False
    for number, cells in rows:
        if type(cells) is list:
            if not any(cells):
                continue
            if len(cells) == width and not held:  # Nearly every row.
                yield number, cells
                continue
        is_rest = False
        if held:
            held_number, start = held
            is_rest = isinstance(cells, list) and _is_rest_of(start, cells, text, width)
            yield held_number, _cut() if is_held_cut or is_rest else start + [""] * (width - len(start))
            held = None
        if isinstance(cells, InputError):
            yield number, cells
        elif len(cells) < width:
            held, is_held_cut = (number, cells), is_rest or _is_shifted(cells, text)
        elif is_rest:
            yield number, _cut()
        elif len(cells) > width and any(map(str.strip, cells[width:])):
            yield number, InputError("The row has more cells than the table. Put its text in double quotes.")
        else:
            yield number, cells
    if held:
        held_number, start = held
        yield held_number, _cut() if is_held_cut else start + [""] * (width - len(start))


def _is_rest_of(start: list[str], cells: list[str], text: int, width: int) -> bool:
    """Whether a row is what a line break has cut from the short row above it."""
    if len(start) <= text or len(start) + len(cells) - 1 > width:
        return False
    return wrapping.breaks_off(start[-1].strip(), cells[0].strip()) or _is_shifted(cells, text)


def _is_shifted(cells: list[str], text: int) -> bool:
    """Whether a row starts with the end of a text, so that its later cells lie too far to the left."""
    if not text:
        return False
    if len(cells) <= text:
        return reports_something(cells[0])
    cell = cells[text]
    is_other_value = fields.known_label(cell) or not (has_japanese(cell) or fields.is_blank(cell))
    return bool(is_other_value) or (cells[0].endswith("。") and not reports_something(cell))


def _cut() -> InputError:
    return InputError(
        "The row has fewer cells than the table, and seems to be cut by a line break. "
        "Put its text in double quotes."
    )


def _join_wrapped(rows: _Rows, text: int) -> Iterator[tuple[int, Record]]:
    """In a sheet, people go on in the cell below when they reach the edge of the page."""
    run: list[tuple[int, list[str]]] = []
    for number, cells in rows:
        if run and not (isinstance(cells, list) and _goes_on(run, number, cells, text)):
            yield _joined(run, text)
            run = []
        if isinstance(cells, list) and (run or cells[text][-1:] != "。"):
            run.append((number, cells))
        else:
            yield number, cells
    if run:
        yield _joined(run, text)


def _goes_on(run: list[tuple[int, list[str]]], number: int, cells: list[str], text: int) -> bool:
    (_, first), (last_number, last) = run[0], run[-1]
    for index, (cell, above) in enumerate(zip(cells, first, strict=False)):
        if cell and cell != above and index != text and cell not in fields.DITTO:
            return False
    return number == last_number + 1 and wrapping.breaks_off(last[text].strip(), cells[text].strip())


def _joined(run: list[tuple[int, list[str]]], text: int) -> tuple[int, list[str]]:
    number, first = run[0]
    if len(run) > 1:
        first = first.copy()
        first[text] = "".join(cells[text].strip() for _, cells in run)
    return number, first
