"""A sheet or a CSV file: find its header and its columns, then read its rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import partial
from itertools import chain, islice, zip_longest
from operator import itemgetter

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import columns, fields, rows
from extractor.readers.documents import Columns, Document, Skipped, TablePreview
from extractor.text.headings import is_caption

Record = list[str] | InputError
"""The cells of a row, or why they cannot be told apart."""

_SAMPLE_ROWS = 200
_HEADER_WITHIN = 30
_PREVIEW_ROWS = 5
_WIDEST = 500
_DITTO = {"〃", "同上", "″"}


class Table:
    def __init__(
        self,
        name: str,
        records: Callable[[Progress], Iterable[Record]],
        merged: Mapping[int, list[range]] | None = None,
    ) -> None:
        """`merged` gives, by column, the numbers of the rows whose cell is merged with the one above."""
        self.name = name
        self.merged = merged or {}
        self.records = records
        filled = (
            (number, record)
            for number, record in enumerate(records(silent), 1)
            if isinstance(record, list) and any(map(str.strip, record))
        )
        sample = list(islice(filled, _SAMPLE_ROWS))
        cells = [record for _, record in sample]
        start, end = _find_header(cells)
        self.top = cells[:_HEADER_WITHIN]
        self.header_rows = cells[start:end]
        self.header_ends = sample[end - 1][0] if end else 0
        self.sample = cells[end:]
        usual = Counter(map(len, self.sample)).most_common(1)[0][0] if self.sample else 0
        self.width = max(map(len, self.header_rows), default=usual)
        self.headers = _titles(self.header_rows, min(self.width, _WIDEST))
        self.proposal = columns.propose(self.headers, self.sample)

    @property
    def is_empty(self) -> bool:
        return not self.sample and not self.header_rows

    def preview(self) -> TablePreview:
        shown = [(row + [""] * len(self.headers))[: len(self.headers)] for row in self.sample[:_PREVIEW_ROWS]]
        proposed = Columns(**{field: self.proposal.get(field) for field in asdict(Columns(None))})
        return TablePreview(
            self.name, self.headers, [list(map(fields.short, row)) for row in shown], proposed
        )

    def read(self, source: str, chosen: Columns | None, progress: Progress) -> Iterator[Document | Skipped]:
        layout = self._layout(chosen)
        documents = rows.documents(
            source, partial(self._rows, layout), partial(self._identifiers, layout), progress
        )
        return documents if chosen else chain(self._unread_columns(source), documents)

    def _unread_columns(self, source: str) -> Iterator[Skipped]:
        if "label" in self.proposal or "position" in self.proposal:
            return  # Beside a sentence or a labelled text, other prose is its context or a remark on it.
        for index in columns.other_prose(self.headers, self.sample, self.proposal.values()):
            text = self.proposal["text"]
            error = InputError(
                "Column “%(unread)s” also holds sentences, but only “%(read)s” was read. "
                "To add them, import the file again and choose that column as the text.",
                unread=self.headers[index] or index + 1,
                read=self.headers[text] or text + 1,
            )
            yield Skipped(source, error, is_notice=True)

    def _layout(self, chosen: Columns | None) -> dict[str, int]:
        layout = self.proposal
        if chosen:
            choices = asdict(chosen)
            kept = {f: i for f, i in layout.items() if f not in choices and i not in choices.values()}
            layout = kept | {field: index for field, index in choices.items() if index is not None}
        if "text" not in layout:
            raise InputError(
                "No column seems to hold Japanese text. "
                "Name the right one “text” or “本文”, or choose it in the preview."
            )
        for index in layout.values():
            if not 0 <= index < self.width:
                raise InputError(
                    "The table has no column %(number)s. Choose the columns again.", number=index + 1
                )
        return layout

    def _identifiers(self, layout: dict[str, int]) -> Iterator[str]:
        index = layout["document"]
        merged = self._merged_rows(index)
        identifier = ""
        for number, cells in enumerate(self.records(silent), 1):
            if number not in merged:
                identifier = cells[index] if isinstance(cells, list) and index < len(cells) else ""
            yield identifier

    def _merged_rows(self, column: int) -> set[int]:
        return {number for numbers in self.merged.get(column, ()) for number in numbers}

    def _rows(self, layout: dict[str, int], progress: Progress) -> Iterator[rows.Row]:
        width, header_rows = self.width, self.header_rows
        pick = itemgetter(*(layout.get(field, -1) for field in rows.FIELDS))
        repeatable = [
            (index, self._merged_rows(index), () if field == "document" else _DITTO)
            for field, index in layout.items()
            if field in ("document", "company", "code", "date")
        ]
        above = [""] * width
        for number, cells in islice(enumerate(self.records(progress), 1), self.header_ends, None):
            if isinstance(cells, InputError):
                yield number, cells
            elif len(cells) > width and any(map(str.strip, cells[width:])):
                yield (
                    number,
                    InputError("The row has more cells than the table. Put its text in double quotes."),
                )
            elif any(cells) and cells not in header_rows:  # Printed reports repeat the header.
                cells += [""] * (width - len(cells))
                cells.append("")  # It stands in for each missing column.
                for index, merged, ditto in repeatable:
                    if cells[index] in ditto or number in merged:
                        cells[index] = above[index]
                above = cells
                yield number, pick(cells)


def _find_header(sample: list[list[str]]) -> tuple[int, int]:
    """The range of the rows that are the header. Whatever stands above them is a title."""
    top = [row[:_WIDEST] for row in sample[:_HEADER_WITHIN]]
    best = _best_header(top)
    if best is None:
        return 0, 0
    start = best - 1 if best and _fills_gaps(top[best - 1], top[best]) else best
    if best + 2 < len(top) and _is_subheader(top[best + 1], top[best]):
        return start, best + 2
    return start, best + 1


def _best_header(top: list[list[str]]) -> int | None:
    usual = sorted(map(_filled, top))[len(top) // 2] if top else 0
    candidates = {}
    for index, row in enumerate(top):
        known, values = sum(map(columns.is_header, row)), sum(map(columns.is_value, row))
        if known > values or (known and not index and values * 2 < _filled(row)):
            candidates[index] = (known, _filled(row))
        elif values and _filled(row) >= usual and _filled(row) > 2:
            break  # The data has begun.
        elif not values and _filled(row) >= usual and not candidates and _heads_values(row, top[index + 1 :]):
            candidates[index] = (0, _filled(row))
        elif sum(len(cell) > 15 for cell in row) and _filled(row) >= usual and candidates:
            break
    return max(candidates, key=lambda index: candidates[index], default=None)


def _heads_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unknown words is a header, and not the first of some terse rows of data."""
    labels = all(cell.isascii() or is_caption(cell.strip()) for cell in row)
    return labels and bool(below) and all(any(map(columns.is_value, lower)) for lower in below[1:4] or below)


def _fills_gaps(upper: list[str], header: list[str]) -> bool:
    over_gap = any(above.strip() and not cell.strip() for above, cell in zip(upper, header, strict=False))
    return over_gap and _filled(upper) > 1 and not any(map(columns.is_value, upper))


def _is_subheader(lower: list[str], header: list[str]) -> bool:
    if any(map(columns.is_value, lower)):
        return False
    under_text = [
        cell for cell, above in zip(lower, header, strict=False) if columns.header_rank("text", above)
    ]
    under_gap = any(cell.strip() and not above.strip() for cell, above in zip(lower, header, strict=False))
    if any(map(str.strip, under_text)):
        return under_gap and all(columns.is_header(cell) for cell in under_text if cell.strip())
    return under_gap or bool(under_text)


def _titles(header_rows: list[list[str]], width: int) -> list[str]:
    titles = [
        fields.short(" / ".join(dict.fromkeys(cell.strip() for cell in column if cell.strip())))
        for column in zip_longest(*header_rows, fillvalue="")
    ]
    return (titles + [""] * width)[:width]


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())
