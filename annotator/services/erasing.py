"""Erase an import or a company, and clear away what failed imports leave. Rows go in short transactions."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple, Self

from django.db import connection, transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotator.errors import Conflict
from annotator.models import (
    Audit,
    Clue,
    Company,
    Document,
    Event,
    GoldSet,
    Import,
    ImportedFile,
    Job,
    Label,
    Project,
    QueueItem,
    Sentence,
    Shard,
    User,
)
from annotator.services import bulk, events, gold_files, jobs, model_store, projects, queue

BATCH_ROWS = 2000


class Mark(NamedTuple):
    """A point in time, as the newest ids."""

    document: int = 0
    sentence: int = 0
    label: int = 0

    @classmethod
    def now(cls) -> Self:
        return cls(*map(bulk.newest_id, (Document, Sentence, Label)))


def _sentences_of(target: Import | Company) -> QuerySet[Sentence]:
    if isinstance(target, Import):
        return Sentence.objects.filter(imported_in=target)
    return Sentence.objects.filter(document__company=target)


def _gold_sets_in(project: Project, folders: list[Path]) -> QuerySet[GoldSet]:
    return project.goldset_set.filter(is_withdrawn=False, folder_name__in=[folder.name for folder in folders])


def _is_about(sentences: QuerySet[Sentence]) -> Q:
    """Not `sentence__in`: beside an OR, PostgreSQL reads all the sentences again for each row."""
    return Q(Exists(sentences.filter(pk=OuterRef("sentence"))))


def _audits_holding(project: Project, sentences: QuerySet[Sentence]) -> QuerySet[Audit]:
    return Audit.objects.filter(project=project, is_withdrawn=False, items__sentence__in=sentences).distinct()


def impact(target: Import | Company) -> dict[str, Any]:
    """What would go with it."""
    sentences = _sentences_of(target)
    models = target.project.trainedmodel_set.exclude(folder_name="").order_by("number")
    going = _is_about(sentences) | (Q(imported_in=target) if isinstance(target, Import) else Q())
    labels = Label.objects.filter(going, project=target.project, is_current=True)
    folders = gold_files.folders_holding(target.project, sentences)
    groups = labels.values("value", person=F("user__username")).annotate(count=Count("*"))
    return {
        "documents": target.document_set.count(),
        "sentences": sentences.count(),
        "labels": list(groups.order_by("person", "value")),
        "gold_sets": [gold.number for gold in _gold_sets_in(target.project, folders).order_by("number")],
        "models": [
            model.number for model in models if sentences.filter(id__among=model_store.inputs(model)).exists()
        ],
        "audits": [audit.pk for audit in _audits_holding(target.project, sentences)],
    }


def _withdraw(project: Project, sentences: QuerySet[Sentence]) -> None:
    """Retire everything that holds a copy of this text, or a figure that rests on it."""
    folders = gold_files.folders_holding(project, sentences)
    audits = list(_audits_holding(project, sentences))
    sources = set(sentences.values_list("imported_in", flat=True).distinct())
    with transaction.atomic():
        queue.lock(project)
        _gold_sets_in(project, folders).update(is_withdrawn=True)
        Audit.objects.filter(pk__in=[audit.pk for audit in audits]).update(is_withdrawn=True)
        lines = [audit.line for audit in audits]
        QueueItem.objects.filter(Q(line__in=lines) | _is_about(sentences), project=project).delete()
        touched = [
            e.pk
            for e in project.extraction_set.all()
            if not e.is_finished or sources.intersection(e.import_ids)
        ]
        project.extraction_set.filter(pk__in=touched).update(has_erasures=True)
        Clue.objects.filter(project=project).update(examples=[])
        ImportedFile.objects.filter(imported_in__in=sources).update(skipped=[])  # Reasons may quote the text.
        projects.forget_keywords(project)
    for folder in [*folders, *(gold.folder for gold in project.goldset_set.filter(is_withdrawn=True))]:
        shutil.rmtree(folder, ignore_errors=True)
    model_store.prune_fast_paths(project)


def erase_import(*, target: Import, user: User) -> Job:
    """Its text is out of sight at once; a job then deletes the rows."""
    if target.status == Import.Status.LOADING and target.job and target.job.is_active:
        raise Conflict("This import is still running. Cancel it instead.")
    was_ready = target.status == Import.Status.READY
    details = impact(target)
    with transaction.atomic():
        status = Import.Status.ERASED if was_ready else Import.Status.ABANDONED
        unchanged = Import.objects.filter(pk=target.pk, status=target.status).exclude(
            status=Import.Status.ERASED
        )
        if unchanged.update(status=status, needs_purge=True, sentence_count=0) and was_ready:
            _log(Event.Action.ERASE_IMPORT, target, user, details)
        job = jobs.submit(project=target.project, kind=Job.Kind.PURGE, user=user)
    _withdraw(target.project, _sentences_of(target))
    return job


def erase_company(*, target: Company, user: User) -> Job:
    details = impact(target)
    with transaction.atomic():
        _log(Event.Action.ERASE_COMPANY, target, user, details)
        return jobs.submit(
            project=target.project, kind=Job.Kind.ERASE_COMPANY, user=user, company_id=target.pk
        )


def _log(action: Event.Action, target: Import | Company, user: User, details: dict[str, Any]) -> None:
    events.record(project=target.project, user=user, action=action, subject=target.name, **details)


def run_purge(run: jobs.Run) -> None:
    purge_leftovers(run)
    run.finish()


def purge_leftovers(run: jobs.Run) -> None:
    imports = Import.objects.filter(project=run.project)
    imports.stranded().update(status=Import.Status.ABANDONED, needs_purge=True)
    for dead in imports.filter(needs_purge=True):
        if dead.status == Import.Status.ERASED:
            _withdraw(run.project, _sentences_of(dead))
        Shard.objects.filter(job=dead.job_id).delete()  # Waits for any that is just committing.
        remove_rows(run, dead)
        delete_rows(run, dead.searchslice_set.all())
        shutil.rmtree(dead.upload_folder, ignore_errors=True)
        dead.files.update(previews=[], documents=0, sentences=0, labels=0, duplicates=0)
        imports.filter(pk=dead.pk).update(needs_purge=False)
        _widen_queue(run.project)
        transaction.on_commit(empty_write_ahead_log)


def remove_rows(run: jobs.Run, source: Import, after: Mark = Mark()) -> None:  # noqa: B008
    """Delete what an import has written since a mark, and the companies that only those rows named."""
    delete_rows(run, Label.objects.filter(imported_in=source, id__gt=after.label))
    delete_rows(run, Sentence.objects.filter(imported_in=source, id__gt=after.sentence))
    if delete_rows(run, Document.objects.filter(imported_in=source, id__gt=after.document)):
        has_documents = Exists(Document.objects.filter(company=OuterRef("pk")))
        delete_rows(run, Company.objects.filter(~has_documents, project=run.project))


def run_company_erasure(run: jobs.Run) -> None:
    company = Company.objects.filter(pk=run.job.params["company_id"]).first()
    if company:
        sentences = _sentences_of(company)
        _withdraw(run.project, sentences)
        for source in Import.objects.filter(document__company=company).distinct():
            delete_rows(run, sentences.filter(imported_in=source))
            left = Sentence.objects.filter(imported_in=source).count()
            Import.objects.filter(pk=source.pk, status=Import.Status.READY).update(sentence_count=left)
        delete_rows(run, Document.objects.filter(company=company))
        company.delete()
        _widen_queue(run.project)
        transaction.on_commit(empty_write_ahead_log)
    run.finish()


def _widen_queue(project: Project) -> None:
    """The queue cannot stay narrowed to a company or a document that is gone."""
    project.refresh_from_db()
    tables: dict[str, Any] = {"company": Company, "document": Document}
    gone = {
        name
        for name, table in tables.items()
        if not table.objects.filter(pk=project.scope.get(name)).exists()
    }
    projects.update(
        project=project, user=None, scope={n: v for n, v in project.scope.items() if n not in gone}
    )


def delete_rows(run: jobs.Run, rows: QuerySet[Any]) -> int:
    """Each batch starts after the last, or PostgreSQL would step over all the dead rows again."""
    deleted = last = 0
    while ids := list(rows.filter(id__gt=last).order_by("id").values_list("id", flat=True)[:BATCH_ROWS]):
        with run.writing():
            deleted += rows.model.objects.filter(id__among=ids).only("id").delete()[0]
        last = ids[-1]
    return deleted


def empty_write_ahead_log() -> None:
    """SQLite zeroes deleted rows, but its log keeps older copies. A long reader makes it give up, not wait."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            patience = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
            for pragma in ("busy_timeout=500", "wal_checkpoint(TRUNCATE)", f"busy_timeout={patience}"):
                cursor.execute(f"PRAGMA {pragma}")
