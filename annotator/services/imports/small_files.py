"""Import many small files a run at a time. One by one, their bookkeeping takes twenty times as long as their text.

Each is read whole before anything is written, so none ever has to be taken back.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice

import orjson

from annotator.db import bulk
from annotator.models import ImportedFile
from annotator.runtime import offload
from annotator.services.imports import columns, parse
from annotator.services.imports.branch_numbers import needs_number_check
from annotator.services.imports.documents import PreparedDocument
from annotator.services.imports.read import documents_in, note_ending, parse_file
from annotator.services.imports.write import BatchWriter
from extractor.progress import silent

SMALL_FILE = 64 * 2**10  # Bytes. Larger ones take long enough to read to be worth sharing among workers.
MANY = 10
_COUNTS = ("documents", "sentences", "duplicates", "skipped_count", "is_finished")
_JSON = ("columns", "layouts", "copies", "skipped", "kept_columns", "dropped_columns")


def among(files: list[ImportedFile]) -> set[int]:
    """The ids of those to try in this way."""
    small = {file.pk for file in files if file.mark is None and 0 < file.size <= SMALL_FILE}
    return small if len(small) >= MANY and not files[0].imported_in.is_by_model else set()


def import_runs(writer: BatchWriter, files: Iterable[ImportedFile]) -> Iterator[ImportedFile]:
    """Yields each file that needs more care, once those before it are written."""
    has_corrections = columns.has_corrections(writer.incoming.project_id)
    batch: list[tuple[ImportedFile, PreparedDocument]] = []
    sentences = 0
    for file in files:
        if has_corrections and file.columns is None:
            columns.recall(file)
        documents = _read_plain_text(file)
        batch += [(file, document) for document in documents]
        sentences += sum(len(document.sentences) for document in documents)
        if not documents or sentences >= parse.PART_SENTENCES:
            _write(writer, batch)
            batch, sentences = [], 0
        if not documents:
            yield file
    _write(writer, batch)


def _read_plain_text(file: ImportedFile) -> list[PreparedDocument]:
    """Empty for a file with a fault, with answers, with a list of companies, or with codes that may be misused."""
    reading = parse_file(file, ignored_codes=[], start=0, progress=silent)
    with suppress(offload.Failed), closing(reading):
        match list(islice(reading, 3)):
            case [parse.Parsed(size, content), parse.Ending(error=None, shared_codes=[]) as ending]:
                documents = documents_in(content)
                if all(map(_is_plain, documents)) and not needs_number_check(ending.kept_columns, size):
                    note_ending(file, ending)
                    return documents
    return []


def _is_plain(document: PreparedDocument) -> bool:
    return bool(document.sentences) and not (document.labels or document.causes or document.predictions)


def _write(writer: BatchWriter, batch: list[tuple[ImportedFile, PreparedDocument]]) -> None:
    if not batch:
        return
    writer.mentions.start_file()
    files = list(dict.fromkeys(file for file, _ in batch))
    with writer.run.writing():
        writer.write_text([document for _, document in batch], [file for file, _ in batch])
        for file in files:
            file.is_finished = True
        bulk.update(ImportedFile, [*_COUNTS, *_JSON], [_values(file) for file in files])


def _values(file: ImportedFile) -> list[object]:
    as_json = [
        None if (value := getattr(file, name)) is None else orjson.dumps(value).decode() for name in _JSON
    ]
    return [*(getattr(file, name) for name in _COUNTS), *as_json, file.pk]
