"""The extraction job: score every sentence, in shards of whole documents."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import TypedDict

import numpy as np

from annotator.db import bulk
from annotator.models import ExtractedSentence, Extraction, Import, Job, ScoreShard, Sentence, Shard
from annotator.services.corpus import analysis, rows, token_cache
from annotator.services.extractions import scorers
from annotator.services.extractions.start import extractions_under_way, request_causes, successor_of
from annotator.services.jobs import shards
from annotator.services.jobs.payloads import ExtractParams, ExtractResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import model_store
from extractor.fast import FastPathReport
from extractor.progress import portion
from extractor.rules import filters

SHARD_SENTENCES = 8000
MIN_SHARDS = 8  # A small corpus is shared out too,
MIN_SHARD_SENTENCES = 500  # but not in crumbs.
PREPARING_SHARE = 0.05
KEPT_EXTRACTIONS = 5

ScoreParams = TypedDict("ScoreParams", {"import": int, "start": int, "end": int, "scorer": FastPathReport})
"""A shard: an import, a range of its sentence ids, and the report of what is to score them."""


class ScoreCounts(TypedDict):
    sentence_count: int
    filtered_count: int
    extracted_count: int


def extract(run: Run[ExtractParams, ExtractResult]) -> None:
    """Score the imports that the extraction does not have yet."""
    extraction = run.project.extraction_set.get(pk=run.params["extraction_id"])
    if extraction.model.is_erased:
        with run.writing():
            extraction = successor_of(extraction)
            run.params["extraction_id"] = extraction.pk
            Job.objects.filter(pk=run.job.pk).update(params=run.params)
    model_store.require_usable(extraction.model)
    shards.split(run, Shard.Step.SCORE, lambda: _plan(run, extraction))
    results = shards.run_all(run, Shard.Step.SCORE, portion(run.progress, PREPARING_SHARE, 1))
    with run.writing():
        planned = shards.in_step(run, Shard.Step.SCORE).values_list("params", flat=True)
        _add_pass(extraction, list(planned), results)
        request_causes(extraction)
        run.finish({"extraction": extraction.pk, "extracted": extraction.extracted_count})
    _prune(extraction)
    bulk.refresh_statistics(ExtractedSentence)


def _add_pass(extraction: Extraction, planned: list[ScoreParams], results: list[ScoreCounts]) -> None:
    extraction.refresh_from_db(from_queryset=Extraction.objects.select_for_update(no_key=True))
    scored = Counter[int]()  # Sentences, by import.
    for params, counts in zip(planned, results, strict=True):
        scored[params["import"]] += counts["sentence_count"]
        extraction.sentence_count += counts["sentence_count"]
        extraction.filtered_count += counts["filtered_count"]
        extraction.extracted_count += counts["extracted_count"]
    if planned:
        extraction.passes.append({**planned[0]["scorer"], "sentences": scored.total()})
    extraction.import_ids += list(scored)
    extraction.is_finished = True
    changed = ["sentence_count", "filtered_count", "extracted_count", "passes", "import_ids", "is_finished"]
    present = Import.objects.corpus().filter(pk__in=scored).values_list("id", "sentence_count")
    if dict(present) != dict(scored):  # Some of the text was erased meanwhile.
        extraction.has_erasures = True
        changed.append("has_erasures")
    extraction.save(update_fields=changed)


def _plan(run: Run, extraction: Extraction) -> Iterator[ScoreParams]:
    absent = Import.objects.filter(project=run.project).corpus().exclude(pk__in=extraction.import_ids)
    waiting = Import.objects.filter(pk__in=list(absent.values_list("id", flat=True))).order_by("id")
    if not waiting:
        return
    with run.writing():  # What a cancelled job left.
        extraction.scoreshard_set.filter(import_id__in=waiting.values("id")).delete()
        extraction.extractedsentence_set.filter(sentence__imported_in__in=waiting).delete()
    report = scorers.prepare(run, extraction, waiting, portion(run.progress, 0, PREPARING_SHARE))
    size = min(SHARD_SENTENCES, max(MIN_SHARD_SENTENCES, waiting.sentence_total() // MIN_SHARDS))
    for source in waiting:
        for start, end in pairwise(_shard_boundaries(source, size)):
            yield {"import": source.pk, "start": start, "end": end, "scorer": report}


def _shard_boundaries(source: Import, size: int) -> list[int]:
    """Sentence ids about `size` apart, each the start of a document, and then the import's end."""
    first, end = source.first_sentence_id, source.last_sentence_id + 1
    boundaries = {first, end}
    for aim in range(first + size, end, size):
        onwards = Sentence.objects.filter(imported_in=source, id__gte=aim, id__lt=aim + size).order_by("id")
        document = Sentence.objects.filter(document=onwards.values("document")[:1]).order_by("position")
        boundaries.update(document.values_list("id", flat=True)[:1])
    return sorted(boundaries)


def score_shard(attempt: shards.ShardRun[ScoreParams, ScoreCounts]) -> None:
    params = attempt.params
    extraction = Extraction.objects.select_related("model").get(pk=attempt.job.params["extraction_id"])
    extraction.model.project = attempt.project
    within = Sentence.objects.filter(
        imported_in=params["import"], id__gte=params["start"], id__lt=params["end"]
    )
    shard = rows.for_scoring(within.order_by("id"))
    ids = np.fromiter(shard, "<i8")

    # Filters come after scoring, so that they do not change who is whose neighbour.
    scores = scorers.score(attempt, extraction, params["scorer"], shard)
    passed = np.ones(len(ids), bool)
    if extraction.clues is not None or extraction.short_filter:
        analyser = analysis.analyser(attempt.project)
        with token_cache.using(analyser, shard):
            passed[:] = filters.passes(
                list(shard.values()), analyser, clues=extraction.clues, drop_short=extraction.short_filter
            )
    chosen = passed & (scores[:, 0] >= extraction.threshold)

    counts = ScoreCounts(
        sentence_count=len(ids), filtered_count=int((~passed).sum()), extracted_count=int(chosen.sum())
    )
    with attempt.writing():
        ScoreShard.objects.create(
            extraction=extraction,
            import_id=params["import"],
            first_id=params["start"],
            last_id=params["end"] - 1,
            sentence_ids=ids.tobytes(),
            scores=scores[:, :2].astype("<f2").tobytes(),
            flags=(passed * ScoreShard.PASSED + chosen * ScoreShard.EXTRACTED).astype("u1").tobytes(),
        )
        extracted = ((extraction.pk, pk) for pk in ids[chosen].tolist())
        bulk.insert(ExtractedSentence, ("extraction", "sentence"), extracted)
        attempt.finish(counts)


def _prune(newest: Extraction) -> None:
    """Drop the old extractions that no audit rests on, and those whose job gave up."""
    unaudited = Extraction.objects.filter(project=newest.project, audit=None, rival_audits=None)
    old = unaudited.filter(is_finished=True).order_by("-id")[KEPT_EXTRACTIONS:]
    unfinished = unaudited.filter(is_finished=False, id__lt=newest.pk)
    abandoned = unfinished.exclude(pk__in=extractions_under_way(newest.project))
    for extraction in [*old, *abandoned]:
        if extraction.pk != newest.project.scope.get("extraction"):  # The queue may be narrowed by it.
            extraction.delete()
