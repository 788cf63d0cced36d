"""What opens a user's file. It runs in a child process, which a bad file may kill, and which does not load Django."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from annotator.runtime.offload import pools
from annotator.services.imports.documents import Destination, lists_for, prepare_document
from annotator.services.imports.shared_codes import SharedCodes
from extractor import readers
from extractor.errors import InputError
from extractor.progress import Progress

PART_SENTENCES = 3000  # About 40 ms of writing, which is how long a label may have to wait on SQLite.
MAX_REPORTED_REASONS = 1000
MAX_REPORTED_ROWS = 1000
MAX_NAMES = 200  # Of attributes, in one file.


class Parsed(NamedTuple):
    """A run of a file's documents."""

    size: int
    content: bytes  # A JSON list of `PreparedDocument`s.


class Reason(NamedTuple):
    source: str
    error: InputError
    rows: list[int]


@dataclass
class Skips:
    """What could not be used. Rows that were skipped for the same reason share a line."""

    total: int = 0
    reasons: dict[tuple[str, str], Reason] = field(default_factory=dict)

    def add(self, skipped: readers.Skipped) -> None:
        self.total += 1
        key = (skipped.source, str(skipped.error))
        if key not in self.reasons and len(self.reasons) == MAX_REPORTED_REASONS:
            return
        reason = self.reasons.setdefault(key, Reason(skipped.source, skipped.error, []))
        if skipped.row is not None and len(reason.rows) < MAX_REPORTED_ROWS:
            reason.rows.append(skipped.row)


class Ending(NamedTuple):
    skips: Skips
    error: InputError | None
    shared_codes: list[str]
    kept_columns: list[str]
    dropped_columns: list[str]


@pools.readers.runs
def preview(path: Path, name: str, purpose: str) -> list[dict[str, Any]]:
    return [dataclasses.asdict(table) for table in readers.preview(path, name=name, lists=lists_for(purpose))]


@pools.readers.runs
def parse(
    path: Path,
    name: str,
    columns: Mapping[str, Any],
    destination: Destination,
    *,
    labels_by: readers.LabelsBy,
    ignored_codes: list[str],
    start: int,
    progress: Progress,
) -> Iterator[Parsed | Ending]:
    """A format's reader cannot seek, so it passes over the first `start` documents again."""
    skips, shared_codes = Skips(), SharedCodes(ignored_codes)
    chosen = {sheet: readers.Columns(**fields) for sheet, fields in columns.items()}
    lists = lists_for(destination.purpose)
    kept: dict[str, str] = {}
    dropped: dict[tuple[str, ...], None] = {}

    def documents() -> Iterator[readers.Document]:
        for found in readers.read(
            path, name=name, columns=chosen, progress=progress, lists=lists, labels_by=labels_by
        ):
            if isinstance(found, readers.Skipped):
                skips.add(found)
                continue
            if lists == "all" and found.sentences:
                raise InputError("The file holds text, and no list of companies. Import it as text.")
            dropped[found.dropped_columns] = None
            if found.attributes:
                kept.update(found.attributes)
                if len(kept) > MAX_NAMES:
                    raise InputError(
                        "The file gives more than %(limit)s different attributes.", limit=MAX_NAMES
                    )
            for notice in shared_codes.note(found):
                skips.add(readers.Skipped(name, notice, is_notice=True))
            yield found
        for notice in shared_codes.closing_notices():
            skips.add(readers.Skipped(name, notice, is_notice=True))

    try:
        for run in _runs(islice(documents(), start, None)):
            prepared = [tuple(prepare_document(destination, shared_codes.remove_from(each))) for each in run]
            yield Parsed(len(run), orjson.dumps(prepared))
    except InputError as error:
        yield Ending(skips, error, [], [], [])
    else:
        headers = list(dict.fromkeys(header for table in dropped for header in table))[:MAX_NAMES]
        is_reference = destination.purpose == "reference"
        yield Ending(skips, None, shared_codes.newly_found(), [] if is_reference else list(kept), headers)


def _runs(documents: Iterator[readers.Document]) -> Iterator[list[readers.Document]]:
    run: list[readers.Document] = []
    sentences = 0
    for document in documents:
        run.append(document)
        sentences += len(document.sentences) or 1
        if sentences >= PART_SENTENCES:
            yield run
            run, sentences = [], 0
    if run:
        yield run
