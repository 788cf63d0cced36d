"""The extraction job: score every sentence, in shards of whole documents."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from annotator.models import ExtractedSentence, Extraction, Import, ScoreShard, Sentence, Shard
from annotator.selectors import language, rows
from annotator.services import bulk, extractions, jobs, scorers, shards, tokens
from extractor.progress import portion
from extractor.rules import filters

SHARD_SENTENCES = 8000
FEWEST_SHARDS = 8  # A small corpus is shared out too,
SHORTEST_SHARD = 500  # but not in crumbs.
PREPARING_SHARE = 0.05
KEPT_EXTRACTIONS = 5
COUNTS = ("sentence_count", "filtered_count", "extracted_count")


def extract(run: jobs.Run) -> None:
    """Score the imports that the extraction does not have yet."""
    extraction = run.project.extraction_set.get(pk=run.job.params["extraction_id"])
    shards.split(run, Shard.Step.SCORE, lambda: _plan(run, extraction))
    results = shards.see_through(run, Shard.Step.SCORE, portion(run.progress, PREPARING_SHARE, 1))
    planned = list(shards.of(run, Shard.Step.SCORE).values_list("params", flat=True))

    scored = dict.fromkeys((params["import"] for params in planned), 0)
    for params, result in zip(planned, results, strict=False):  # Fewer only if the job was cancelled.
        scored[params["import"]] += result["sentence_count"]
    with run.writing():
        extraction.refresh_from_db()
        for name in COUNTS:
            setattr(extraction, name, getattr(extraction, name) + sum(result[name] for result in results))
        if planned:
            extraction.passes.append(planned[0]["scorer"] | {"sentences": sum(scored.values())})
        present = dict(Import.objects.corpus().filter(pk__in=scored).values_list("id", "sentence_count"))
        extraction.has_erasures = has_shrunk = present != scored
        extraction.import_ids += scored
        extraction.is_finished = True
        changed = [*COUNTS, "passes", "import_ids", "is_finished", *["has_erasures"] * has_shrunk]
        extraction.save(update_fields=changed)
        run.finish(extraction=extraction.pk, extracted=extraction.extracted_count)
    _prune(extraction)


def _plan(run: jobs.Run, extraction: Extraction) -> Iterator[dict[str, Any]]:
    absent = Import.objects.filter(project=run.project).corpus().exclude(pk__in=extraction.import_ids)
    waiting = Import.objects.filter(pk__in=list(absent.values_list("id", flat=True))).order_by("id")
    if not waiting:
        return
    with run.writing():  # What a cancelled job left.
        extraction.scoreshard_set.filter(import_id__in=waiting.values("id")).delete()
        extraction.extractedsentence_set.filter(sentence__imported_in__in=waiting).delete()
    report = scorers.prepare(run, extraction, waiting, portion(run.progress, 0, PREPARING_SHARE))
    size = min(SHARD_SENTENCES, max(SHORTEST_SHARD, waiting.sentence_total() // FEWEST_SHARDS))
    for source in waiting:
        for start, end in pairwise(_cuts(source, size)):
            yield {"import": source.pk, "start": start, "end": end, "scorer": report}


def _cuts(source: Import, size: int) -> list[int]:
    """Sentence ids about `size` apart, each the start of a document, and then the import's end."""
    first, end = source.first_sentence_id, source.last_sentence_id + 1
    cuts = {first, end}
    for aim in range(first + size, end, size):
        onwards = Sentence.objects.filter(imported_in=source, id__gte=aim, id__lt=aim + size).order_by("id")
        opening = Sentence.objects.filter(document=onwards.values("document")[:1]).order_by("position")
        cuts.update(opening.values_list("id", flat=True)[:1])
    return sorted(cuts)


def score_shard(attempt: shards.ShardRun) -> None:
    params = attempt.params
    extraction = Extraction.objects.select_related("model").get(pk=attempt.job.params["extraction_id"])
    extraction.model.project = attempt.project
    within = Sentence.objects.filter(
        imported_in=params["import"], id__gte=params["start"], id__lt=params["end"]
    )
    shard = rows.bare(within.order_by("id"))
    ids = np.fromiter(shard, "<i8")

    # Filters come after scoring, so that they do not change who is whose neighbour.
    scores = scorers.score(attempt, extraction, params["scorer"], shard)
    passed = np.ones(len(ids), bool)
    if extraction.clues is not None or extraction.short_filter:
        with tokens.kept(analyser := language.analyser(attempt.project), shard):
            passed[:] = filters.passes(
                list(shard.values()), analyser, clues=extraction.clues, drop_short=extraction.short_filter
            )
    chosen = passed & (scores[:, 0] >= extraction.threshold)

    picked = zip(ids[chosen].tolist(), scores[chosen, :2].astype(float).round(4).tolist(), strict=True)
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
        fields = ("extraction", "sentence", "p_factor", "p_related")
        bulk.insert(ExtractedSentence, fields, ((extraction.pk, pk, *pair) for pk, pair in picked))
        attempt.finish(
            sentence_count=len(ids), filtered_count=int((~passed).sum()), extracted_count=int(chosen.sum())
        )


def _prune(newest: Extraction) -> None:
    """Drop the old extractions that no audit rests on, and those whose job gave up."""
    unaudited = Extraction.objects.filter(project=newest.project, audit=None, rival_audits=None).order_by(
        "-id"
    )
    abandoned = unaudited.filter(is_finished=False, id__lt=newest.pk).exclude(
        pk__in=extractions.under_way(newest.project)
    )
    for extraction in [*unaudited.filter(is_finished=True)[KEPT_EXTRACTIONS:], *abandoned]:
        extraction.delete()
