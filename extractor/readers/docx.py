"""Word documents."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import silent
from extractor.readers import captions, fields, forms, grids, word, zips
from extractor.readers.caption_names import field_of
from extractor.readers.documents import Document, LabelsBy, Skipped, Source, with_unique_names
from extractor.readers.notes import Notes
from extractor.readers.table import Table
from extractor.readers.word import Element
from extractor.readers.xml import parse_xml
from extractor.text.headings import reports_something
from extractor.text.normalise import clean
from extractor.text.prose import text_lines
from extractor.text.wrapping import Line

_Items = Iterator[Document | Skipped]

_PART = re.compile(
    r"word/(?:_rels/)?((?:document|styles|footnotes|endnotes|comments|header|footer)\d*\.xml|document\d*\.xml\.rels)"
)
_WIDEST = 63  # Word's own limit on a table's columns.


def read(source: Source) -> _Items:
    with source.path.open("rb") as file:
        if file.read(4) == b"\xd0\xcf\x11\xe0":
            raise InputError(
                "The document has a password, or is in Word's old format. Save it as a plain .docx."
            )
    with zips.open_zip(source.path) as archive:
        parts = _parts(archive)
    return with_unique_names(_WordFile(source.name, parts, source.labels_by).read())


def _parts(archive: zipfile.ZipFile) -> dict[str, Element]:
    members = {match[1]: each for each in archive.infolist() if (match := _PART.fullmatch(each.filename))}
    limits.check_size(sum(member.file_size for member in members.values()), limits.MAX_MARKUP_BYTES)
    return {name: parse_xml(b"".join(zips.blocks(archive, member))) for name, member in members.items()}


class _WordFile:
    def __init__(self, name: str, parts: dict[str, Element], labels_by: LabelsBy) -> None:
        self.name = name
        self.labels_by = labels_by
        self.parts = parts
        self.styles = word.Styles(next(self._named("styles"), None))
        for part in parts.values():
            word.remove_unseen(part, self.styles)
        self.footnotes = {
            (f"{word.kind(note)}Reference", word.attribute(note, "id")): note
            for part in self._named("footnotes|endnotes")
            for note in part.iterchildren("{*}*")
        }
        self.notes = Notes(name)
        self.tables = 0

    def _named(self, pattern: str) -> Iterator[Element]:
        return (part for name, part in self.parts.items() if re.match(pattern, name))

    def read(self) -> _Items:
        body = next(self._named(r"document\d*\.xml$"), None)
        if body is None:
            raise InputError("The file is not a Word document. Open it, and save it as .docx.")
        section: list[Element] = []
        for block in word.children(body, "p", "tbl"):
            section.append(block)
            if (settings := block.find("{*}pPr/{*}sectPr")) is not None:
                yield from self._read_section(section, settings)
                section = []
        yield from self._read_section(section, body.find("{*}body/{*}sectPr"))
        yield from self.notes.end_note()
        yield from self._unread_margins()

    def _read_section(self, blocks: list[Element], settings: Element | None) -> _Items:
        in_header = captions.find(self._lines(self._headers(settings)))
        yield from self.notes.start_page(caption for _, in_line in in_header for caption in in_line)
        for is_table, run in groupby(blocks, key=lambda block: word.kind(block) == "tbl"):
            if not is_table:
                yield from self.notes.read(self._lines(run))
                continue
            for table in run:
                yield from self._read_table(self._rows(table))

    def _headers(self, settings: Element | None) -> Iterator[Element]:
        """The paragraphs and tables in a section's page headers."""
        links = [link for part in self._named(r"document\d*\.xml\.rels") for link in part]
        if settings is None or not links:
            headers = list(self._named("header"))
        else:
            ids = [word.attribute(reference, "id") for reference in settings.iter("{*}headerReference")]
            names = [link.get("Target", "").rpartition("/")[2] for link in links if link.get("Id") in ids]
            headers = [self.parts[name] for name in names if name in self.parts]
        return (block for header in headers for block in word.children(header, "p", "tbl"))

    def _unread_margins(self) -> Iterator[Skipped]:
        margins = self._named("header|footer|comments")
        texts = [word.text(paragraph).strip() for part in margins for paragraph in part.iter("{*}p")]
        if unread := [text for text in texts if reports_something(text)]:
            error = InputError(
                "Text in page headers, footers or comments was not read: “%(text)s”. "
                "Move it into the body to add it.",
                text=fields.excerpt(" ".join(dict.fromkeys(unread))),
            )
            yield Skipped(self.name, error, is_notice=True)

    def _read_table(self, rows: list[forms.Row]) -> _Items:
        table = _as_table(rows)
        if not self._is_list(table):
            yield from self.notes.read(forms.lines([[], *rows]))
            return
        self.tables += 1
        self.notes.take_title()
        yield from self.notes.end_note()
        yield from _with_all_prose(table).read(
            f"{self.name}/{self.tables}", None, silent, self.notes.cover, self.labels_by
        )

    def _is_list(self, table: Table) -> bool:
        """One row under captions is a form. Companies with no dates, in a note on another, are its customers."""
        if "label" in table.proposal and "text" in table.proposal:
            return True
        if len(table.sample) < 2 or not grids.is_list_of_notes(table) or table.above_header:
            return False
        return "date" in table.proposal or not self.notes.cover.company

    def _lines(self, blocks: Iterable[Element]) -> Iterator[Line]:
        after_gap = False
        for block in blocks:
            found = list(
                forms.lines(self._rows(block)) if word.kind(block) == "tbl" else self._paragraph(block)
            )
            if found:
                found[0].after_gap |= after_gap
            after_gap = not found
            yield from found

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        """Its own lines, then those of its text boxes and its footnotes."""
        is_heading = self.styles.is_heading(paragraph)
        for index, line in enumerate(text_lines(clean(word.text(paragraph)).split("\n"))):
            line.heading = is_heading and "。" not in line.text
            line.starts_block |= not index and paragraph.find("{*}pPr/{*}numPr") is not None
            yield line
        yield from self._lines(word.children(paragraph, "p", "tbl"))
        for reference in paragraph.iter("{*}footnoteReference", "{*}endnoteReference"):
            note = self.footnotes.pop((word.kind(reference), word.attribute(reference, "id")), None)
            for line in () if note is None else self._lines(word.children(note, "p", "tbl")):
                line.starts_block = True
                yield line

    def _rows(self, table: Element) -> list[forms.Row]:
        rows: list[forms.Row] = []
        for row in word.children(table, "tr"):
            rows.append([])
            left = _count(row.find("{*}trPr/{*}gridBefore"), default=0)
            for cell in word.children(row, "tc"):
                right = left + _count(cell.find("{*}tcPr/{*}gridSpan"), default=1)
                if lines := list(self._lines(word.children(cell, "p", "tbl"))):
                    lines[0].starts_block, lines[0].after_gap = True, False
                    rows[-1].append(forms.Cell(left, right, lines))
                elif _is_merged_with_above(cell):
                    rows[-1].append(forms.Cell(left, right, [Line("〃")]))
                left = right
        return rows


def _count(setting: Element | None, default: int) -> int:
    return min(fields.whole_number(word.attribute(setting)) or default, _WIDEST)


def _is_merged_with_above(cell: Element) -> bool:
    setting = cell.find("{*}tcPr/{*}vMerge")
    return setting is not None and word.attribute(setting) != "restart"


def _as_table(rows: list[forms.Row]) -> Table:
    width = min(_WIDEST, int(max((row[-1].right for row in rows if row), default=0)))
    texts = ({cell.left: "\n".join(line.text for line in cell.lines) for cell in row} for row in rows)
    records = [[cells.get(index, "") for index in range(width)] for cells in texts]
    return Table("", lambda progress: records)


def _with_all_prose(table: Table) -> Table:
    """Word has no preview in which to choose a column, so 所感 is read after 面談内容."""
    if "label" in table.proposal:
        return table
    taken, text = set(table.proposal.values()), table.proposal["text"]
    named = {index for index, name in enumerate(table.headers) if field_of(name) == "text"}
    records = [record.copy() for record in table.records(silent) if isinstance(record, list)]
    body = [record for record in records[table.header_ends :] if record not in table.header_rows]
    telling = {index for record in body for index, cell in enumerate(record) if reports_something(cell)}
    prose = sorted(((named | telling) - taken) | {text})
    for record in body:
        parts = [record[index] for index in prose if record[index] not in fields.DITTO]
        for index in prose:
            record[index] = ""
        record[text] = "\n\n".join(filter(None, parts))
    return Table("", lambda progress: records)
