"""The reading half of an import, a shard a file: it stores documents, ready to insert, in the shared folder."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import NamedTuple, NotRequired, TypedDict

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator import errors
from annotator.models import ImportedFile, Shard
from annotator.runtime import offload
from annotator.services.imports import columns, parse
from annotator.services.imports.documents import Destination, PreparedDocument
from annotator.services.jobs.shards import ShardRun
from extractor.progress import Progress

TRIES = 2  # The first child may have died of something else, such as a neighbour's use of memory.
# The fields of a file that its reader fills in.
REPORTED = ("skipped", "skipped_count", "error", "kept_columns", "dropped_columns")


def documents_in(content: bytes) -> list[PreparedDocument]:
    return [PreparedDocument(*values) for values in orjson.loads(content)]


class Part(NamedTuple):
    """A stored run of a file's documents."""

    name: str
    end: int  # How many of the file's documents lie in it and before it.

    def load(self) -> list[PreparedDocument]:
        with default_storage.open(self.name) as file:
            return documents_in(file.read())

    def delete(self) -> None:
        default_storage.delete(self.name)


class ReadShard(TypedDict):
    file: int
    is_large: bool
    ignored_codes: NotRequired[list[str]]


class ReadResult(TypedDict):
    parts: list[Part]  # It grows while the shard runs, so that writing need not wait for the end.
    shared_codes: NotRequired[list[str]]  # Those that should have been ignored.


def stored_parts(shard: Shard, after: int = 0) -> list[Part]:
    """Those that follow the file's first `after` documents."""
    return [Part(name, end) for name, end in shard.result.get("parts", []) if end > after]


def parse_file(
    file: ImportedFile, *, ignored_codes: list[str], start: int, progress: Progress
) -> Generator[parse.Parsed | parse.Ending]:
    incoming = file.imported_in
    yield from parse.parse(
        file.location,
        file.name,
        file.columns or {},
        Destination(incoming.project_id, str(incoming.purpose)),
        labels_by="model" if incoming.is_by_model else "people",
        ignored_codes=ignored_codes,
        start=start,
        progress=progress,
    )


def note_ending(file: ImportedFile, ending: parse.Ending) -> None:
    """Fill in its `REPORTED` fields."""
    file.error = errors.serialise(ending.error) if ending.error else None
    file.kept_columns, file.dropped_columns = ending.kept_columns, ending.dropped_columns
    file.skipped_count = ending.skips.total
    file.skipped = [
        {"source": reason.source, "error": errors.serialise(reason.error), "rows": reason.rows}
        for reason in ending.skips.reasons.values()
    ]


def read_shard(attempt: ShardRun[ReadShard, ReadResult]) -> None:
    for _ in FileReader(attempt).store_parts():
        pass


class FileReader:
    """One pass over a file. Its row gets what could not be used."""

    def __init__(self, attempt: ShardRun[ReadShard, ReadResult]) -> None:
        self.attempt = attempt
        self.file = ImportedFile.objects.select_related("imported_in").get(pk=attempt.params["file"])
        self.share = 0.0  # Of the file, read so far.
        self._shared_codes: list[str] = []

    def store_parts(self) -> Iterator[tuple[Part, bytes]]:
        """Go on after what earlier attempts have stored, and finish the shard. Yields each new part with its content."""
        parts = stored_parts(self.attempt.shard)
        end = max(self.file.documents_seen, parts[-1].end if parts else 0)
        folder = self.file.imported_in.upload_folder_name
        self._recall_columns()
        for parsed in self._parse(start=end):
            end += parsed.size
            part = Part(
                default_storage.save(f"{folder}/{self.file.pk}-{end}.json", ContentFile(parsed.content)), end
            )
            parts.append(part)
            try:
                self.attempt.update(result=ReadResult(parts=parts))
            except BaseException:  # The import may have been cleared away already, and this is its text.
                with suppress(OSError):
                    part.delete()
                raise
            yield part, parsed.content
        with self.attempt.writing():
            self.file.save(update_fields=list(REPORTED))
            self.attempt.finish({"parts": parts, "shared_codes": self._shared_codes})

    def _recall_columns(self) -> None:
        if self.file.columns is None:
            columns.recall(self.file)
            if self.file.columns:
                with self.attempt.writing():
                    self.file.save(update_fields=["columns", "layouts"])

    def _parse(self, start: int) -> Iterator[parse.Parsed]:
        file = self.file
        ignored_codes = self.attempt.params.get("ignored_codes", [])
        for _ in range(TRIES):
            with suppress(offload.Failed):
                for found in parse_file(
                    file, ignored_codes=ignored_codes, start=start, progress=self._progress
                ):
                    if isinstance(found, parse.Ending):
                        note_ending(file, found)
                        self._shared_codes = found.shared_codes
                    else:
                        start += found.size
                        yield found
                return
        file.error = errors.serialise(errors.reader_failed())

    def _progress(self, share: float) -> None:
        self.share = share
        self.attempt.progress(share)
