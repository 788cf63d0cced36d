"""Excel workbooks, written a row at a time."""

import math
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import IO, Any

from extractor.errors import InputError
from extractor.exports.cells import as_text

MAX_ROWS = 1_048_575
"""Excel's limit, less the header."""
_MAX_CELL_CHARACTERS = 32_767
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 80

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]


def write_xlsx(sheets: Mapping[str, Sheet], file: IO[bytes] | Path) -> None:
    """A sheet for each name, from its header and its rows. Only numbers are written as numbers."""
    from xlsxwriter import Workbook

    with (
        tempfile.TemporaryDirectory(prefix="youin-", ignore_cleanup_errors=True) as folder,
        Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook,
    ):
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for name, (header, rows) in sheets.items():
            _fill(workbook.add_worksheet(name), header, rows, bold)


def _fill(sheet: Any, header: Sequence[str], rows: Iterable[Sequence[object]], bold: Any) -> None:
    rows = iter(rows)
    top = list(islice(rows, _MEASURED_ROWS))
    for column, title in enumerate(header):
        cells = [title, *(row[column] for row in top if column < len(row))]
        sheet.set_column(column, column, min(max(_NARROWEST, *map(_width, cells)), _WIDEST) + 2)
        sheet.write_string(0, column, title, bold)
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(chain(top, rows), 1):
        if number > MAX_ROWS:
            raise InputError("Excel holds %(limit)s rows at most. Download CSV or JSONL.", limit=MAX_ROWS)
        for column, value in enumerate(row):
            if type(value) is str:
                _write_text(sheet, number, column, value)
            elif isinstance(value, bool):
                sheet.write_boolean(number, column, value)
            elif isinstance(value, int | Real):
                if math.isfinite(value):
                    sheet.write_number(number, column, value)
            elif value is not None:
                _write_text(sheet, number, column, as_text(value))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _MAX_CELL_CHARACTERS:
        raise InputError(
            "Row %(row)s has more than the %(limit)s characters that Excel holds in a cell. "
            "Download CSV or JSONL.",
            row=row,
            limit=_MAX_CELL_CHARACTERS,
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it into the file as XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)


def _width(value: object) -> int:
    """In Latin letters, of which a Japanese character takes two."""
    text = f"{value:.6g}" if isinstance(value, float) else as_text(value)[:_WIDEST]
    return sum(2 if unicodedata.east_asian_width(character) in "WFA" else 1 for character in text)
