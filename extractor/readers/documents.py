"""What readers take and give."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import fields
from extractor.sentences import Sentence
from extractor.text import garbled

Lists = Literal["none", "recognised", "all"]
"""Which tables are read as lists of companies."""
LabelsBy = Literal["people", "model"]
"""Who gave a file's labels. A row that is marked as a model's is one either way."""


@dataclass(slots=True)
class Document:
    """One filing, note or comment."""

    name: str
    """The file's own id for it, or one made from the file's name. Distinct within a file or archive."""
    sentences: list[Sentence]
    """Never empty, in the order of their positions."""
    company: str = ""
    code: str = ""
    date: datetime.date | None = None
    identifier: str = ""
    """The id that the file itself gives. Never derived from the file's name."""
    details: dict[str, str] = field(default_factory=dict)
    survey: bool = False
    """Whether it is an Economy Watchers comment from the Cabinet Office's files."""
    attributes: dict[str, str] = field(default_factory=dict)
    """Of its company, by name. The industry is under "industry", and a customer number under "顧客番号"."""
    dropped_columns: tuple[str, ...] = ()
    """The headers of its table's columns that were not read."""


@dataclass(slots=True)
class ListedCompany(Document):
    """A row of a list of companies. It has no sentences, and comes only to a caller that asks for lists."""

    is_published: bool = False
    """Whether the list is JPX's or EDINET's."""


@dataclass(slots=True)
class Skipped:
    """A row, column, sheet or archive member that was not used, and why."""

    source: str
    error: InputError
    row: int | None = None
    is_notice: bool = False
    """Whether nothing is wrong with the file, though a part of it was not read."""

    def located(self) -> InputError:
        """The error with its place in front, for a command line."""
        if self.row is None:
            return InputError("%(file)s: %(reason)s", file=self.source, reason=str(self.error))
        return InputError(
            "%(file)s, row %(row)s: %(reason)s", file=self.source, row=self.row, reason=str(self.error)
        )


@dataclass
class Columns:
    """Which column of a table holds what, counted from zero. No text column means: leave the table out."""

    text: int | None
    company: int | None = None
    code: int | None = None
    date: int | None = None
    label: int | None = None
    document: int | None = None
    number: int | None = None
    """Customer numbers."""
    attributes: list[int] | None = None
    """The other columns to keep. None takes the proposed ones, and the proposed `number` unless one is given."""
    is_list: bool = False
    """Whether the table is a list of companies, which needs no text column."""

    @property
    def is_left_out(self) -> bool:
        return self.text is None and not self.is_list


@dataclass
class TablePreview:
    """The top of a sheet (named "" in a CSV file), and the columns proposed for it."""

    table: str
    headers: list[str]
    rows: list[list[str]]
    columns: Columns
    also_read: dict[str, int] = field(default_factory=dict)
    """The columns that are known by their headers and cannot be chosen, such as `section`, by field."""


@dataclass(frozen=True)
class Source:
    """A file to read, under the name that its user knows it by."""

    path: Path
    name: str
    columns: Mapping[str, Columns] = field(default_factory=dict)
    progress: Progress = silent
    lists: Lists = "none"
    labels_by: LabelsBy = "people"


@dataclass
class Cover:
    """What a file says about who wrote it, and when."""

    company: str = ""
    code: str = ""
    date: datetime.date | None = None
    details: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)


def build_document(name: str, sentences: list[Sentence], cover: Cover) -> Iterator[Document | Skipped]:
    """The document that some sentences make, if any. An overlong or garbled one is reported and left out."""
    name, company = fields.short(name), fields.short(cover.company)
    kept: list[Sentence] = []
    unreadable = [sentence.text for sentence in sentences if garbled.is_garbled(sentence.text)]
    if unreadable:
        yield Skipped(name, garbled.error(unreadable[0], len(unreadable)))
        sentences = [sentence for sentence in sentences if not garbled.is_garbled(sentence.text)]
    for sentence in sentences:
        if len(sentence.text) > limits.MAX_SENTENCE_CHARACTERS:
            yield Skipped(name, limits.overlong_sentence(sentence.text))
            continue
        sentence.document, sentence.position = name, len(kept)
        sentence.company, sentence.code, sentence.date = company, cover.code, cover.date
        kept.append(sentence)
    if kept:
        details = {key: fields.short(value) for key, value in cover.details.items() if value}
        yield Document(
            name, kept, company, cover.code, cover.date, details=details, attributes=cover.attributes
        )


def with_unique_names(items: Iterator[Document | Skipped]) -> Iterator[Document | Skipped]:
    """Two sheets or members may give one identifier. The later document has a number added to its name."""
    seen: set[int] = set()
    for number, item in enumerate(items, 1):
        if isinstance(item, Document):
            if hash(item.name) in seen:
                item.name = fields.short(f"{item.name} ({number})")
                for sentence in item.sentences:
                    sentence.document = item.name
            seen.add(hash(item.name))
        yield item
