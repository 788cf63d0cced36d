"""A sheet, a CSV file or a table in Word: find its header and its columns, then read its rows."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from operator import itemgetter

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import (
    attribute_columns,
    broken_rows,
    columns,
    fields,
    header,
    objects,
    other_columns,
    rows,
)
from extractor.readers.attribute_columns import AttributeColumns
from extractor.readers.broken_rows import Record
from extractor.readers.documents import Columns, Cover, Document, LabelsBy, Skipped, TablePreview
from extractor.readers.labels import tally
from extractor.readers.labels.label_studio import is_flat
from extractor.readers.labels.unread import Unread
from extractor.text.headings import reports_something

_SAMPLE_ROWS = 200
_PREVIEW_ROWS = 5
_CHOOSABLE = ("text", "company", "code", "date", "label", "document")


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
        start, end = header.find(cells)
        self.top = cells[: header.WITHIN]
        self.above_header = cells[:start]
        self.header_rows = cells[start:end]
        self.header_ends = sample[end - 1][0] if end else 0
        self.sample = cells[end:]
        usual = Counter(map(len, self.sample)).most_common(1)[0][0] if self.sample else 0
        self.width = max(map(len, self.header_rows), default=usual)
        self.headers = header.titles(self.header_rows, min(self.width, header.WIDEST))
        self.proposal = columns.propose(self.headers, self.sample)
        if is_flat(self.headers):
            self.proposal.pop("label", None)
            if column := objects.annotators_column(self.headers, self.sample):
                self.proposal["label"] = self.headers.index(column)

    @property
    def is_empty(self) -> bool:
        return not self.sample and not self.header_rows

    def preview(self) -> TablePreview:
        shown = [(row + [""] * len(self.headers))[: len(self.headers)] for row in self.sample[:_PREVIEW_ROWS]]
        text, company, code, date, label, document = map(self.proposal.get, _CHOOSABLE)
        number, kept = attribute_columns.propose(self.headers, self.proposal.values())
        proposed = Columns(text, company, code, date, label, document, number, kept or None)
        also_read = {field: index for field, index in self.proposal.items() if field not in _CHOOSABLE}
        cells = [list(map(fields.short, row)) for row in shown]
        return TablePreview(self.name, self.headers, cells, proposed, also_read)

    def read(
        self, source: str, chosen: Columns | None, progress: Progress, cover: Cover, labels_by: LabelsBy
    ) -> Iterator[Document | Skipped]:
        """`cover` gives the company, code and date where the table has no column for them."""
        layout = columns.without_idle_remarks(self._layout(chosen), labels_by)
        keys = {field: self.headers[index] for field, index in layout.items() if index < len(self.headers)}
        kept = self.attribute_columns(layout.values(), chosen)
        if tally.is_export(self.headers):
            described = {self.headers[index]: name for index, name in kept.names.items()}
            return objects.documents(
                source, self._objects, progress, labels_by, (keys, described) if chosen else None
            )
        documents = rows.documents(
            source,
            partial(self._rows, layout, kept, cover),
            partial(self._identifiers, layout),
            progress,
            Unread(),
            keys,
            kept.dropped,
            labels_by,
        )
        notices = chain(self._unread_above(), () if chosen else self._unread_columns())
        return chain((Skipped(source, notice, is_notice=True) for notice in notices), documents)

    def attribute_columns(self, taken: Collection[int], chosen: Columns | None) -> AttributeColumns:
        number, kept = attribute_columns.propose(self.headers, taken)
        if chosen and chosen.attributes is not None:
            number, kept = chosen.number, chosen.attributes
        elif chosen and chosen.number is not None:
            number = chosen.number
        self._require_columns(taken, self.width)
        self._require_columns(kept if number is None else [*kept, number], len(self.headers))
        return attribute_columns.choose(self.headers, taken, number, kept)

    def _unread_above(self) -> Iterator[InputError]:
        if above := [cell.strip() for row in self.above_header for cell in row if reports_something(cell)]:
            yield InputError(
                "Text above the table's header was not read: “%(text)s”. Move it into the table to add it.",
                text=fields.excerpt(" ".join(above)),
            )

    def _unread_columns(self) -> Iterator[InputError]:
        taken = self.proposal.values()
        yield from other_columns.notices(self.headers, self.sample, taken, "date" in self.proposal)
        if self.proposal.keys() & {"label", "predicted", "position"}:
            return  # Beside a sentence or a labelled text, other prose is its context or a remark on it.
        for index in other_columns.with_prose(self.headers, self.sample, taken):
            text = self.proposal["text"]
            yield InputError(
                "Column “%(unread)s” also holds sentences, but only “%(read)s” was read. "
                "To add them, import the file again and choose that column as the text.",
                unread=self.headers[index] or index + 1,
                read=self.headers[text] or text + 1,
            )

    def _layout(self, chosen: Columns | None) -> dict[str, int]:
        layout = self.proposal
        if chosen:
            choices = {field: getattr(chosen, field) for field in _CHOOSABLE}
            kept = {f: i for f, i in layout.items() if f not in choices and i not in choices.values()}
            if kept.get("predicted_score") in (chosen.attributes or ()):  # It is the company's.
                del kept["predicted_score"]
            layout = kept | {field: index for field, index in choices.items() if index is not None}
        if "text" not in layout:
            raise InputError(
                "No column seems to hold Japanese text. "
                "Name the right one “text” or “本文”, or choose it in the preview."
            )
        self._require_columns(layout.values(), self.width)
        return layout

    @staticmethod
    def _require_columns(indexes: Iterable[int], width: int) -> None:
        for index in indexes:
            if not 0 <= index < width:
                raise InputError(
                    "The table has no column %(number)s. Choose the columns again.", number=index + 1
                )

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

    def _body(self, progress: Progress) -> Iterator[tuple[int, Record]]:
        """The rows under the header, with their numbers."""
        return islice(enumerate(self.records(progress), 1), self.header_ends, None)

    def whole_rows(self, progress: Progress, repeatable: Iterable[int]) -> Iterator[tuple[int, Record]]:
        """Those of a table with no text. The `repeatable` columns may be merged down, or say 同上."""
        merged = [(index, self._merged_rows(index)) for index in repeatable]
        above = [""] * self.width
        for number, cells in self._body(progress):
            if isinstance(cells, InputError):
                yield number, cells
            elif any(map(str.strip, cells[self.width :])):
                fault = InputError("The row has more cells than the table. Put its text in double quotes.")
                yield number, fault
            elif any(map(str.strip, cells)) and cells not in self.header_rows:
                cells = cells + [""] * (self.width - len(cells))
                for index, numbers in merged:
                    if cells[index] in fields.DITTO or number in numbers:
                        cells[index] = above[index]
                above = cells
                yield number, cells

    def _objects(self, progress: Progress) -> Iterator[tally.Object]:
        yield from [{}] * self.header_ends
        for _, cells in self._body(progress):
            if isinstance(cells, InputError):
                yield cells
            else:
                yield dict(zip(self.headers, cells, strict=False)) if any(cells) else {}

    def _rows(
        self, layout: dict[str, int], kept: AttributeColumns, cover: Cover, progress: Progress
    ) -> Iterator[rows.Row]:
        width, header_rows = self.width, self.header_rows
        # These go after each row's cells, and stand in for the columns that are missing.
        defaults = [cover.company, cover.code, str(cover.date or ""), ""]
        places = {"company": -4, "code": -3, "date": -2} | layout
        pick = itemgetter(*(places.get(field, -1) for field in rows.FIELDS))
        repeatable = [
            (index, self._merged_rows(index), () if field == "document" else fields.DITTO)
            for field, index in layout.items()
            if field in ("document", "company", "code", "date")
        ]
        repeatable += [(index, self._merged_rows(index), fields.DITTO) for index in kept.names]
        above = [""] * width
        for number, cells in broken_rows.mend(self._body(progress), layout, width):
            if isinstance(cells, InputError):
                yield number, cells, None
            elif cells not in header_rows:  # Printed reports repeat the header.
                cells = cells + defaults
                for index, merged, ditto in repeatable:
                    if cells[index] in ditto or number in merged:
                        cells[index] = above[index]
                above = cells
                yield number, pick(cells), kept.of(cells) if kept.names else None
