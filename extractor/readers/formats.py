"""Which reader a file is for. Each is imported when first needed, with the library that it uses."""

import importlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from types import ModuleType

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import packages
from extractor.readers.documents import Document, Skipped, Source

_SUFFIXES = {
    "pdf": ".pdf",
    "archive": ".zip",
    "html": ".htm .html .xhtml",
    "edinet": ".xbrl",
    "workbook": ".xlsx .xlsm .xls",
    "delimited": ".csv .tsv",
    "docx": ".docx",
    "jsonl": ".jsonl .ndjson .json",
    "notes": ".txt .text .md",
}
_READERS = {suffix: reader for reader, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BINARY = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x89PNG|\xff\xd8\xff|GIF8[79]a|\x1f\x8b|\x7fELF|\x00{4}")


def check_suffix(name: str) -> str:
    """The reader that a file's name calls for."""
    suffix = PurePosixPath(name.strip()).suffix.lower()
    if suffix not in _READERS:
        raise InputError(
            "This kind of file cannot be read. Save it as one of these: %(suffixes)s.",
            suffixes="pdf, docx, txt, xlsx, xls, csv, tsv, jsonl, json, htm, xbrl, zip",
        )
    return _READERS[suffix]


def detect(source: Source) -> str:
    """The reader for a file, after the checks that cost nothing."""
    if not source.path.is_file():
        raise InputError("There is no such file.")
    size = source.path.stat().st_size
    limits.check_size(size, limits.MAX_FILE_BYTES)
    if not size:
        raise InputError("The file is empty.")
    with source.path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"%PDF-"):
        return "pdf"
    reader = check_suffix(source.name)
    if reader in ("html", "delimited", "jsonl", "notes") and _BINARY.match(start):
        raise InputError(
            "The file is named as text but is not text. Give it back its own extension, such as .xlsx."
        )
    if reader == "html" and packages.unpacked_tdnet(source.path, source.name):
        return "tdnet"
    return _plain_text_reader(source) if reader == "notes" else reader


def _plain_text_reader(source: Source) -> str:
    """Excel names a table .txt when it saves it as Unicode text, and people do the same with JSON."""
    from extractor.readers import delimited
    from extractor.text.decoding import TextFile

    head = TextFile(source.path).head
    if re.match(r'\s*(?:\[\s*)?\{\s*"', head):
        return "jsonl"
    return "delimited" if delimited.has_header(head) else "notes"


def reader_for(source: Source) -> ModuleType:
    return importlib.import_module(f"extractor.readers.{detect(source)}")


def read(source: Source) -> Iterator[Document | Skipped]:
    items = iter(reader_for(source).read(source))
    first = next(items, None)
    if first is None:
        raise InputError("The file holds no sentences: only headings, figures or nothing at all.")
    yield first
    yield from items
