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
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray

import extractor
from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Event, Extraction, Job, Project, TrainedModel, User
from annotator.runtime import storage
from annotator.services import events
from annotator.services.corpus import rows, token_cache
from annotator.services.jobs import runner
from extractor.models.storage import MANIFEST
from extractor.progress import Progress, silent

if TYPE_CHECKING:
    from extractor.models.model import Model

STARTER_FOLDER = Path(extractor.__file__).parent / "weights" / "starter"
INPUTS_FILE = "inputs.npy"
FAST_FOLDER = "fast"
KEPT_PER_KIND = 3
WARM_UP_TASK = "youin.warm_up"
WARM_UP_SENTENCES = 10_000  # For fewer, it is not worth every worker's memory.


def add_starter(project: Project) -> TrainedModel:
    """Model 0 is a copy of the shipped one, so that an upgrade does not change what a project has used."""
    manifest = json.loads((STARTER_FOLDER / MANIFEST).read_bytes())
    record = TrainedModel(
        project=project,
        number=0,
        folder_name=uuid.uuid4().hex,
        source=TrainedModel.Source.STARTER,
        trained_on=0,
        seconds=0,
        method=manifest["method"],
        seed=manifest["seed"],
        threshold=manifest["threshold"],
    )
    with _new_folder(record, []):
        shutil.copytree(STARTER_FOLDER, record.folder / "model", copy_function=shutil.copyfile)
        record.save()
    return record


@contextmanager
def saving(record: TrainedModel, model: "Model", trained_on: Sequence[int], job: Job) -> Iterator[None]:
    """The files are written first, so that no row ever names a half-written model."""
    # Named after the attempt, so that the next one can remove what a dead one left.
    names = [
        uuid.uuid5(uuid.NAMESPACE_OID, f"{job.pk} {job.created_at} {n}").hex for n in range(job.attempts)
    ]
    record.folder_name = names.pop()
    for earlier in names:
        shutil.rmtree(record.folder.with_name(earlier), ignore_errors=True)
    with _new_folder(record, trained_on):
        model.save(record.folder / "model")
        yield


@contextmanager
def _new_folder(record: TrainedModel, trained_on: Sequence[int]) -> Iterator[None]:
    with storage.new_folder(record):
        pairs = np.array(list(rows.digests(trained_on).items()), "<i8").reshape(-1, 2)
        np.save(record.folder / INPUTS_FILE, pairs)
        yield


def training_digests(record: TrainedModel) -> dict[int, int]:
    """The id and the digest of each of the project's sentences that the model was trained on."""
    return dict(np.load(record.folder / INPUTS_FILE).tolist())


def register(record: TrainedModel) -> None:
    lock_project(record.project)
    record.number = record.project.trainedmodel_set.aggregate(newest=Max("number", default=0))["newest"] + 1
    record.save()


def similarity_model(project: Project) -> TrainedModel | None:
    return project.trainedmodel_set.filter(source=TrainedModel.Source.SIMILARITY).order_by("number").last()


def all_usable(project: Project) -> list[TrainedModel]:
    unpruned = project.trainedmodel_set.exclude(folder_name="").order_by("-number")
    return [record for record in unpruned if record.can_extract]


def require_usable(record: TrainedModel | None) -> TrainedModel:
    if record is None or not record.can_extract:
        raise Conflict(
            "This model cannot be used: its files have been pruned, or it only ranks survey look-alikes."
        )
    return record


def load(record: TrainedModel) -> "Model":
    """With the threshold that the project has chosen for it."""
    model = _load(record.folder / "model")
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
    folder = require_usable(record).folder / "model"
    manifest = json.loads((folder / MANIFEST).read_bytes())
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
        *Extraction.objects.filter(project=project).values_list("model", flat=True),
        *Project.objects.filter(pk=project.pk).values_list("model", flat=True),
        *(job.params["model_id"] for job in Job.objects.active().filter(kind=Job.Kind.EVALUATE)),
    }
    seen = Counter[tuple[str, str]]()
    for record in project.trainedmodel_set.exclude(folder_name="").order_by("-number"):
        kind = (record.method, record.source)
        seen[kind] += 1
        if seen[kind] > KEPT_PER_KIND and record.pk not in in_use:
            TrainedModel.objects.filter(pk=record.pk).update(folder_name="")
            shutil.rmtree(record.folder, ignore_errors=True)


def prune_fast_paths(project: Project, folder_name: str = "*") -> None:
    """Remove the fast paths, of one model or of all, that no job is using."""
    in_use = {str(pk) for pk in project.job_set.active().values_list("id", flat=True)}
    for folder in project.folder.glob(f"models/{folder_name}/{FAST_FOLDER}/*"):
        if folder.name not in in_use:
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
