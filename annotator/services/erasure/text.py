"""Erase an import or a company, and clear away what failed imports leave."""

import shutil

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.db.bulk import empty_write_ahead_log
from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import (
    Audit,
    Clue,
    Company,
    Document,
    Event,
    Import,
    ImportedFile,
    Job,
    Project,
    QueueItem,
    Sentence,
    Shard,
    User,
)
from annotator.services import events
from annotator.services.companies.keywords import forget_keywords
from annotator.services.erasure.batches import delete_import_rows, delete_in_batches
from annotator.services.erasure.impact import (
    Impact,
    audits_holding,
    erasure_impact,
    gold_sets_in,
    is_about,
    sentences_of,
)
from annotator.services.gold_sets.files import folders_holding
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import EraseCompanyParams
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store
from annotator.services.projects.settings import update_project


def _withdraw(project: Project, sentences: QuerySet[Sentence]) -> None:
    """Retire everything that holds a copy of this text, or a figure that rests on it."""
    folders = folders_holding(project, sentences)
    audits = list(audits_holding(project, sentences))
    sources = set(sentences.values_list("imported_in", flat=True).distinct())
    with transaction.atomic():
        lock_project(project)
        gold_sets_in(project, folders).update(is_withdrawn=True)
        Audit.objects.filter(pk__in=[audit.pk for audit in audits]).update(is_withdrawn=True)
        lines = [audit.line for audit in audits]
        QueueItem.objects.filter(Q(line__in=lines) | is_about(sentences), project=project).delete()
        touched = [
            extraction.pk
            for extraction in project.extraction_set.all()
            if not extraction.is_finished or sources.intersection(extraction.import_ids)
        ]
        project.extraction_set.filter(pk__in=touched).update(has_erasures=True)
        Clue.objects.filter(project=project).update(examples=[])
        ImportedFile.objects.filter(imported_in__in=sources).update(skipped=[])  # Reasons may quote the text.
        forget_keywords(project)
    for folder in [*folders, *(gold.folder for gold in project.goldset_set.filter(is_withdrawn=True))]:
        shutil.rmtree(folder, ignore_errors=True)
    model_store.prune_fast_paths(project)


def erase(*, target: Import | Company, user: User) -> Job:
    return _erase_import(target, user) if isinstance(target, Import) else _erase_company(target, user)


def _erase_import(target: Import, user: User) -> Job:
    """Its text is out of sight at once; a job then deletes the rows."""
    if target.status == Import.Status.LOADING and target.job and target.job.is_active:
        raise Conflict("This import is still running. Cancel it instead.")
    was_ready = target.status == Import.Status.READY
    impact = erasure_impact(target)
    with transaction.atomic():
        status = Import.Status.ERASED if was_ready else Import.Status.ABANDONED
        unchanged = Import.objects.filter(pk=target.pk, status=target.status).exclude(
            status=Import.Status.ERASED
        )
        if unchanged.update(status=status, needs_purge=True, sentence_count=0) and was_ready:
            _log(Event.Action.ERASE_IMPORT, target, user, impact)
        job = runner.submit(target.project, Job.Kind.PURGE, user=user)
    _withdraw(target.project, sentences_of(target))
    return job


def _erase_company(target: Company, user: User) -> Job:
    impact = erasure_impact(target)
    with transaction.atomic():
        _log(Event.Action.ERASE_COMPANY, target, user, impact)
        params = EraseCompanyParams(company_id=target.pk)
        return runner.submit(target.project, Job.Kind.ERASE_COMPANY, params, user=user)


def _log(action: Event.Action, target: Import | Company, user: User, impact: Impact) -> None:
    events.record(project=target.project, user=user, action=action, subject=target.name, **impact)


def run_purge(run: Run) -> None:
    purge_leftovers(run)
    run.finish()


def purge_leftovers(run: Run) -> None:
    imports = Import.objects.filter(project=run.project)
    imports.stranded().update(status=Import.Status.ABANDONED, needs_purge=True)
    for source in imports.filter(needs_purge=True):
        if source.status == Import.Status.ERASED:
            _withdraw(run.project, sentences_of(source))
        Shard.objects.filter(job=source.job_id).delete()  # Waits for any that is just committing.
        delete_import_rows(run, source)
        delete_in_batches(run, source.searchslice_set.all())
        shutil.rmtree(source.upload_folder, ignore_errors=True)
        source.files.update(previews=[], documents=0, sentences=0, labels=0, duplicates=0)
        imports.filter(pk=source.pk).update(needs_purge=False)
        _widen_queue(run.project)
        transaction.on_commit(empty_write_ahead_log)


def run_company_erasure(run: Run[EraseCompanyParams, None]) -> None:
    company = Company.objects.filter(pk=run.params["company_id"]).first()
    if company:
        sentences = sentences_of(company)
        _withdraw(run.project, sentences)
        for source in Import.objects.filter(document__company=company).distinct():
            delete_in_batches(run, sentences.filter(imported_in=source))
            left = Sentence.objects.filter(imported_in=source).count()
            Import.objects.filter(pk=source.pk, status=Import.Status.READY).update(sentence_count=left)
        delete_in_batches(run, Document.objects.filter(company=company))
        company.delete()
        _widen_queue(run.project)
        transaction.on_commit(empty_write_ahead_log)
    run.finish()


def _widen_queue(project: Project) -> None:
    """The queue cannot stay narrowed to a company or a document that is gone."""
    project.refresh_from_db()
    scope = dict(project.scope)
    if "company" in scope and not Company.objects.filter(pk=scope["company"]).exists():
        del scope["company"]
    if "document" in scope and not Document.objects.filter(pk=scope["document"]).exists():
        del scope["document"]
    update_project(project=project, user=None, scope=scope)
