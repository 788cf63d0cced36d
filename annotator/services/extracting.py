"""The extraction job: score every sentence, a shard of whole documents at a time."""

import numpy as np

from annotator.models import ExtractedSentence, Extraction, Import, Job, ScoreShard
from annotator.selectors import language, rows
from annotator.services import bulk, jobs, model_store
from extractor.progress import Progress, portion
from extractor.rules import filters

SHARD_SENTENCES = 4000
KEPT_EXTRACTIONS = 5
COUNTS = ("sentence_count", "filtered_count", "extracted_count")


def extract(run: jobs.Run) -> None:
    """Score each import that the extraction does not have yet, so that a second attempt takes up where one died."""
    extraction = run.project.extraction_set.get(pk=run.job.params["extraction_id"])
    waiting = Import.objects.filter(project=run.project).corpus().exclude(pk__in=extraction.import_ids)
    before, total = extraction.sentence_count, max(1, waiting.sentence_total())
    for source in waiting.order_by("id"):
        with run.writing():
            extraction.scoreshard_set.filter(import_id=source.pk).delete()
            extraction.extractedsentence_set.filter(sentence__imported_in=source).delete()
        for shard in rows.shards([source.pk], SHARD_SENTENCES):
            done = extraction.sentence_count - before
            progress = portion(run.progress, done / total, (done + len(shard)) / total)
            _extract_shard(run, extraction, source, shard, progress)
        extraction.import_ids.append(source.pk)
        with run.writing():
            has_shrunk = (
                not Import.objects.corpus()
                .filter(pk=source.pk, sentence_count=source.sentence_count)
                .exists()
            )
            extraction.has_erasures = has_shrunk
            extraction.save(update_fields=[*COUNTS, "import_ids", *["has_erasures"] * has_shrunk])

    extraction.is_finished = True
    with run.writing():
        extraction.save(update_fields=["is_finished"])
        run.finish(extraction=extraction.pk, extracted=extraction.extracted_count)
    _prune(extraction)


def _extract_shard(
    run: jobs.Run, extraction: Extraction, source: Import, shard: rows.Rows, progress: Progress
) -> None:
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
            import_id=source.pk,
            first_id=min(shard),
            last_id=max(shard),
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
