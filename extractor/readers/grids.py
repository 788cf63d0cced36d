"""A sheet or a CSV file is either a table, with a note in each row, or a form."""

from collections.abc import Iterable, Iterator

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import captions, columns, company_lists, forms, header, notes
from extractor.readers.caption_names import field_of
from extractor.readers.captions import Caption
from extractor.readers.documents import Columns, Cover, Document, LabelsBy, Lists, Skipped, TablePreview
from extractor.readers.table import Table
from extractor.text.normalise import clean
from extractor.text.prose import text_lines


def read(
    table: Table, source: str, chosen: Columns | None, progress: Progress, lists: Lists, labels_by: LabelsBy
) -> Iterator[Document | Skipped]:
    """Raises InputError at once for a table with no column of text."""
    if (listing := chosen or company_lists.propose(table, lists)) and listing.is_list:
        return company_lists.read(table, source, listing, lists, progress)
    if not chosen and is_form(table):
        return _read_form(table, source, progress)
    return table.read(source, chosen, progress, _cover(_captions(table.above_header)), labels_by)


def preview(table: Table, lists: Lists) -> TablePreview | None:
    """None for a form, which has no columns to choose."""
    return company_lists.preview(table, lists) or (None if is_form(table) else table.preview())


def is_form(table: Table) -> bool:
    """Whether captions say whose note a grid is, and no columns do."""
    if table.proposal.keys() & {"label", "predicted", "position", "causes"} or is_list_of_notes(table):
        return False
    if not _is_named(table, "text"):
        return bool(_captions(table.top))
    if not table.above_header:  # Under that header, the captions inside a note are a part of its text.
        below = table.top[len(table.header_rows) :]
        return bool(_captions(row for row in below if any(map(field_of, row))))
    if sum(map(bool, table.headers)) == 1:
        return bool(_captions(table.top))
    found = _captions(row for row in table.top if row not in table.header_rows)
    # Any other date over a list is when it was printed.
    return any(caption.field == "company" or caption.is_visit_date for caption in found)


def is_list_of_notes(table: Table) -> bool:
    """Whether a header names a column of companies or dates, and the rows bear it out."""
    described = [table.proposal[field] for field in captions.OF_COVER if _is_named(table, field)]
    has_value_beside = any(columns.is_value(caption.value) for caption in _captions(table.header_rows))
    if "text" not in table.proposal or has_value_beside:
        return False
    rows = [row for row in table.sample if row not in table.header_rows]
    cells = [row[index] for row in rows for index in described if index < len(row) and row[index]]
    # A form has further captions, or its text, under the first caption.
    return sum(1 for cell in cells if field_of(cell) or "。" in cell) < len(cells) / 10


def _is_named(table: Table, field: str) -> bool:
    if field not in table.proposal:
        return False
    name = table.headers[table.proposal[field]]
    return bool(columns.header_rank(field, name)) or field_of(name) == field


def _captions(records: Iterable[list[str]]) -> list[Caption]:
    """Those that give a company or a date, but not from inside a note in a row's later cells."""
    rows = (_row(record[: header.WIDEST]) for record in records)
    short = (
        row[:1] + [cell for cell in row[1:] if len(cell.lines) == 1 and "。" not in cell.text] for row in rows
    )
    found = captions.find(forms.lines(short))
    return [caption for _, in_line in found for caption in in_line if caption.is_telling]


def _cover(above_header: list[Caption]) -> Cover:
    """What the captions over a table say of all its rows."""
    return captions.cover_of([each for each in above_header if each.field != "date" or each.is_visit_date])


def _read_form(table: Table, source: str, progress: Progress) -> Iterator[Document | Skipped]:
    if _is_sideways(table):
        return notes.documents(source, forms.lines(_columns_as_forms(table)))
    return _read_rows(table, source, progress)


def _is_sideways(table: Table) -> bool:
    """Whether the captions run down the first column, with a note in each column after it."""
    rows = [row for row in map(_row, table.top) if len(row) > 2]
    has_several = any(
        name.field in captions.OF_COVER
        and all(columns.is_value(cell.text) and captions.is_value(name.text, cell.text) for cell in values)
        for name, *values in rows
    )
    return has_several and any(
        row[0].field == "text" and not any(cell.field for cell in row[1:]) for row in rows
    )


def _columns_as_forms(table: Table) -> Iterator[forms.Row]:
    first_column = min(row[0].left for row in map(_row, table.top) if row and row[0].field)
    by_column: dict[float, list[forms.Row]] = {}
    for record in table.records(silent):
        if isinstance(record, InputError):
            raise record
        row = _row(record)
        caption = row[:1] if len(row) > 1 and row[0].left == first_column else []
        for cell in row[len(caption) :]:
            by_column.setdefault(cell.left, []).append([*caption, cell])
    return (row for column in sorted(by_column) for row in by_column[column])


def _read_rows(table: Table, source: str, progress: Progress) -> Iterator[Document | Skipped]:
    faults: list[Skipped] = []

    def rows() -> Iterator[forms.Row]:
        for number, record in enumerate(table.records(progress), 1):
            if isinstance(record, InputError):
                faults.append(Skipped(source, record, number))
            else:
                yield _row(record)

    yield from notes.documents(source, forms.lines(rows()))
    yield from faults


def _row(record: list[str]) -> forms.Row:
    row: forms.Row = []
    for index, text in enumerate(record):
        if text and (lines := list(text_lines(clean(text).split("\n")))):
            # A sentence may go on in the next row, but not in the next column.
            lines[0].starts_block = bool(row)
            row.append(forms.Cell(index, index + 1, lines))
    return row
