"""The rows of one sheet of a workbook, as its user sees them."""

import datetime
from collections.abc import Iterator
from itertools import chain, groupby

from python_calamine import CalamineSheet

from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import fields
from extractor.readers.header import WIDEST
from extractor.readers.table import Table
from extractor.readers.xlsx import Layout
from extractor.readers.xlsx_packing import PACKED_WIDTH, Places
from extractor.text.headings import reports_something


class Sheet:
    def __init__(self, cells: CalamineSheet, layout: Layout) -> None:
        self.cells = cells
        self.layout = layout
        if places := layout.places:
            self.height = max(places.rows, default=0)
            self.width = max((column + 1 for column in places.columns if column < WIDEST), default=0)
        else:
            self.height, self.width = cells.total_height + 1, cells.total_width + 1
        self._hidden_columns = [index for index in layout.hidden_columns if 0 <= index < self.width]
        self._hidden: set[int] = set()
        self._stray: dict[int, str] = {}

    def table(self) -> Table:
        return Table(self.cells.name, self._records, self._merged_down())

    def notices(self) -> Iterator[InputError]:
        """What was left out. It is known once the table has been read."""
        if self._hidden:
            yield InputError(
                "Text in hidden rows or columns was not read, from row %(row)s on (rows: %(count)s). "
                "Unhide them to add it.",
                row=min(self._hidden),
                count=len(self._hidden),
            )
        if self._stray:
            yield InputError(
                "Cells to the right of column %(limit)s were not read, such as “%(text)s” in row %(row)s.",
                limit=WIDEST,
                text=fields.excerpt(self._stray[min(self._stray)]),
                row=min(self._stray),
            )

    def _merged_down(self) -> dict[int, list[range]]:
        """For each column, the numbers of the rows whose cell is a part of the one above."""
        merged: dict[int, list[range]] = {}
        for (top, left), (bottom, _) in self.cells.merged_cell_ranges:
            merged.setdefault(left, []).append(range(top + 2, min(bottom + 1, self.height) + 1))
        return merged

    def _records(self, progress: Progress) -> Iterator[list[str]]:
        """Rows and columns count from A1. An empty row has no cells."""
        if self.cells.start is None:
            return
        places = self.layout.places
        hides = self.layout.hidden_rows or self._hidden_columns
        for number, row in enumerate(self._unpacked(places) if places else self._whole(), 1):
            if not number % 1000:
                progress(min(number / self.height, 1))
            yield self._visible(number, row) if hides and row else row

    def _whole(self) -> Iterator[list[str]]:
        blank = [""] * self.cells.width
        for row in self.cells.iter_rows():
            if row == blank:
                yield []
            else:
                texts = [cell if type(cell) is str else _as_text(cell) for cell in row]
                yield [""] * (self.width - len(row)) + texts

    def _unpacked(self, places: Places) -> Iterator[list[str]]:
        packed = self.cells.to_python(skip_empty_area=False)
        values = chain.from_iterable(row + [""] * (PACKED_WIDTH - len(row)) for row in packed)
        done = 0
        for number, cells in groupby(zip(places.rows, places.columns, values, strict=False), lambda c: c[0]):
            yield from ([] for _ in range(done + 1, number))
            row = [""] * self.width
            for _, column, value in cells:
                if column < WIDEST:
                    row[column] = _as_text(value)
                elif _as_text(value).strip():
                    self._stray[number] = _as_text(value)
            yield row if any(row) else []
            done = number

    def _visible(self, number: int, row: list[str]) -> list[str]:
        """Hidden columns lose only their sentences. One may still say whose the row is, or who labelled it."""
        if number in self.layout.hidden_rows:
            self._hidden.add(number)
            return []
        for index in self._hidden_columns:
            if reports_something(row[index]):
                self._hidden.add(number)
                row[index] = ""
        return row


def _as_text(cell: object) -> str:
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
