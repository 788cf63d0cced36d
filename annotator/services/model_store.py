"""A project's models on disk: save, load, score with, and prune them."""

import functools
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray

import extractor
from annotator.models import Extraction, Project, TrainedModel
from annotator.selectors import rows
from annotator.services import queue
from extractor import metrics
from extractor.model import Model
from extractor.progress import Progress, silent

KEPT_PER_KIND = 3
INPUTS_FILE = "sentence-ids.npy"


@contextmanager
def saving(record: TrainedModel, model: Model, trained_on: Sequence[int]) -> Iterator[None]:
    """Write the files first, so that no row ever names a half-written model; remove them if the row is not made."""
    record.folder_name = uuid.uuid4().hex
    try:
        record.folder.mkdir(parents=True)
        model.save(record.folder / "model")
        np.save(record.folder / INPUTS_FILE, np.array(trained_on, dtype="<i8"))
        yield
    except BaseException:
        shutil.rmtree(record.folder, ignore_errors=True)
        raise


def register(record: TrainedModel) -> None:
    queue.lock(record.project)
    siblings = TrainedModel.objects.filter(project=record.project)
    record.number = siblings.aggregate(newest=Max("number", default=0))["newest"] + 1
    record.save()


def load(record: TrainedModel) -> Model:
    return _load(record.folder / "model")


@functools.lru_cache(maxsize=2)
def _load(folder: Path) -> Model:
    return extractor.load(folder)


def score(model: Model, ids: Sequence[int], progress: Progress = silent) -> NDArray[np.float32]:
    """(n, 3) probabilities for these sentences, each read with the neighbours that the model wants."""
    nearby = rows.around(ids, model.window)
    place = {pk: number for number, pk in enumerate(nearby)}
    return model.predict(list(nearby.values()), progress=progress)[[place[pk] for pk in ids]]


def measure(model: Model, labelled: rows.Rows) -> dict[str, Any] | None:
    if not labelled:
        return None
    truth = [str(row.label) for row in labelled.values()]
    return metrics.score(truth, model.decide(score(model, list(labelled))))


def prune(project: Project) -> None:
    """Remove the files of old models that nothing refers to."""
    in_use = {
        *Extraction.objects.filter(project=project).values_list("model", flat=True),
        *Project.objects.filter(pk=project.pk).values_list("model", flat=True),
    }
    seen: dict[tuple[str, str], int] = {}
    for record in project.trainedmodel_set.exclude(folder_name="").order_by("-number"):
        kind = (record.method, record.source)
        seen[kind] = seen.get(kind, 0) + 1
        if seen[kind] > KEPT_PER_KIND and record.pk not in in_use:
            TrainedModel.objects.filter(pk=record.pk).update(folder_name="")
            shutil.rmtree(record.folder, ignore_errors=True)
