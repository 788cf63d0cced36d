"""The extraction job: score every sentence, a shard of whole documents at a time."""

import numpy as np

from annotator.models import ExtractedSentence, Extraction, Import, Job, ScoreShard
from annotator.selectors import language, rows
from annotator.services import bulk, jobs, model_store
from extractor.progress import Progress, portion
from extractor.rules import filters

SHARD_SENTENCES = 4000
KEPT_EXTRACTIONS = 5


def extract(run: jobs.Run) -> None:
    extraction = Extraction.objects.get(pk=run.job.params["extraction_id"])
    with run.writing():  # What an attempt that died has left.
        extraction.scoreshard_set.all().delete()
        extraction.extractedsentence_set.all().delete()

    total = max(1, Import.objects.filter(pk__in=extraction.import_ids).sentence_total())
    for shard in rows.shards(extraction.import_ids, SHARD_SENTENCES):
        done = extraction.sentence_count
        _extract_shard(
            run, extraction, shard, portion(run.progress, done / total, (done + len(shard)) / total)
        )

    extraction.is_finished = True
    with run.writing():
        extraction.save(update_fields=["is_finished", "sentence_count", "filtered_count", "extracted_count"])
        run.finish(extraction=extraction.pk, extracted=extraction.extracted_count)
    _prune(extraction)


def _extract_shard(run: jobs.Run, extraction: Extraction, shard: rows.Rows, progress: Progress) -> None:
    sentences, ids = list(shard.values()), np.fromiter(shard, "<i8")
    # Filters come after scoring, so that they do not change who is whose neighbour.
    scores = model_store.load(extraction.model).predict(sentences, progress=progress)
    analyser = language.analyser(run.project)
    passed = np.array(
        filters.passes(sentences, analyser, clues=extraction.clues, drop_short=extraction.short_filter)
    )
    chosen = passed & (scores[:, 0] >= extraction.threshold)
    picked = zip(ids[chosen].tolist(), scores[chosen, :2].astype(float).round(4).tolist(), strict=True)
    with run.writing():
        ScoreShard.objects.create(
            extraction=extraction,
            sentence_ids=ids.tobytes(),
            scores=scores[:, :2].astype("<f2").tobytes(),
            flags=(passed * ScoreShard.PASSED + chosen * ScoreShard.EXTRACTED).astype("u1").tobytes(),
        )
        fields = ("extraction", "sentence", "p_factor", "p_related")
        bulk.insert(ExtractedSentence, fields, ((extraction.pk, pk, *pair) for pk, pair in picked))
    extraction.sentence_count += len(shard)
    extraction.filtered_count += int((~passed).sum())
    extraction.extracted_count += int(chosen.sum())


def _prune(newest: Extraction) -> None:
    """Drop the old extractions that no audit rests on, and those whose job gave up."""
    unaudited = Extraction.objects.filter(project=newest.project, audit=None, rival_audits=None).order_by(
        "-id"
    )
    under_way = [job.params["extraction_id"] for job in jobs.active().filter(kind=Job.Kind.EXTRACT)]
    abandoned = unaudited.filter(is_finished=False, id__lt=newest.pk).exclude(pk__in=under_way)
    for extraction in [*unaudited.filter(is_finished=True)[KEPT_EXTRACTIONS:], *abandoned]:
        extraction.delete()
