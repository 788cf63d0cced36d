"""The import job. Any worker may read a file, but only this one writes, in the files' order.

So duplicates, companies and the order of sentences come out the same however many workers there are.
"""

import shutil
import socket
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import groupby

from django.db import connection, transaction
from django.db.models import Count, Max, Min, QuerySet

from annotator import errors
from annotator.db import bulk
from annotator.models import (
    Company,
    CompanyAttribute,
    CompanyKey,
    Document,
    Event,
    Import,
    ImportedFile,
    Job,
    Label,
    ListEntry,
    Mention,
    Prediction,
    QueueItem,
    Sentence,
    Shard,
)
from annotator.services import events
from annotator.services.companies.attributes import companies_described_by, refresh_attributes
from annotator.services.companies.moves import unwanted
from annotator.services.companies.namesakes import tell_apart
from annotator.services.corpus import search_index
from annotator.services.corpus.versions import documents_changed
from annotator.services.erasure.batches import (
    Watermark,
    delete_import_rows,
    delete_in_batches,
    unlearn_companies,
)
from annotator.services.erasure.purge import purge_leftovers
from annotator.services.extractions.start import extract_new_imports
from annotator.services.imports import small_files
from annotator.services.imports.branch_numbers import numbers_of_other_clients
from annotator.services.imports.documents import PreparedDocument
from annotator.services.imports.predictions import replace_earlier
from annotator.services.imports.read import REPORTED, FileReader, Part, ReadShard, documents_in, stored_parts
from annotator.services.imports.write import BatchWriter
from annotator.services.jobs import runner, shards
from annotator.services.jobs.payloads import ImportParams, ImportResult
from annotator.services.jobs.runner import Run
from annotator.services.labelling import queue
from annotator.services.learning import model_store
from extractor.errors import InputError
from extractor.progress import Progress, nth_portion

BATCH_SENTENCES = 30_000  # Each commit rewrites much of the index of fingerprints, so fewer are faster.
LARGE_FILE = 4 * 2**20  # Bytes. Such a file is better read by another worker while this one writes.
HEAD_START_SECONDS = 0.5


def run_import(run: Run[ImportParams, ImportResult]) -> None:
    incoming = Import.objects.get(pk=run.params["import_id"])
    purge_leftovers(run)  # What an abandoned import left behind must not pass for a duplicate.
    files = list(incoming.files.all())
    _import_files(run, BatchWriter(run, incoming), files)
    failures = [file.error for file in files if file.error]
    if len(failures) == len(files) == 1:
        raise errors.deserialise(failures[0])
    if len(failures) == len(files):
        raise InputError("None of the files could be imported. The report gives the reason for each.")
    _publish(run, incoming, files)
    if sum(file.documents_seen for file in files) > bulk.LARGE_TABLE:
        bulk.refresh_statistics(CompanyAttribute, CompanyKey, ListEntry, Mention)
    shutil.rmtree(incoming.upload_folder, ignore_errors=True)


def _import_files(run: Run, writer: BatchWriter, files: list[ImportedFile]) -> None:
    waiting = [file for file in files if not file.is_finished]
    small = small_files.among(waiting)
    if others := [file for file in waiting if file.pk not in small]:
        _start_reading(run, others)
    progress = {file.pk: nth_portion(run.progress, number, len(files)) for number, file in enumerate(files)}

    def reported(some: Iterable[ImportedFile]) -> Iterator[ImportedFile]:
        for file in some:
            progress[file.pk](0)
            yield file

    for is_small, group in groupby(waiting, lambda file: file.pk in small):
        for file in small_files.import_runs(writer, reported(group)) if is_small else group:
            _import_file(run, writer, file, progress[file.pk])


def _is_large(file: ImportedFile) -> bool:
    return file.size > LARGE_FILE


def _to_read(file: ImportedFile) -> ReadShard:
    return {"file": file.pk, "is_large": _is_large(file)}


def _host_for(file: ImportedFile) -> str:
    """Only this machine can see files that were not uploaded. If the job moves to another, so must they."""
    return "" if file.is_upload else socket.gethostname()


def _shard_of(run: Run, file: ImportedFile) -> QuerySet[Shard]:
    return shards.in_step(run, Shard.Step.READ).filter(params__file=file.pk)


def _start_reading(run: Run, files: list[ImportedFile]) -> None:
    """Make a shard of each file, and offer them to the other workers."""
    host = _host_for(files[0])
    shards.split(run, Shard.Step.READ, lambda: map(_to_read, files), host)
    shards.in_step(run, Shard.Step.READ).exclude(host=host).update(host=host)

    if not _is_large(files[0]):
        shards.notify_workers(run.job, len(files) - 1)
    elif shards.notify_workers(run.job, len(files)):
        unclaimed = _shard_of(run, files[0]).filter(state=Job.State.QUEUED)
        deadline = time.monotonic() + HEAD_START_SECONDS
        while time.monotonic() < deadline and unclaimed.exists():
            time.sleep(shards.WAIT_SECONDS)


def _import_file(run: Run, writer: BatchWriter, file: ImportedFile, progress: Progress) -> None:
    """All of the file, or none of it. Its counts commit with each batch, and tell a later attempt where to go on."""
    writer.mentions.start_file()
    with run.writing():
        if file.mark is None:
            file.mark = Watermark.now()
            file.save(update_fields=["mark"])
        if not _shard_of(run, file).exists():  # A small file that turned out to need more care.
            Shard.objects.create(
                job=run.job, step=Shard.Step.READ, host=_host_for(file), params=_to_read(file)
            )
    _write_parts(run, writer, file, progress)
    if _restart_without_shared_codes(run, writer, file):
        _write_parts(run, writer, file, progress)
    if not file.error and not file.documents_seen:
        file.error = errors.serialise(
            InputError("Nothing in the file could be used. The reasons are listed with it.")
        )
    if file.error:
        _take_back(run, writer, file)
    file.is_finished = True
    with run.writing():
        file.save()
        _shard_of(run, file).delete()


def _restart_without_shared_codes(run: Run, writer: BatchWriter, file: ImportedFile) -> bool:
    """If its first reading found any, take the file back and queue it again. Returns whether it did."""
    shard = _shard_of(run, file).first()
    if not shard or "ignored_codes" in shard.params:
        return False
    # Saved first, since a later attempt could not tell from a file that is half taken back.
    ignored = sorted({*shard.result.get("shared_codes", ()), *numbers_of_other_clients(file)})
    if not ignored:
        return False
    with run.writing():
        Shard.objects.filter(pk=shard.pk).update(result=shard.result | {"shared_codes": ignored})
    _take_back(run, writer, file)
    params = shard.params | {"ignored_codes": ignored}
    with run.writing():
        file.save()
        Shard.objects.filter(pk=shard.pk).update(state=Job.State.QUEUED, params=params, result={}, progress=0)
    return True


def _take_back(run: Run, writer: BatchWriter, file: ImportedFile) -> None:
    """Delete what the file has written. The caller saves its counts."""
    mark = Watermark(*file.mark or ())
    delete_import_rows(run, file.imported_in, after=mark)
    unlearn_companies(run, file.imported_in, after=mark)
    writer.forget_companies()
    file.copies = []
    file.documents = file.sentences = file.labels = file.confirmations = file.duplicates = file.listed = 0
    file.predictions = file.unmatched = 0


def _write_parts(run: Run, writer: BatchWriter, file: ImportedFile, progress: Progress) -> None:
    batch: list[PreparedDocument] = []
    batched_parts: list[Part] = []
    sentences = 0
    with closing(_unwritten_parts(run, file, progress)) as parts:
        for part, documents in parts:
            batch += documents
            batched_parts.append(part)
            sentences += sum(len(document.sentences) or 1 for document in documents)
            if sentences >= BATCH_SENTENCES or _blocks_labelling():
                writer.write(batch, file)
                _delete(batched_parts)
                batch, batched_parts, sentences = [], [], 0
    file.refresh_from_db(fields=["columns", "layouts", *REPORTED])
    if batch and not file.error:
        writer.write(batch, file)
    _delete(batched_parts)


def _delete(parts: list[Part]) -> None:
    for part in parts:
        part.delete()


def _unwritten_parts(
    run: Run, file: ImportedFile, progress: Progress
) -> Generator[tuple[Part, list[PreparedDocument]]]:
    """Each part as soon as it is stored: by the worker that reads the file, which is this one if no other does."""
    reading = shards.in_step(run, Shard.Step.READ)
    seen = file.documents_seen
    while shard := _shard_of(run, file).first():
        new_parts = stored_parts(shard, after=seen)
        for part in new_parts:
            yield part, part.load()
            seen = part.end
            progress(min(shard.progress, 0.99) * part.end / new_parts[-1].end)
        if shard.state == Job.State.FAILED:
            raise errors.deserialise(shard.error)
        if shard.state == Job.State.DONE:
            return
        with shards.claimed(reading.filter(pk=shard.pk)) as attempt:
            if attempt:
                for part in stored_parts(attempt.shard, after=seen):  # By a worker that has just stopped.
                    yield part, part.load()
                reader = FileReader(attempt)
                for part, content in reader.store_parts():
                    yield part, documents_in(content)
                    progress(reader.share)
                return
        # While another worker reads this file, read a later one that will not take long.
        if not new_parts and not shards.run_one(reading.filter(params__is_large=False)):
            run.raise_if_interrupted()
            time.sleep(shards.WAIT_SECONDS)
    raise runner.Interrupted


def _blocks_labelling() -> bool:
    """SQLite has one writer at a time, so batches are short while anybody is labelling."""
    return connection.vendor == "sqlite" and QueueItem.objects.filter(~queue.is_free()).exists()


def _publish(run: Run[ImportParams, ImportResult], incoming: Import, files: list[ImportedFile]) -> None:
    totals = ImportResult(
        documents=sum(file.documents for file in files),
        sentences=sum(file.sentences for file in files),
        labels=sum(file.labels for file in files),
        confirmations=sum(file.confirmations for file in files),
        predictions=sum(file.predictions for file in files),
        unmatched=sum(file.unmatched for file in files),
        duplicates=sum(file.duplicates for file in files),
        skipped_count=sum(file.skipped_count for file in files),
        failed_files=sum(bool(file.error) for file in files),
    )
    if totals["sentences"] > bulk.LARGE_TABLE:
        bulk.refresh_statistics(Company, Document, Sentence, Label)
    if totals["predictions"] > bulk.LARGE_TABLE:
        bulk.refresh_statistics(Prediction)
    if totals["duplicates"]:  # Their files may name a company that an owner has corrected.
        with run.writing():
            tell_apart(incoming)
        delete_in_batches(run, unwanted(run.project).filter(pk__in=incoming.mention_set.values("company")))
    stored = Sentence.objects.filter(imported_in=incoming).aggregate(
        sentence_count=Count("*"),
        first_sentence_id=Min("id", default=0),
        last_sentence_id=Max("id", default=0),
    )
    with run.writing():
        Import.objects.filter(pk=incoming.pk).update(status=Import.Status.READY, **stored)
        if totals["predictions"]:
            replace_earlier(incoming)
            totals["predictions"] = incoming.prediction_set.count()  # A text may have come twice.
            queue.invalidate_cards(run.project)
        refresh_attributes(run.project, companies_described_by(incoming))
        documents_changed(run.project)
        _log(run, incoming, files, totals)
        if incoming.purpose == Import.Purpose.CORPUS:
            _start_follow_ups(run, incoming, totals)
        run.finish(totals)


def _log(run: Run, incoming: Import, files: list[ImportedFile], totals: ImportResult) -> None:
    events.record(
        project=run.project,
        user=run.job.user,
        action=Event.Action.IMPORT,
        subject=incoming.name,
        files=len(files),
        file_names=[file.name for file in files if not file.error],
        refused_names=[file.name for file in files if file.error],
        documents=totals["documents"],
        sentences=totals["sentences"],
        duplicates=totals["duplicates"],
    )


def _start_follow_ups(run: Run, incoming: Import, totals: ImportResult) -> None:
    if totals["sentences"] or totals["labels"]:
        queue.remove_answered(run.project)
        queue.request_refill(project=run.project)
        extract_new_imports(project=run.project)
    elif totals["predictions"]:
        queue.request_refill(project=run.project)
    if totals["sentences"] >= search_index.MIN_SENTENCES:
        runner.submit(run.project, Job.Kind.INDEX, ImportParams(import_id=incoming.pk))
    transaction.on_commit(lambda: model_store.warm_up_workers(run.job, totals["sentences"]))
