"""A project's models on disk: save, load, score with, download and prune them."""

import functools
import io
import json
import shutil
import uuid
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Max, QuerySet
from numpy.typing import NDArray

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Event, Extraction, Job, Project, Sentence, TrainedModel, User
from annotator.runtime import storage
from annotator.services import events
from annotator.services.corpus import rows, token_cache
from annotator.services.jobs import runner
from extractor.models.storage import MANIFEST
from extractor.progress import Progress, silent

if TYPE_CHECKING:
    from extractor.causes.model import CauseModel
    from extractor.models.model import Model

INPUTS_FILE = "inputs.npy"
READ_FILE = "read.npy"
FAST_FOLDER = "fast"
KEYWORD_METHODS = ("clue-keyword", "entropy-mlp")  # They find company keywords in unlabelled text.
KEPT_PER_KIND = 3
WARM_UP_TASK = "youin.warm_up"
WARM_UP_SENTENCES = 10_000  # For fewer, it is not worth every worker's memory.


@contextmanager
def saving(
    record: TrainedModel,
    model: "Model | CauseModel",
    trained_on: Sequence[int],
    also_read: Sequence[int],
    job: Job,
) -> Iterator[None]:
    """The files are written first, so that no row ever names a half-written model."""
    # Named after the attempt, so that the next one can remove what a dead one left.
    names = [
        uuid.uuid5(uuid.NAMESPACE_OID, f"{job.pk} {job.created_at} {n}").hex for n in range(job.attempts)
    ]
    record.folder_name = names.pop()
    for earlier in names:
        shutil.rmtree(record.folder.with_name(earlier), ignore_errors=True)
    with storage.new_folder(record):
        pairs = np.array(list(rows.digests(trained_on).items()), "<i8").reshape(-1, 2)
        np.save(record.folder / INPUTS_FILE, pairs)
        np.save(record.folder / READ_FILE, np.array(sorted({*trained_on, *also_read}), "<i8"))
        model.save(record.weights_folder)
        yield


def training_digests(record: TrainedModel) -> dict[int, int]:
    """The id and the digest of each of the project's sentences that the model was trained on."""
    if record.source == TrainedModel.Source.STARTER:
        return {}
    return dict(np.load(record.folder / INPUTS_FILE).tolist())


def has_read(record: TrainedModel, sentences: QuerySet[Sentence]) -> bool:
    """Whether the model may hold words of any of these."""
    if not record.folder.exists():  # The starter's, or one that was lost. Neither may hold up an erasure.
        return False
    if (record.folder / READ_FILE).exists():
        return rows.includes_any(sentences, np.load(record.folder / READ_FILE))
    # The first release kept no list of the unlabelled text that these read, so it may have been any.
    reads_unlabelled = record.source in (TrainedModel.Source.AUTOMATIC, TrainedModel.Source.MIXED)
    if reads_unlabelled or record.method in KEYWORD_METHODS:
        return sentences.filter(document__imported_in__created_at__lt=record.created_at).exists()
    return sentences.filter(id__among=training_digests(record)).exists()


def register(record: TrainedModel) -> None:
    lock_project(record.project)
    record.number = record.project.trainedmodel_set.aggregate(newest=Max("number", default=0))["newest"] + 1
    record.save()


def similarity_model(project: Project) -> TrainedModel | None:
    return (
        project.trainedmodel_set.filter(source=TrainedModel.Source.SIMILARITY, is_erased=False)
        .order_by("number")
        .last()
    )


def sentence_models(project: Project) -> QuerySet[TrainedModel]:
    """All but the cause models, newest first."""
    return project.trainedmodel_set.exclude(source=TrainedModel.Source.CAUSES).order_by("-number")


def all_usable(project: Project) -> list[TrainedModel]:
    unpruned = sentence_models(project).exclude(folder_name="")
    return [record for record in unpruned if record.can_extract]


def require_usable(record: TrainedModel | None) -> TrainedModel:
    if record is None or not record.can_extract:
        raise Conflict(
            "This model cannot be used: its files have been pruned or erased, or it only ranks survey look-alikes."
        )
    return record


def load(record: TrainedModel) -> "Model":
    """With the threshold that the project has chosen for it."""
    model = _load(record.weights_folder)
    model.threshold = record.project.threshold_for(record)
    return model


@functools.lru_cache(maxsize=3)
def _load(folder: Path) -> "Model":
    from extractor.models.storage import load

    return load(folder)


def score(model: "Model", ids: Sequence[int], progress: Progress = silent) -> NDArray[np.float32]:
    """(n, 3) probabilities for these sentences, each read with the neighbours that the model wants."""
    nearby = rows.with_neighbours(ids, model.window)
    row_of = {pk: row for row, pk in enumerate(nearby)}
    with token_cache.using(model.analyser, nearby):
        scores = model.predict(list(nearby.values()), progress=progress)
    return scores[[row_of[pk] for pk in ids]]


def download(*, record: TrainedModel, user: User) -> tuple[str, bytes]:
    """The name and content of a zip of its folder. A model holds words of its training text, so this is logged."""
    name = f"model-{record.number}"
    folder = (record if record.can_find_causes else require_usable(record)).weights_folder
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if record.can_extract:
        manifest["threshold"] = record.project.threshold_for(record)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"{name}/{MANIFEST}", json.dumps(manifest, ensure_ascii=False, indent=2))
        archive.write(folder / manifest["weights"], f"{name}/{manifest['weights']}")
    events.record(project=record.project, user=user, action=Event.Action.DOWNLOAD_MODEL, subject=name)
    return f"{name}.zip", content.getvalue()


def prune(project: Project) -> None:
    """Remove the files of old models that nothing refers to."""
    in_use = {
        *chain(*Extraction.objects.filter(project=project).values_list("model", "cause_model")),
        *chain(*Project.objects.filter(pk=project.pk).values_list("model", "cause_model")),
        *(job.params["model_id"] for job in Job.objects.active().filter(kind=Job.Kind.EVALUATE)),
    }
    seen = Counter[tuple[str, str]]()
    for record in project.trainedmodel_set.exclude(folder_name="").order_by("-number"):
        kind = (record.method, record.source)
        seen[kind] += 1
        if seen[kind] > KEPT_PER_KIND and record.pk not in in_use:
            TrainedModel.objects.filter(pk=record.pk).update(folder_name="")
            shutil.rmtree(record.folder, ignore_errors=True)


def prune_fast_paths(project: Project, folder_name: str = "*", *, also_in_use: bool = False) -> None:
    """Remove the fast paths, of one model or of all, that no job is using."""
    in_use = {str(pk) for pk in project.job_set.active().values_list("id", flat=True)}
    for folder in project.folder.glob(f"models/{folder_name}/{FAST_FOLDER}/*"):
        if also_in_use or folder.name not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def warm_up_workers(job: Job, sentences: int) -> None:
    """A worker takes seconds to load its first model. When bulk work is near, idle workers do that beforehand."""
    if sentences >= WARM_UP_SENTENCES:
        others = runner.live_workers().filter(lane__in={Job.Lane.SCORING, Job.Lane.SHARDS} - {job.lane})
        for lane in others.values_list("lane", flat=True):
            runner.send_task(WARM_UP_TASK, job.pk, lane)


def warm_up(job_id: int) -> None:
    for record in TrainedModel.objects.filter(pk__in=Job.objects.filter(pk=job_id).values("project__model")):
        load(record)
