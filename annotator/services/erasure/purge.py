"""The job that finishes erasures, and clears away what failed imports leave. Any step of it may be done again."""

import shutil

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery

from annotator.db.bulk import empty_write_ahead_log
from annotator.models import (
    Company,
    Confirmation,
    Document,
    Duplicate,
    Erasure,
    Event,
    Import,
    Label,
    ListEntry,
    Project,
    Shard,
)
from annotator.services import events
from annotator.services.companies.attributes import refresh_attributes
from annotator.services.erasure.batches import (
    BATCH_ROWS,
    delete_import_rows,
    delete_in_batches,
    unlearn_companies,
)
from annotator.services.erasure.selection import Selection
from annotator.services.erasure.start import begin
from annotator.services.erasure.withdraw import hide_some, remove_erased_models, withdraw
from annotator.services.extractions.recount import recount
from annotator.services.jobs.runner import Run
from annotator.services.labelling import imported, queue
from annotator.services.learning import schedule
from annotator.services.projects.settings import update_project
from annotator.services.projects.sources import remove_empty_sources
from extractor.base.splits import chunks


def run_purge(run: Run) -> None:
    purge_leftovers(run)
    run.finish()


def purge_leftovers(run: Run) -> None:
    project = run.project
    _abandon_stranded(run)
    erasures = list(project.erasure_set.select_related("bin", "source", "user").order_by("id"))
    for erasure in erasures:
        after: int | None = 0
        while after is not None:
            with run.writing():
                after = hide_some(erasure, after)
        withdraw(erasure)
    # Not one that an erasure has hidden since, whose copies may not have been withdrawn yet.
    later = project.erasure_set.exclude(pk__in=[erasure.pk for erasure in erasures])
    hidden = list(project.import_set.filter(needs_purge=True))
    spared = {pk for erasure in later for pk in erasure.import_ids}
    hidden = [source for source in hidden if source.pk not in spared]
    for erasure in erasures:
        _delete_text(run, erasure)
    for source in hidden:
        _delete_import(run, source)
    if erasures or hidden:
        for extraction in project.extraction_set.filter(has_erasures=True):
            recount(extraction)
        remove_erased_models(project)
        _widen_queue(project)
        with run.writing():
            refresh_attributes(project)
            remove_empty_sources(project)
        for erasure in erasures:
            _finish(run, erasure)
        transaction.on_commit(empty_write_ahead_log)


def _abandon_stranded(run: Run) -> None:
    for source in run.project.import_set.stranded().select_related("job"):
        with run.writing():
            if not Import.objects.filter(pk=source.pk, status=source.status).update(
                status=Import.Status.ABANDONED, needs_purge=True
            ):
                continue  # A draft that has just been started.
            if source.job:
                names = list(source.files.values_list("name", flat=True))
                events.record(
                    project=run.project,
                    user=source.job.user,
                    action=Event.Action.ABANDON_IMPORT,
                    subject=source.name,
                    file_names=names,
                )
            # It may have been the last to hold some documents of an erased import.
            for lender in Import.objects.filter(pk__in=Selection.of(source).import_ids, is_erased=True):
                if (
                    Selection.of(lender).documents().exists()
                    and not Erasure.objects.filter(source=lender).exists()
                ):
                    begin(lender, None)


def _delete_text(run: Run, erasure: Erasure) -> None:
    selection = Selection.under_way(erasure)
    delete_in_batches(run, selection.sentences())
    delete_in_batches(run, selection.documents())
    if erasure.company_id:
        with run.writing():
            ListEntry.objects.filter(company=erasure.company_id).delete()
            Company.objects.filter(pk=erasure.company_id).delete()
    if source := erasure.source:
        delete_in_batches(run, Label.objects.filter(imported_in=source))
        delete_in_batches(run, Confirmation.objects.filter(imported_in=source))
        delete_in_batches(run, source.prediction_set.all())
        _hand_over(run, source, selection)
        delete_in_batches(run, source.duplicate_set.all())
        delete_in_batches(run, source.listentry_set.all())
        unlearn_companies(run, source)
        source.files.update(layouts=None, copies=[], kept_columns=None, dropped_columns=None)


def _hand_over(run: Run, source: Import, selection: Selection) -> None:
    """The documents that stay get the company, the labels and the causes that the imports which hold them gave."""
    holdings = selection.holdings().order_by("id")
    named_by_it = Document.objects.filter(
        mention__in=source.mention_set.all(), company__in=source.mention_set.values("company")
    )
    for ids in chunks(list(named_by_it.values_list("id", flat=True)), BATCH_ROWS):
        with run.writing():
            mention = Subquery(holdings.filter(document=OuterRef("pk")).values("mention")[:1])
            Document.objects.filter(id__among=ids).update(mention=mention)
    shared = Duplicate.objects.filter(document=OuterRef("document"), imported_in=source)
    affected = holdings.filter(Q(document__imported_in=source) | Q(Exists(shared)))
    labelled = affected.filter(Q(labels__isnull=False) | Q(causes__isnull=False))
    for holder in Import.objects.filter(pk__in=labelled.values("imported_in")).order_by("id"):
        for ids in chunks(list(labelled.filter(imported_in=holder).values_list("id", flat=True)), BATCH_ROWS):
            given = list(Duplicate.objects.filter(id__among=ids).values_list("document", "labels", "causes"))
            with run.writing():
                imported.add_labels(holder, imported.by_sentence((pk, labels) for pk, labels, _ in given))
                imported.add_causes(holder, imported.by_sentence((pk, causes) for pk, _, causes in given))


def _delete_import(run: Run, source: Import) -> None:
    Shard.objects.filter(job=source.job_id).delete()  # Waits for any that is just committing.
    delete_import_rows(run, source)
    unlearn_companies(run, source)
    delete_in_batches(run, source.searchslice_set.all())
    shutil.rmtree(source.upload_folder, ignore_errors=True)
    source.files.update(
        previews=[],
        copies=[],
        documents=0,
        sentences=0,
        labels=0,
        confirmations=0,
        duplicates=0,
        listed=0,
        predictions=0,
        unmatched=0,
    )
    Import.objects.filter(pk=source.pk).update(needs_purge=False)


def _finish(run: Run, erasure: Erasure) -> None:
    project = Project.objects.get(pk=run.project.pk)
    erasure.refresh_from_db(fields=["impact"])
    should_retrain = erasure.impact.get("models") and schedule.has_two_kinds(project)
    with run.writing():
        action = Event.Action.ERASE_IMPORT if erasure.source_id else Event.Action.ERASE_COMPANY
        events.record(
            project=project, user=erasure.user, action=action, subject=erasure.subject, **erasure.impact
        )
        erasure.bin.delete()  # And with it, the erasure.
        queue.request_refill(project=project)
        if should_retrain:
            schedule.retrain(project=project, user=None)


def _widen_queue(project: Project) -> None:
    """The queue cannot stay narrowed to a company or a document that is gone."""
    project.refresh_from_db()
    scope = dict(project.scope)
    if "company" in scope and not Company.objects.filter(pk=scope["company"]).exists():
        del scope["company"]
    if "document" in scope and not Document.objects.filter(pk=scope["document"]).exists():
        del scope["document"]
    update_project(project=project, user=None, scope=scope)
