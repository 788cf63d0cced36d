"""Excel workbooks. XlsxWriter makes all but the rows, which are written here several times as fast."""

import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import IO, Any

from extractor.base.splits import chunks
from extractor.errors import InputError
from extractor.exports.cells import as_text, with_objects_as_json

MAX_ROWS = 1_048_575
"""Excel's limit, less the header."""
_MAX_CELL_CHARACTERS = 32_767
_MAX_SHEET_BYTES = 2 * 10**9  # More needs ZIP64, which some spreadsheets refuse.
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 80
_BLANK = "<c/>"
_END_OF_ROWS = b"</sheetData>"
_DIMENSION = re.compile(rb"<dimension [^>]*/>")  # It is optional, and would cover the header alone.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# What XML cannot hold, or would change, is spelt _xHHHH_; and so is the start of text that looks like that.
_UNSAFE = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NEEDS_ESCAPING = re.compile(r"[&<>_\x00-\x20\ud800-\udfff\ufffe\uffff]")

_REPORT_PROPERTY = "YouinReport"
_PROPERTIES = "docProps/custom.xml"

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]


def write_xlsx(sheets: Mapping[str, Sheet], file: IO[bytes] | Path, *, is_report: bool = False) -> None:
    """A sheet for each name, from its header and its rows. Only numbers are written as numbers.

    A report is for people to read: its headers have filters, and `refuse_report` keeps it from being imported.
    """
    from xlsxwriter import Workbook

    bodies = {}
    empty = io.BytesIO()
    with Workbook(empty, {"in_memory": True}) as workbook:
        if is_report:
            workbook.set_custom_property(_REPORT_PROPERTY, True)
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for number, (name, (header, rows)) in enumerate(sheets.items(), 1):
            rest = iter(with_objects_as_json(header, rows))
            top = list(islice(rest, _MEASURED_ROWS))
            sheet = workbook.add_worksheet(name)
            _lay_out(sheet, header, top, bold)
            if is_report and len(header) > 1:
                sheet.autofilter(0, 0, MAX_ROWS, len(header) - 1)
            bodies[f"xl/worksheets/sheet{number}.xml"] = _body(chain(top, rest))

    with (
        zipfile.ZipFile(empty) as parts,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in parts.namelist():
            if name in bodies:
                _fill(book, name, parts.read(name), bodies[name])
            else:
                book.writestr(name, parts.read(name))


def refuse_report(book: zipfile.ZipFile) -> None:
    """Its translated headers do not say which labels are a model's, and its sheets repeat each other's text."""
    if _PROPERTIES in book.namelist() and f'name="{_REPORT_PROPERTY}"'.encode() in book.read(_PROPERTIES):
        raise InputError(
            "This workbook is a search's results, laid out for reading. To import them, download CSV or JSONL."
        )


def _lay_out(sheet: Any, header: Sequence[str], top: list[Sequence[object]], bold: Any) -> None:
    for column, title in enumerate(header):
        cells = [title, *(row[column] for row in top if column < len(row))]
        sheet.set_column(column, column, min(max(_NARROWEST, *map(_width, cells)), _WIDEST) + 2)
        sheet.write_string(0, column, title, bold)
    sheet.freeze_panes(1, 0)


def _fill(book: zipfile.ZipFile, name: str, empty: bytes, body: Iterable[bytes]) -> None:
    head, end, tail = _DIMENSION.sub(b"", empty).rpartition(_END_OF_ROWS)
    with book.open(name, "w") as part:
        part.writelines(chain([head], body, [end, tail]))


def _body(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks(enumerate(rows, 1), 1000):
        block = "".join(
            f'<row r="{number + 1}">{"".join([_cell(value, number) for value in row])}</row>'
            for number, row in chunk
        ).encode()
        size += len(block)
        last_number, _ = chunk[-1]
        if last_number > MAX_ROWS:
            raise InputError("Excel holds %(limit)s rows at most. Download CSV or JSONL.", limit=MAX_ROWS)
        if size > _MAX_SHEET_BYTES:
            raise InputError("This is too much text for Excel. Download CSV or JSONL.")
        yield block


def _cell(value: object, row: int) -> str:
    if type(value) is not str:
        if value is None:
            return _BLANK
        if isinstance(value, bool):
            return f'<c t="b"><v>{value:d}</v></c>'
        if isinstance(value, int | Real):
            return f"<c><v>{float(value):.16G}</v></c>" if math.isfinite(value) else _BLANK
        value = as_text(value)
    if len(value) > _MAX_CELL_CHARACTERS:
        raise InputError(
            "Row %(row)s has more than the %(limit)s characters that Excel holds in a cell. "
            "Download CSV or JSONL.",
            row=row,
            limit=_MAX_CELL_CHARACTERS,
        )
    if _NEEDS_ESCAPING.search(value) or value != value.strip():
        return f'<c t="inlineStr"><is><t xml:space="preserve">{_UNSAFE.sub(_escape, value)}</t></is></c>'
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if value else _BLANK


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _width(value: object) -> int:
    """In Latin letters, of which a Japanese character takes two."""
    text = f"{value:.6g}" if isinstance(value, float) else as_text(value)[:_WIDEST]
    return sum(2 if unicodedata.east_asian_width(character) in "WFA" else 1 for character in text)
