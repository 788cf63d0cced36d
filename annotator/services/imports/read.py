"""The reading half of an import, a shard a file: it stores documents, ready to insert, in the shared folder."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypedDict

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator import errors
from annotator.models import ImportedFile, Shard
from annotator.services.imports import columns
from annotator.services.imports.documents import PreparedDocument, prepare_document
from annotator.services.imports.shared_codes import SharedCodes
from annotator.services.jobs.shards import ShardRun
from extractor import readers
from extractor.errors import InputError

PART_SENTENCES = 3000  # About 40 ms of writing, which is how long a label may have to wait on SQLite.
MAX_REPORTED_REASONS = 1000
MAX_REPORTED_ROWS = 1000


class Part(NamedTuple):
    """A stored run of a file's documents."""

    name: str
    end: int  # How many of the file's documents lie in it and before it.

    def load(self) -> list[PreparedDocument]:
        with default_storage.open(self.name) as file:
            return [PreparedDocument(*values) for values in orjson.loads(file.read())]

    def delete(self) -> None:
        default_storage.delete(self.name)


class ReadShard(TypedDict):
    file: int
    is_large: bool


class ReadResult(TypedDict):
    parts: list[Part]  # It grows while the shard runs, so that writing need not wait for the end.


def stored_parts(shard: Shard, after: int = 0) -> list[Part]:
    """Those that follow the file's first `after` documents."""
    return [Part(name, end) for name, end in shard.result.get("parts", []) if end > after]


def read_shard(attempt: ShardRun[ReadShard, ReadResult]) -> None:
    for _ in FileReader(attempt).store_parts():
        pass


class FileReader:
    """One pass over a file. Its row gets what could not be used."""

    def __init__(self, attempt: ShardRun[ReadShard, ReadResult]) -> None:
        self.attempt = attempt
        self.file = ImportedFile.objects.select_related("imported_in").get(pk=attempt.params["file"])
        self.share = 0.0  # Of the file, read so far.
        self._shared_codes = SharedCodes()
        self._rows_by_reason: dict[tuple[str, str], list[int]] = {}

    def store_parts(self) -> Iterator[tuple[Part, list[PreparedDocument]]]:
        """Go on after what earlier attempts have stored, and finish the shard. Yields each new part with its content."""
        parts = stored_parts(self.attempt.shard)
        end = max(self.file.documents_seen, parts[-1].end if parts else 0)
        folder = self.file.imported_in.upload_folder_name
        for documents in self._runs_of_documents(start=end):
            end += len(documents)
            content = ContentFile(orjson.dumps([tuple(document) for document in documents]))
            part = Part(default_storage.save(f"{folder}/{self.file.pk}-{end}.json", content), end)
            parts.append(part)
            try:
                self.attempt.update(result=ReadResult(parts=parts))
            except BaseException:  # The import may have been cleared away already, and this is its text.
                with suppress(OSError):
                    part.delete()
                raise
            yield part, documents
        with self.attempt.writing():
            self.file.save(update_fields=["skipped", "skipped_count", "error"])
            self.attempt.finish({"parts": parts})

    def _runs_of_documents(self, start: int) -> Iterator[list[PreparedDocument]]:
        """A format's reader cannot seek, so it passes over the first `start` documents again."""
        documents: list[readers.Document] = []
        sentences = 0
        try:
            for document in islice(self._documents(), start, None):
                documents.append(document)
                sentences += len(document.sentences)
                if sentences >= PART_SENTENCES:
                    yield self._prepared(documents)
                    documents, sentences = [], 0
        except InputError as error:
            self.file.error = errors.serialise(error)
        else:
            if documents:
                yield self._prepared(documents)

    def _prepared(self, documents: list[readers.Document]) -> list[PreparedDocument]:
        return [
            prepare_document(self.file.imported_in, self._shared_codes.remove_from(each))
            for each in documents
        ]

    def _documents(self) -> Iterator[readers.Document]:
        if self.file.columns is None and (
            remembered := columns.remembered(self.file)
        ):  # Nobody saw a preview.
            self.file.columns = remembered
            with self.attempt.writing():
                self.file.save(update_fields=["columns"])
        chosen = {sheet: readers.Columns(**fields) for sheet, fields in (self.file.columns or {}).items()}
        for found in readers.read(
            self.file.location, name=self.file.name, columns=chosen, progress=self._progress
        ):
            if isinstance(found, readers.Skipped):
                self._report(found)
                continue
            if notice := self._shared_codes.note(found):
                self._report(readers.Skipped(self.file.name, notice, is_notice=True))
            yield found

    def _progress(self, share: float) -> None:
        self.share = share
        self.attempt.progress(share)

    def _report(self, skipped: readers.Skipped) -> None:
        """Rows skipped for the same reason share a line."""
        self.file.skipped_count += 1
        reason = (skipped.source, str(skipped.error))
        rows = self._rows_by_reason.get(reason)
        if rows is None:
            if len(self._rows_by_reason) == MAX_REPORTED_REASONS:
                return
            rows = self._rows_by_reason[reason] = []
            self.file.skipped.append(
                {"source": skipped.source, "error": errors.serialise(skipped.error), "rows": rows}
            )
        if skipped.row is not None and len(rows) < MAX_REPORTED_ROWS:
            rows.append(skipped.row)
