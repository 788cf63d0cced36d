"""CSV and TSV."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from extractor.base.limits import MAX_LINE_CHARACTERS
from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import columns, edinet, grids, header, watchers
from extractor.readers.broken_rows import Record
from extractor.readers.documents import Document, Skipped, Source, TablePreview
from extractor.readers.table import Table
from extractor.text.cells import unprotect
from extractor.text.decoding import TextFile

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def read(source: Source) -> Iterator[Document | Skipped]:
    table = _open(TextFile(source.path), source.name)
    if watchers.recognises(table):
        return watchers.read(table, source)
    if edinet.recognises(table):
        return edinet.read_table(table, source)
    chosen = source.columns.get("")
    if table.is_empty or (chosen and chosen.is_left_out):
        return iter(())
    return grids.read(table, source.name, chosen, source.progress, source.lists, source.labels_by)


def preview(source: Source) -> list[TablePreview]:
    table = _open(TextFile(source.path), source.name)
    if table.is_empty or watchers.recognises(table) or edinet.recognises(table):
        return []
    shown = grids.preview(table, source.lists)
    return [shown] if shown else []


def has_header(head: str) -> bool:
    """Whether plain text is really a table: regular rows, under a header that names a text column."""
    for delimiter in "\t,":
        rows = [line.split(delimiter) for line in head.splitlines()[:10] if delimiter in line]
        titles = [cell.strip('"') for cell in rows[0]] if rows and _regular_rows(head, delimiter) else []
        names_text = any(columns.header_rank("text", title) for title in titles)
        if names_text and not any(map(columns.is_value, titles)):
            return True
    return False


def _open(file: TextFile, name: str) -> Table:
    usual = "," if name.lower().endswith(".csv") else "\t"
    votes = {delimiter: _regular_rows(file.head, delimiter) for delimiter in (usual, "\t", ",", ";", "|")}
    return Table("", partial(_records, file, max(votes, key=lambda delimiter: votes[delimiter])))


def _regular_rows(head: str, delimiter: str) -> float:
    """The share of the first rows that a delimiter cuts into the same number of cells, if most agree."""
    records = islice(filter(None, csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)), 100)
    widths = Counter(map(len, records))
    count = max((count for width, count in widths.items() if width > 1), default=0)
    # Title rows have one cell. Commas are common in prose, and the other delimiters are not.
    return count / widths.total() if count > widths[1] or (count > 1 and delimiter != ",") else 0


def _has_causes(head: str, delimiter: str) -> bool:
    """Whether a header names that column, and has no spaces after its own delimiters."""
    lines = head.split("\n", header.WITHIN)[: header.WITHIN]
    unpadded = (line.strip().casefold() for line in lines if f"{delimiter} " not in line)
    return any("causes" in line.replace('"', "").split(delimiter) for line in unpadded)


def _records(file: TextFile, delimiter: str, progress: Progress) -> Iterator[Record]:
    # The offsets of causes count a text's leading spaces, which Excel saves without quotes.
    skips_spaces = not _has_causes(file.head, delimiter)
    reader = csv.reader(file.lines(progress), delimiter=delimiter, strict=True, skipinitialspace=skips_spaces)
    done = 0
    while True:
        try:
            for record in reader:
                done = reader.line_num
                yield list(map(unprotect, record)) if "'" in "".join(record) else record
            return
        except csv.Error:
            done += 1
            error = InputError(
                "A double quote on line %(line)s is not closed, or the cell goes on after it. "
                "Correct it, or save the file again from a spreadsheet.",
                line=done,
            )
            if reader.line_num > done:  # It has swallowed other rows, and nothing says where they begin.
                raise error from None
            yield error
