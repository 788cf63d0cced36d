"""The reading half of an import, a shard a file: it leaves documents, ready to insert, in the shared folder."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator import errors
from annotator.models import ImportedFile
from annotator.services import writing
from annotator.services.shards import ShardRun
from annotator.services.writing import Entry
from extractor import readers
from extractor.errors import InputError

PART_SENTENCES = 3000  # About 40 ms of writing, which is how long a label may have to wait on SQLite.
MAX_REPORTED_REASONS = 1000
MAX_REPORTED_ROWS = 1000


class Part(NamedTuple):
    """A stored run of a file's documents."""

    name: str
    end: int  # How many of the file's documents lie in it and before it.


class Reading:
    """One pass over a file. `finish` records what could not be used."""

    def __init__(self, attempt: ShardRun) -> None:
        self.attempt = attempt
        self.file = ImportedFile.objects.select_related("imported_in").get(pk=attempt.params["file"])
        self.share = 0.0
        self._reasons: dict[tuple[str, str], list[int]] = {}

    def parts(self, start: int) -> Iterator[list[Entry]]:
        """The documents after the first `start`. A reader cannot seek, so it passes over those again."""
        part: list[Entry] = []
        room = PART_SENTENCES
        try:
            for document in islice(self._documents(), start, None):
                part.append(writing.entry(self.file.imported_in, document))
                room -= len(document.sentences)
                if room <= 0:
                    yield part
                    part, room = [], PART_SENTENCES
        except InputError as error:
            self.file.error = errors.store(error)
        else:
            if part:
                yield part

    def finish(self, **result: Any) -> None:
        with self.attempt.writing():
            self.file.save(update_fields=["skipped", "skipped_count", "error"])
            self.attempt.finish(**result)

    def _documents(self) -> Iterator[readers.Document]:
        columns = {sheet: readers.Columns(**chosen) for sheet, chosen in (self.file.columns or {}).items()}
        path, name = self.file.location, self.file.name
        for found in readers.read(path, name=name, columns=columns, progress=self._progress):
            if isinstance(found, readers.Skipped):
                self._report(found)
            else:
                yield found

    def _progress(self, share: float) -> None:
        self.share = share
        self.attempt.progress(share)

    def _report(self, skipped: readers.Skipped) -> None:
        """Rows skipped for the same reason share a line."""
        self.file.skipped_count += 1
        key = (skipped.source, str(skipped.error))
        if key not in self._reasons:
            if len(self._reasons) == MAX_REPORTED_REASONS:
                return
            rows = self._reasons[key] = []
            self.file.skipped.append(
                {"source": skipped.source, "error": errors.store(skipped.error), "rows": rows}
            )
        if skipped.row is not None and len(self._reasons[key]) < MAX_REPORTED_ROWS:
            self._reasons[key].append(skipped.row)


def spool(attempt: ShardRun) -> None:
    reading, parts = Reading(attempt), parts_of(attempt.shard.result)
    end = max(reading.file.documents_passed, parts[-1].end if parts else 0)
    folder = reading.file.imported_in.upload_folder_name
    for entries in reading.parts(end):
        end += len(entries)
        content = ContentFile(orjson.dumps(list(map(tuple, entries))))
        parts.append(Part(default_storage.save(f"{folder}/{reading.file.pk}-{end}.json", content), end))
        try:
            attempt.update(result={"parts": parts})
        except BaseException:  # The import may have been cleared away already, and this is its text.
            with suppress(OSError):
                default_storage.delete(parts[-1].name)
            raise
    reading.finish(parts=parts)


def parts_of(result: dict[str, Any]) -> list[Part]:
    return [Part(*part) for part in result.get("parts", [])]


def open_part(part: Part) -> list[Entry]:
    with default_storage.open(part.name) as file:
        return list(map(Entry._make, orjson.loads(file.read())))
