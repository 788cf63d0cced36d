"""Excel workbooks: xlsx and xls."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import Progress, nth_portion
from extractor.readers import zips
from extractor.readers.documents import Document, Skipped, Source, TablePreview, with_unique_names
from extractor.readers.table import Table

_SHEET_TOP = re.compile(rb"(?s).*</(\w+:|)row>")
_TOO_SPREAD_OUT = "Cell limit exceeded"


def read(source: Source) -> Iterator[Document | Skipped]:
    return with_unique_names(_sheets(source))


def _sheets(source: Source) -> Iterator[Document | Skipped]:
    with _open(source, whole=True) as workbook:
        names = _worksheets(workbook)
        unread: dict[str, InputError] = {}
        has_text = False
        for index, name in enumerate(names):
            chosen = source.columns.get(name)
            if chosen and chosen.text is None:
                continue
            place = f"{source.name}/{name}"
            progress = nth_portion(source.progress, index, len(names))
            table = _table(workbook, name)
            try:
                items = () if table.is_empty else table.read(place, chosen, progress)
            except InputError as error:
                if len(names) == 1:
                    raise
                unread[place] = error
            else:
                has_text |= not table.is_empty
                yield from items
        # A sheet of figures beside a sheet of text is ordinary.
        yield from (Skipped(place, error, is_notice=has_text) for place, error in unread.items())


def preview(source: Source) -> list[TablePreview]:
    with _open(source, whole=False) as workbook:
        tables = (_table(workbook, name) for name in _worksheets(workbook))
        return [table.preview() for table in tables if not table.is_empty]


@contextmanager
def _as_input_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if _TOO_SPREAD_OUT in str(error):
            raise InputError(
                "A sheet spans too many cells. Delete the stray cells far from its table."
            ) from None
        raise InputError(
            "The file is damaged, or is not a workbook. Open it, and save it as .xlsx."
        ) from None


def _open(source: Source, *, whole: bool) -> CalamineWorkbook:
    limits.check_size(source.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    data = source.path.read_bytes()
    if zipfile.is_zipfile(source.path) and data.startswith(b"PK"):
        with zips.open_zip(source.path) as archive:
            limits.check_size(
                sum(member.file_size for member in archive.infolist()), limits.MAX_WORKBOOK_BYTES
            )
            if not whole:
                data = _tops_of_sheets(archive)
    with _as_input_errors():
        return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _tops_of_sheets(archive: zipfile.ZipFile) -> bytes:
    """A copy with only the first megabyte of each sheet, since calamine always loads a sheet whole."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as shortened:
        for member in {member.filename: member for member in archive.infolist()}.values():
            blocks = zips.blocks(archive, member)
            data = next(blocks, b"")
            is_long_sheet = len(data) < member.file_size and "/worksheets/" in member.filename
            top = _SHEET_TOP.match(data) if is_long_sheet else None
            if top:
                prefix = top[1]
                data = top[0] + b"</%bsheetData></%bworksheet>" % (prefix, prefix)
            else:
                data += b"".join(blocks)
            shortened.writestr(member.filename or "_", data)
    return copy.getvalue()


def _worksheets(workbook: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _table(workbook: CalamineWorkbook, name: str) -> Table:
    with _as_input_errors():
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    return Table(name, partial(_records, sheet), _merged_down(sheet))


def _merged_down(sheet: CalamineSheet) -> dict[int, list[range]]:
    """For each column, the numbers of the rows whose cell is a part of the one above."""
    merged: dict[int, list[range]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merged.setdefault(left, []).append(range(top + 2, min(bottom, sheet.total_height) + 2))
    return merged


def _records(sheet: CalamineSheet, progress: Progress) -> Iterator[list[str]]:
    """Rows and columns count from A1, as the user sees them."""
    if sheet.start is None:
        return
    width, blank = sheet.total_width + 1, [""] * sheet.width
    for number, row in enumerate(sheet.iter_rows(), 1):
        if not number % 1000:
            progress(min(number / (sheet.total_height + 1), 1))
        if row == blank:  # A stray cell can put a million of these below the table.
            yield []
        else:
            yield [""] * (width - len(row)) + [cell if type(cell) is str else _as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ", "seconds")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
