"""Forms: grids in which a caption stands beside or above its value. They become lines, as in a text file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from extractor.readers import captions, columns, fields
from extractor.readers.caption_names import field_of
from extractor.text import headings
from extractor.text.wrapping import Line

_WIDEST_HEADER = 50
_NO_VALUE = "－"
_FILLERS = {":", "：", "様", "御中", "殿", *fields.DITTO}


@dataclass(slots=True)
class Cell:
    """A cell with something in it. Its edges may be in any unit."""

    left: float
    right: float
    lines: list[Line]

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)

    @property
    def field(self) -> str:
        """What the cell introduces, if it is a known caption and nothing else."""
        return field_of(self.text)


Row = list[Cell]


def lines(rows: Iterable[Row]) -> Iterator[Line]:
    """An empty row is a gap."""
    held: Row = []  # Until the next row shows whether its values are there.
    header: Row = []  # A list has many rows under one row of captions.
    after_gap = False
    for row in rows:
        if row and after_gap:
            row[0].lines[0].after_gap = row[0].lines[0].starts_block = True
        after_gap = not row
        if _heads(held, row):
            header, held = held, []
        elif not _goes_on_under(header, row):
            yield from _beside(held)
            header, held = [], row
            continue
        yield from _under(header, row)
    yield from _beside(held)


def _heads(header: Row, row: Row) -> bool:
    """Whether one row is of captions, and the other has a company or a date under the caption for it."""
    if len(header) > _WIDEST_HEADER or not any(cell.field in captions.OF_COVER for cell in header):
        return False
    unknown = [cell for cell in header if not cell.field]
    if any(columns.is_value(cell.text) for cell in unknown):
        return False
    described = _described(header, row)
    if not described or not all(captions.is_value(caption.text, cell.text) for caption, cell in described):
        return False
    # An unknown word may be the value of the caption beside it, so the values below must be beyond doubt.
    return not unknown or any(columns.is_value(cell.text) for _, cell in described)


def _goes_on_under(header: Row, row: Row) -> bool:
    """Whether a row is the next of a list."""
    if len(header) < 2 or len(row) < 2 or any(cell.field for cell in row):
        return False
    described = _described(header, row)
    fitting = [cell for caption, cell in described if captions.is_value(caption.text, cell.text)]
    return len(fitting) == len(described) > 0 or any(columns.is_value(cell.text) for cell in fitting)


def _described(header: Row, row: Row) -> list[tuple[Cell, Cell]]:
    return [(caption, cell) for caption, cell in _pairs(header, row) if caption.field in captions.OF_COVER]


def _pairs(header: Row, row: Row) -> Iterator[tuple[Cell, Cell]]:
    """Each cell with the nearest caption that is still free. That of a wide column may be centred far off."""
    free = header
    for cell in row:
        gaps = [max(caption.left - cell.right, cell.left - caption.right) for caption in free]
        nearest = gaps.index(min(gaps))
        yield free[nearest], cell
        free = free[nearest + 1 :] or free[-1:]


def _under(header: Row, row: Row) -> Iterator[Line]:
    described = _described(header, row)
    filled = [caption for caption, cell in described if captions.is_value(caption.text, cell.lines[0].text)]
    for caption in header:
        if caption.field in captions.OF_COVER and caption not in filled:
            yield _joined(caption, _NO_VALUE)
    for caption, cell in described:
        yield from _captioned(caption, cell)
    for caption, cell in _pairs(header, row):
        if caption.field not in captions.OF_COVER and cell.text not in fields.DITTO:
            yield from _captioned(caption, cell)


def _beside(row: Row) -> Iterator[Line]:
    cells = [cell for cell in reversed(row) if cell.text not in _FILLERS]
    if len(cells) > 2 and _is_figures(row):
        return
    if len(cells) > 2 and all(_is_caption(cell) and not cell.field for cell in cells):
        yield from map(_heading, row)  # The header of a table of figures.
        return
    while cells:
        cell = cells.pop()
        if (cell.field or _is_caption(cell)) and cells and not cells[-1].field:
            yield from _captioned(cell, cells.pop())
        elif cell.field in captions.OF_COVER or (cell.field == "detail" and len(row) > 1):
            yield _joined(cell, _NO_VALUE)
        elif cell.field or (_is_caption(cell) and cells):
            yield _heading(cell)
        else:
            yield from cell.lines


def _is_figures(row: Row) -> bool:
    name, *values = row
    return (
        len(name.lines) == 1
        and not (name.field or headings.CLAUSE.search(name.text))
        and all(headings.is_figures(cell.text) for cell in values)
    )


def _is_caption(cell: Cell) -> bool:
    return len(cell.lines) == 1 and headings.is_caption(cell.text) and not captions.parse(cell.text)


def _captioned(caption: Cell, value: Cell) -> Iterator[Line]:
    first, *rest = value.lines
    if caption.field in captions.OF_COVER and captions.is_value(caption.text, first.text):
        is_wrapped = first.reaches_margin or first.text in columns.LEGAL_FORMS
        yield _joined(caption, first.text + (rest.pop(0).text if rest and is_wrapped else ""))
        yield from rest
    elif not rest and _needs_its_caption(caption, first.text):
        yield _joined(caption, first.text)
    else:
        yield _heading(caption)
        yield from value.lines


def _needs_its_caption(caption: Cell, value: str) -> bool:
    """Whether a value is no sentence by itself: 担当者 and 山田, or 在庫 and 適正."""
    if caption.field:
        return caption.field == "detail" and captions.is_value(caption.text, value)
    return columns.names_company(value) or (headings.is_caption(value) and not headings.is_figures(value))


def _joined(caption: Cell, value: str) -> Line:
    name = "".join(caption.text.rstrip(":：").split())
    return replace(_heading(caption), text=f"{name}：{value}", heading=False)


def _heading(cell: Cell) -> Line:
    return replace(cell.lines[0], text=cell.text, starts_block=True, reaches_margin=False, heading=True)
