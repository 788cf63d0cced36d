"""The import job: stream each file's documents into the tables, in short transactions."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from django.db import connection
from django.db.models import Max, Min

from annotator import errors
from annotator.models import Company, Document, Import, ImportedFile, Job, Label, QueueItem, Sentence
from annotator.services import bulk, erasing, extractions, indexing, jobs, queue
from annotator.services.jobs import Run
from annotator.services.writing import Writer
from extractor import readers
from extractor.errors import InputError
from extractor.progress import Progress, portion

SHORT_BATCH = 3000  # Sentences. About 40 ms of writing, which is how long a label may have to wait on SQLite.
LONG_BATCH = 30_000  # Each commit rewrites much of the index of fingerprints, so fewer are faster.
MAX_REPORTED_REASONS = 1000
MAX_REPORTED_ROWS = 1000


def load(run: Run) -> None:
    incoming = Import.objects.get(pk=run.job.params["import_id"])
    # What a dead attempt or an abandoned import left behind must not pass for a duplicate.
    erasing.purge_leftovers(run)
    erasing.remove_rows(run, incoming)

    writer = Writer(run, incoming)
    files = list(incoming.files.all())
    for number, file in enumerate(files):
        _load_file(run, writer, file, portion(run.progress, number / len(files), (number + 1) / len(files)))

    failures = [file.error for file in files if file.error]
    if len(failures) == len(files) == 1:
        raise InputError(failures[0]["template"], **failures[0]["values"])
    if len(failures) == len(files):
        raise InputError("None of the files could be imported. The report gives the reason for each.")
    _publish(run, incoming, files)
    shutil.rmtree(incoming.upload_folder, ignore_errors=True)


def _load_file(run: Run, writer: Writer, file: ImportedFile, progress: Progress) -> None:
    """All of the file, or none of it."""
    file.documents = file.sentences = file.labels = file.duplicates = file.skipped_count = 0
    file.skipped, file.error = [], None  # As an attempt that died may have left them.
    mark = erasing.Mark.now()
    try:
        for batch in _batches(file, progress):
            writer.write(batch, file)
        if not file.documents and not file.duplicates:
            raise InputError("Nothing in the file could be used. The reasons are listed with it.")
    except InputError as error:
        erasing.remove_rows(run, file.imported_in, after=mark)
        writer.companies.reload()
        file.documents = file.sentences = file.labels = file.duplicates = 0
        file.error = errors.store(error)
    with run.writing():
        file.save()


def _batches(file: ImportedFile, progress: Progress) -> Iterator[list[readers.Document]]:
    columns = {sheet: readers.Columns(**chosen) for sheet, chosen in (file.columns or {}).items()}
    batch: list[readers.Document] = []
    room = SHORT_BATCH
    reasons: dict[tuple[str, str], list[int]] = {}
    for found in readers.read(Path(file.path), name=file.name, columns=columns, progress=progress):
        if isinstance(found, readers.Skipped):
            _report(file, found, reasons)
            continue
        batch.append(found)
        room -= len(found.sentences)
        if room <= 0:
            yield batch
            batch, room = [], _batch_size()
    yield batch


def _batch_size() -> int:
    """SQLite has one writer at a time, so batches are short while anybody is labelling."""
    is_in_the_way = connection.vendor == "sqlite" and QueueItem.objects.filter(~queue.is_free()).exists()
    return SHORT_BATCH if is_in_the_way else LONG_BATCH


def _report(file: ImportedFile, skipped: readers.Skipped, reasons: dict[tuple[str, str], list[int]]) -> None:
    """Rows skipped for the same reason share a line."""
    file.skipped_count += 1
    key = (skipped.source, str(skipped.error))
    if key not in reasons:
        if len(reasons) == MAX_REPORTED_REASONS:
            return
        reasons[key] = []
        file.skipped.append(
            {"source": skipped.source, "error": errors.store(skipped.error), "rows": reasons[key]}
        )
    if skipped.row is not None and len(reasons[key]) < MAX_REPORTED_ROWS:
        reasons[key].append(skipped.row)


def _publish(run: Run, incoming: Import, files: list[ImportedFile]) -> None:
    totals = {
        name: sum(getattr(file, name) for file in files)
        for name in ("documents", "sentences", "labels", "duplicates", "skipped_count")
    }
    if totals["sentences"] > SHORT_BATCH:
        bulk.refresh_statistics(Company, Document, Sentence, Label)
    ids = Sentence.objects.filter(imported_in=incoming).aggregate(
        first_sentence_id=Min("id", default=0), last_sentence_id=Max("id", default=0)
    )
    with run.writing():
        Import.objects.filter(pk=incoming.pk).update(
            status=Import.Status.READY, sentence_count=totals["sentences"], **ids
        )
        if incoming.purpose == Import.Purpose.CORPUS and (totals["sentences"] or totals["labels"]):
            queue.withdraw_settled(run.project)
            queue.refresh(project=run.project)
            extractions.catch_up(project=run.project)
        if incoming.purpose == Import.Purpose.CORPUS and totals["sentences"] >= indexing.WORTH_INDEXING:
            jobs.submit(project=run.project, kind=Job.Kind.INDEX, import_id=incoming.pk)
        run.finish(**totals, failed_files=sum(bool(file.error) for file in files))
