"""The import job. Any worker may read a file, but only this one writes, in the files' order.

So duplicates, companies and the order of sentences come out the same however many workers there are.
"""

import shutil
import socket
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Max, Min

from annotator import errors
from annotator.models import Company, Document, Import, ImportedFile, Job, Label, QueueItem, Sentence, Shard
from annotator.services import bulk, erasing, extractions, indexing, jobs, queue, shards, spooling, warming
from annotator.services.jobs import Run
from annotator.services.writing import Entry, Writer
from extractor.errors import InputError
from extractor.progress import Progress, portion

LONG_BATCH = 30_000  # Sentences. Each commit rewrites much of the index of fingerprints, so fewer are faster.
LARGE_FILE = 4 * 2**20  # Bytes. Such a file is better read by another worker while this one writes.
HEAD_START_SECONDS = 0.5


def load(run: Run) -> None:
    incoming = Import.objects.get(pk=run.job.params["import_id"])
    erasing.purge_leftovers(run)  # What an abandoned import left behind must not pass for a duplicate.

    files = list(incoming.files.all())
    if waiting := [file for file in files if not file.is_finished]:
        _share_out(run, waiting)
    writer = Writer(run, incoming)
    for number, file in enumerate(files):
        if not file.is_finished:
            share = portion(run.progress, number / len(files), (number + 1) / len(files))
            _load_file(run, writer, file, share)

    failures = [file.error for file in files if file.error]
    if len(failures) == len(files) == 1:
        raise errors.restore(failures[0])
    if len(failures) == len(files):
        raise InputError("None of the files could be imported. The report gives the reason for each.")
    _publish(run, incoming, files)
    shutil.rmtree(incoming.upload_folder, ignore_errors=True)


def _share_out(run: Run, files: list[ImportedFile]) -> None:
    large = {
        file.pk for file in files if file.location.exists() and file.location.stat().st_size > LARGE_FILE
    }

    def plan() -> Iterator[dict[str, Any]]:
        for file in files:
            host = "" if file.is_upload else socket.gethostname()
            yield {"file": file.pk, "is_large": file.pk in large, "host": host}

    shards.split(run, Shard.Step.READ, plan)
    # If the job has moved to another machine, its files must be there too, or it fails.
    shards.of(run, Shard.Step.READ).exclude(host="").update(host=socket.gethostname())
    first_is_large = files[0].pk in large
    if shards.call_workers(run.job, len(files) - 1 + first_is_large) and first_is_large:
        first = shards.of(run, Shard.Step.READ).filter(params__file=files[0].pk)
        deadline = time.monotonic() + HEAD_START_SECONDS
        while time.monotonic() < deadline and first.filter(state=Job.State.QUEUED).exists():
            time.sleep(shards.WAIT_SECONDS)


def _load_file(run: Run, writer: Writer, file: ImportedFile, progress: Progress) -> None:
    """All of the file, or none of it. Its counts commit with each batch, and tell a later attempt where to go on."""
    if file.mark is None:
        file.mark = erasing.Mark.now()
        with run.writing():
            file.save(update_fields=["mark"])
    _write(run, writer, file, progress)
    if not file.error and not file.documents_passed:
        file.error = errors.store(
            InputError("Nothing in the file could be used. The reasons are listed with it.")
        )
    if file.error:
        erasing.remove_rows(run, file.imported_in, after=erasing.Mark(*file.mark))
        writer.companies.forget()
        file.documents = file.sentences = file.labels = file.duplicates = 0
    file.is_finished = True
    with run.writing():
        file.save()
        Shard.objects.filter(pk__in=shards.of(run, Shard.Step.READ).values("id")[:1]).delete()


def _write(run: Run, writer: Writer, file: ImportedFile, progress: Progress) -> None:
    batch: list[Entry] = []
    spent: list[str] = []
    size = 0
    with closing(_entries(run, file, spent, progress)) as parts:
        for entries in parts:
            batch += entries
            size += sum(len(entry.sentences) for entry in entries)
            if batch and (not entries or size >= LONG_BATCH or _is_in_the_way()):
                writer.write(batch, file)
                batch, size = [], 0
                while spent:
                    default_storage.delete(spent.pop())
    file.refresh_from_db(fields=["skipped", "skipped_count", "error"])
    if batch and not file.error:
        writer.write(batch, file)
    for name in spent:
        default_storage.delete(name)


def _entries(run: Run, file: ImportedFile, spent: list[str], progress: Progress) -> Generator[list[Entry]]:
    """The documents not yet written: from the worker that reads the file, or from the file if none does.

    An empty list asks for those before it to be written now.
    """
    everything = shards.of(run, Shard.Step.READ)
    passed = file.documents_passed
    while shard := everything.first():  # Those of the files before it are gone.
        waiting = [part for part in spooling.parts_of(shard.result) if part.end > passed]
        for part in waiting:
            spent.append(part.name)
            # Its first documents may have come straight from the file, in an attempt that died.
            yield spooling.open_part(part)[passed - part.end :]
            passed = part.end
            progress(min(shard.progress, 0.99) * part.end / waiting[-1].end)
        if shard.state == Job.State.FAILED:
            raise errors.restore(shard.error)
        if shard.state == Job.State.DONE:
            return
        with shards.claimed(everything.filter(pk=shard.pk)) as attempt:
            if attempt:
                reading = spooling.Reading(attempt)
                for entries in reading.parts(passed):
                    yield entries
                    progress(reading.share)
                if not reading.file.error:
                    yield []  # Nothing was spooled, so all must be written before the shard counts as done.
                reading.finish()
                return
        if not waiting and not shards.work_on_one(everything.filter(params__is_large=False)):
            run.check()
            time.sleep(shards.WAIT_SECONDS)
    raise jobs.Interrupted


def _is_in_the_way() -> bool:
    """SQLite has one writer at a time, so batches are short while anybody is labelling."""
    return connection.vendor == "sqlite" and QueueItem.objects.filter(~queue.is_free()).exists()


def _publish(run: Run, incoming: Import, files: list[ImportedFile]) -> None:
    totals = {
        name: sum(getattr(file, name) for file in files)
        for name in ("documents", "sentences", "labels", "duplicates", "skipped_count")
    }
    if totals["sentences"] > bulk.LARGE_TABLE:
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
        if incoming.purpose == Import.Purpose.CORPUS:
            transaction.on_commit(lambda: warming.call_workers(run.job, totals["sentences"]))
        run.finish(**totals, failed_files=sum(bool(file.error) for file in files))
