"""The first half of an erasure: put the text out of sight, and retire all that holds a copy of it.

It is done when the erasure is asked for, and again by its job, which makes up for any race or crash.
"""

import shutil
from collections import Counter

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from annotator.db.locks import lock_project
from annotator.models import (
    Audit,
    Clue,
    Document,
    Erasure,
    Import,
    ImportedFile,
    Job,
    Project,
    QueueItem,
    Sentence,
    Strategy,
    TrainedModel,
)
from annotator.services.companies.keywords import forget_keywords
from annotator.services.corpus.versions import documents_changed
from annotator.services.erasure import backups
from annotator.services.erasure.impact import (
    audits_holding,
    gold_folders,
    gold_sets_in,
    is_about,
    models_holding,
)
from annotator.services.erasure.selection import Selection
from annotator.services.jobs import runner
from annotator.services.labelling import queue
from annotator.services.learning import cause_models, current_model, model_store

HIDDEN_AT_ONCE = 30_000  # Sentences: a fraction of a second.


def hide_some(erasure: Erasure, after: int = 0) -> int | None:
    """Inside a transaction. Returns the id of the sentence to go on after, or None once all is out of sight."""
    lock_project(erasure.project)  # Or two erasures of the same sentence would both count it.
    selection = Selection.under_way(erasure)
    visible = Import.objects.filter(project=erasure.project, status=Import.Status.READY)
    if erasure.source_id:  # An import that loses all of its text is hidden whole, however large it is.
        keeps_some = Exists(selection.kept_documents().filter(imported_in=OuterRef("pk")))
        emptied = visible.filter(~keeps_some, pk__in=erasure.import_ids)
        emptied.update(status=Import.Status.ERASED, needs_purge=True, sentence_count=0)
    going = selection.sentences().filter(imported_in__in=list(visible), id__gt=after).order_by("id")
    batch = dict(going.values_list("id", "document")[:HIDDEN_AT_ONCE])
    documents = set(batch.values())
    sentences = Sentence.objects.filter(document__among=documents)
    counts = Counter(sentences.values_list("imported_in", flat=True))
    for source, count in counts.items():
        Import.objects.filter(pk=source).update(sentence_count=F("sentence_count") - count)
    erasure.import_ids = sorted({*erasure.import_ids, *counts})  # One may have ended since it was asked for.
    erasure.save(update_fields=["import_ids"])
    sentences.update(imported_in=erasure.bin_id)
    Document.objects.filter(id__among=documents).update(imported_in=erasure.bin_id)
    documents_changed(erasure.project)
    return max(batch) if len(batch) == HIDDEN_AT_ONCE else None


def withdraw(erasure: Erasure) -> None:
    project, selection = erasure.project, Selection.under_way(erasure)
    sentences = selection.sentences()
    if erasure.source and erasure.source.prediction_set.exists():  # Their text may be another import's.
        queue.invalidate_cards(project)
        ImportedFile.objects.filter(imported_in=erasure.source).update(skipped=[])
        backups.remove_since(erasure.bin.created_at)
    if not sentences.exists():
        if selection.describing():
            _withdraw_attributes(erasure, selection)
        return
    folders = gold_folders(selection)
    audits = list(audits_holding(project, sentences))
    with transaction.atomic():
        # They may have read the text. Jobs are locked before their project, in the order that workers take them.
        runner.restart(project.job_set.exclude(lane=Job.Lane.FILES))
        lock_project(project)
        gold_sets_in(project, folders).update(is_withdrawn=True)
        Audit.objects.filter(pk__in=[audit.pk for audit in audits]).update(is_withdrawn=True)
        lines = [line for audit in audits for line in (audit.line, audit.cause_line)]
        QueueItem.objects.filter(Q(line__in=lines) | is_about(sentences), project=project).delete()
        touched = [
            each.pk for each in project.extraction_set.all() if set(erasure.import_ids) & set(each.import_ids)
        ]
        project.extraction_set.filter(pk__in=touched).update(has_erasures=True)
        Clue.objects.filter(project=project).update(examples=[])
        # Reasons may quote the text.
        ImportedFile.objects.filter(imported_in__in=[*erasure.import_ids, *selection.describing()]).update(
            skipped=[]
        )
        forget_keywords(project)
        if not erasure.keeps_models:
            _erase_models(erasure, models_holding(project, sentences))
        model_store.prune_fast_paths(project, also_in_use=True)
    for folder in [*folders, *(gold.folder for gold in project.goldset_set.filter(is_withdrawn=True))]:
        shutil.rmtree(folder, ignore_errors=True)
    remove_erased_models(project)
    backups.remove_since(erasure.bin.created_at)


def _withdraw_attributes(erasure: Erasure, selection: Selection) -> None:
    """For an import that has no text of its own to lose, such as a list of companies."""
    folders = gold_folders(selection)
    gold_sets_in(erasure.project, folders).update(is_withdrawn=True)
    ImportedFile.objects.filter(imported_in__in=selection.describing()).update(skipped=[])
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    backups.remove_since(erasure.bin.created_at)


def _erase_models(erasure: Erasure, models: list[TrainedModel]) -> None:
    """Their rows stay, for the labels that name them."""
    if not models:
        return
    project = Project.objects.get(pk=erasure.project_id)
    project.trainedmodel_set.filter(pk__in=[model.pk for model in models]).update(is_erased=True)
    project.extraction_set.filter(model__in=models).update(has_erasures=True)
    erasure.impact["models"] = sorted(
        {*erasure.impact.get("models", ()), *(model.number for model in models)}
    )
    Erasure.objects.filter(pk=erasure.pk).update(impact=erasure.impact)
    if project.strategy == Strategy.WATCHERS and not model_store.similarity_model(project):
        project.strategy = Strategy.TEACH
        project.save(update_fields=["strategy"])
        queue.clear(project)
    if project.model in models:
        current_model.fall_back(project=project)
    if project.cause_model in models:
        cause_models.fall_back(project=project)


def remove_erased_models(project: Project) -> None:
    """A row forgets its folder only once that has gone, so that a crash cannot leave one behind."""
    for record in project.trainedmodel_set.filter(is_erased=True).exclude(folder_name=""):
        shutil.rmtree(record.folder, ignore_errors=True)
        if not record.folder.exists():
            TrainedModel.objects.filter(pk=record.pk).update(folder_name="")
