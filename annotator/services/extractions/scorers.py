"""What scores an extraction's text: a fast path, kept beside its model for the other workers, or the model itself."""

import functools
from pathlib import Path

import numpy as np

from annotator.models import Extraction, Job, TrainedModel
from annotator.models.imports import ImportQuerySet
from annotator.services.corpus import rows, sampling, token_cache
from annotator.services.jobs import runner
from annotator.services.learning import model_store
from extractor import fast
from extractor.models.model import Model
from extractor.progress import Progress
from extractor.sentences import Sentence

FULL_MODEL_REPORT: fast.FastPathReport = {
    "is_fast": False,
    "reason": "asked",
    "checked": 0,
    "agreement": None,
}


def _folder(record: TrainedModel, job: int) -> Path:
    return record.folder / model_store.FAST_FOLDER / str(job)


def _model(extraction: Extraction) -> Model:
    model = model_store.load(extraction.model)
    model.threshold = extraction.threshold
    return model


def prepare(
    run: runner.Run, extraction: Extraction, text: ImportQuerySet, progress: Progress
) -> fast.FastPathReport:
    """Derive a fast path, and check it on this very text. Returns the report, which `score` takes."""
    if extraction.full_model:
        return FULL_MODEL_REPORT
    model_store.warm_up_workers(run.job, text.sentence_total())
    model = _model(extraction)
    with token_cache.using(model.analyser) as add_to_cache:

        def draw(about: int, seed: int) -> list[Sentence]:
            return list(add_to_cache(rows.sample_runs(text, about, seed)).values())

        known = _newest_fast_path(extraction.model, model)
        # The job's own worker and those that lend a hand would share the full model's work.
        workers = 1 + runner.live_workers().filter(lane=Job.Lane.SHARDS).count()
        scorer = fast.prepare(
            model,
            draw,
            text.sentence_total(),
            known=known,
            patience=fast.scorer.PATIENCE * workers,
            seed=sampling.new_seed(),
            progress=progress,
        )
    if scorer.cascade:  # Even one that failed is a better start for the next.
        scorer.save(_folder(extraction.model, run.job.pk))
        model_store.prune_fast_paths(run.project, extraction.model.folder_name)
    return scorer.report


def _newest_fast_path(record: TrainedModel, model: Model) -> fast.Scorer | None:
    saved = (record.folder / model_store.FAST_FOLDER).glob(f"*/{model_store.MANIFEST}")
    newest = max((int(manifest.parent.name) for manifest in saved), default=None)
    return fast.load(_folder(record, newest), model) if newest else None


def score(
    attempt: runner.Run, extraction: Extraction, report: fast.FastPathReport, found: rows.Rows
) -> np.ndarray:
    model = _model(extraction)
    folder = _folder(extraction.model, attempt.job.pk)
    scorer = _load(folder, model, attempt.job.spared_attempts) if report["is_fast"] else model
    with token_cache.using(model.analyser, found):
        return scorer.predict(list(found.values()), attempt.progress)


@functools.lru_cache(maxsize=1)
def _load(folder: Path, model: Model, restarted_after: int) -> fast.Scorer:
    """A job that is restarted prepares another, in the same folder."""
    return fast.load(folder, model)
