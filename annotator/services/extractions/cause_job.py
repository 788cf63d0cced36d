"""The stage after an extraction: find the causes of what it extracted, in shards. Each shows as soon as it is done."""

from collections.abc import Iterator
from typing import TypedDict

from django.db.models import QuerySet

from annotator.db import bulk
from annotator.models import Extraction, FoundCause, Import, Project, Shard
from annotator.services.corpus.versions import documents_changed
from annotator.services.extractions.job import MIN_SHARDS
from annotator.services.jobs import shards
from annotator.services.jobs.payloads import CausesParams, CausesResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import cause_reading
from annotator.services.results import cause_table, scores

SHARD_FACTORS = 4000
MIN_SHARD_FACTORS = 500

ShardParams = TypedDict("ShardParams", {"import": int, "start": int, "end": int})
"""An import, and a range of its sentence ids."""


def find_causes(run: Run[CausesParams, CausesResult]) -> None:
    """For the imports that do not have them yet."""
    extraction = run.project.extraction_set.filter(pk=run.params["extraction_id"]).first()
    if extraction is None:  # Pruned while this waited.
        run.finish({"sentences": 0, "causes": 0})
        return
    shards.split(run, Shard.Step.CAUSES, lambda: _plan(run, extraction))
    results: list[CausesResult] = shards.run_all(run, Shard.Step.CAUSES, run.progress)
    with run.writing():
        planned = shards.in_step(run, Shard.Step.CAUSES).values_list("params", flat=True)
        done = {*extraction.cause_import_ids, *(params["import"] for params in planned)}
        Extraction.objects.filter(pk=extraction.pk).update(cause_import_ids=sorted(done))
        documents_changed(run.project)
        run.finish(
            {
                "sentences": sum(result["sentences"] for result in results),
                "causes": sum(result["causes"] for result in results),
            }
        )
    bulk.refresh_statistics(FoundCause)
    _warm_cache(run.project)


def _warm_cache(project: Project) -> None:
    """So that the first reader does not wait."""
    project.refresh_from_db()
    cause_table.visible_to(project, None, scores.finished_extractions(project).first())


def _plan(run: Run[CausesParams, CausesResult], extraction: Extraction) -> Iterator[ShardParams]:
    with run.writing():
        _choose_model(extraction, renew=run.params["renew"])
    waiting = set(extraction.import_ids) - set(extraction.cause_import_ids)
    size = min(SHARD_FACTORS, max(MIN_SHARD_FACTORS, extraction.extracted_count // MIN_SHARDS))
    for source in Import.objects.corpus().filter(pk__in=waiting).order_by("id"):
        start, end = source.first_sentence_id, source.last_sentence_id + 1
        while following := _extracted(extraction, start, end)[size : size + 1].first():
            yield {"import": source.pk, "start": start, "end": following}
            start = following
        yield {"import": source.pk, "start": start, "end": end}


def _choose_model(extraction: Extraction, *, renew: bool) -> None:
    """All of an extraction's causes come from one model, so a change of model starts them again."""
    own, in_use = extraction.cause_model, Project.objects.get(pk=extraction.project_id).cause_model
    is_lost = own is not None and not own.can_find_causes
    if own != in_use and (renew or is_lost or not extraction.cause_import_ids):
        extraction.cause_model, extraction.cause_import_ids = in_use, []
        extraction.save(update_fields=["cause_model", "cause_import_ids"])


def _extracted(extraction: Extraction, start: int, end: int) -> QuerySet:
    within = extraction.extractedsentence_set.filter(sentence__gte=start, sentence__lt=end)
    return within.order_by("sentence").values_list("sentence", flat=True)


def read_shard(attempt: shards.ShardRun[ShardParams, CausesResult]) -> None:
    extraction = Extraction.objects.get(pk=attempt.job.params["extraction_id"])
    ids = list(_extracted(extraction, attempt.params["start"], attempt.params["end"]))
    readings = cause_reading.read(cause_reading.load(extraction.cause_model), ids)
    with attempt.writing():
        cause_reading.store(readings, extraction_id=extraction.pk, model_id=extraction.cause_model_id)
        attempt.finish({"sentences": len(readings), "causes": sum(len(each.causes) for each in readings)})
