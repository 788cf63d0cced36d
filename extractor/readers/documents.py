"""What readers take and give."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.sentences import Sentence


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


@dataclass(slots=True)
class Skipped:
    """A row, sheet or archive member that could not be used, and why."""

    source: str
    error: InputError
    row: int | None = None


@dataclass
class Columns:
    """Which column of a table holds what, counted from zero. No text column means: leave the table out."""

    text: int | None
    company: int | None = None
    code: int | None = None
    date: int | None = None
    label: int | None = None
    document: int | None = None


@dataclass
class TablePreview:
    """The top of a sheet (named "" in a CSV file), and the columns proposed for it."""

    table: str
    headers: list[str]
    rows: list[list[str]]
    columns: Columns


@dataclass(frozen=True)
class Source:
    """A file to read, under the name that its user knows it by."""

    path: Path
    name: str
    columns: Mapping[str, Columns] = field(default_factory=dict)
    progress: Progress = silent
