"""Excel workbooks: xlsx and xls."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from extractor.base import limits
from extractor.errors import InputError
from extractor.exports.workbook import refuse_report
from extractor.progress import nth_portion
from extractor.readers import fields, grids, xlsx, zips
from extractor.readers.documents import Document, Skipped, Source, TablePreview, with_unique_names
from extractor.readers.sheet import Sheet
from extractor.readers.table import Table
from extractor.text.headings import reports_something

_TOO_SPREAD_OUT = "Cell limit exceeded"


def read(source: Source) -> Iterator[Document | Skipped]:
    return with_unique_names(_sheets(source))


def _sheets(source: Source) -> Iterator[Document | Skipped]:
    workbook = _Workbook(source, whole=True)
    unread: list[Skipped] = []
    has_text = False
    for index, name in enumerate(workbook.visible):
        chosen = source.columns.get(name)
        if chosen and chosen.is_left_out:
            continue
        place = f"{source.name}/{name}"
        progress = nth_portion(source.progress, index, len(workbook.visible))
        sheet = workbook.sheet(name)
        table = sheet.table()
        if _is_dataset_card(table):
            continue
        try:
            items = (
                ()
                if table.is_empty
                else grids.read(table, place, chosen, progress, source.lists, source.labels_by)
            )
        except InputError as error:
            unread.append(Skipped(place, error))
        else:
            has_text |= not table.is_empty
            yield from items
        unread += [Skipped(place, notice) for notice in sheet.notices()]
    unread += _out_of_sight(workbook, source.name)
    if not has_text and len(unread) == len(workbook.visible) == 1:
        raise unread[0].error
    for skipped in unread:
        skipped.is_notice = has_text  # A sheet of figures beside a sheet of text is ordinary.
        yield skipped


def _is_dataset_card(table: Table) -> bool:
    """A gold set's workbook describes itself on a sheet of its own, which is no text to import."""
    return table.name == "card" and table.top[:1] == [["README.md"]]


def _out_of_sight(workbook: "_Workbook", source: str) -> Iterator[Skipped]:
    for name in workbook.hidden:
        yield Skipped(
            f"{source}/{name}", InputError("A hidden sheet was not read. Unhide it to add its text.")
        )
    if workbook.floating:
        error = InputError(
            "Text in text boxes or comments was not read: “%(text)s”. Move it into cells to add it.",
            text=fields.excerpt(" ".join(workbook.floating)),
        )
        yield Skipped(source, error)


def preview(source: Source) -> list[TablePreview]:
    workbook = _Workbook(source, whole=False)
    tables = (workbook.sheet(name).table() for name in workbook.visible)
    filled = (table for table in tables if not (table.is_empty or _is_dataset_card(table)))
    return [shown for table in filled if (shown := grids.preview(table, source.lists))]


class _Workbook:
    def __init__(self, source: Source, *, whole: bool) -> None:
        """Unless it is to be `whole`, a long sheet of an xlsx file has only its top."""
        limits.check_size(source.path.stat().st_size, limits.MAX_WHOLE_BYTES)
        data = source.path.read_bytes()
        self.layouts: dict[str, xlsx.Layout] = {}
        self.floating: list[str] = []
        if zipfile.is_zipfile(source.path) and data.startswith(b"PK"):
            with zips.open_zip(source.path) as archive:
                refuse_report(archive)
                size = sum(member.file_size for member in archive.infolist())
                limits.check_size(size, limits.MAX_WORKBOOK_BYTES)
                copy, self.layouts = xlsx.prepare(archive, whole=whole)
                data = copy or data
                self.floating = list(filter(reports_something, xlsx.floating_text(archive)))
        with _as_input_errors():
            self.calamine = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self.calamine.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self.hidden = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> Sheet:
        with _as_input_errors():
            cells = self.calamine.get_sheet_by_name(name, load_merged_cells=True)
        return Sheet(cells, self.layouts.get(name) or xlsx.Layout())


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
