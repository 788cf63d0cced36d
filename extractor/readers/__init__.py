"""Turn the files that people have into documents of clean sentences. See docs/formats.md."""

from extractor.base.limits import MAX_FILE_BYTES
from extractor.readers.documents import (
    Columns,
    Document,
    LabelsBy,
    ListedCompany,
    Lists,
    Skipped,
    TablePreview,
)
from extractor.readers.files import find_files, preview, read, read_sentences

__all__ = [
    "MAX_FILE_BYTES",
    "Columns",
    "Document",
    "LabelsBy",
    "ListedCompany",
    "Lists",
    "Skipped",
    "TablePreview",
    "find_files",
    "preview",
    "read",
    "read_sentences",
]
