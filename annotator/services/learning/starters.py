"""A project keeps the starter that it began with, until its owner adopts the one that a later Youin ships."""

import hashlib
import json
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import extractor
from annotator.models import Job, Project, Role, TrainedModel
from annotator.services.learning import model_store
from extractor.errors import InputError
from extractor.models.storage import MANIFEST
from extractor.starter import load_starter
from extractor.starter.model import Starter

SHIPPED_FOLDER = Path(extractor.__file__).parent / "weights" / "starter"


def shipped(project: Project) -> TrainedModel:
    """An unsaved row for the installation's copy of the shipped starter, which an upgrade does not change."""
    content = (SHIPPED_FOLDER / MANIFEST).read_bytes()
    manifest = json.loads(content)
    record = TrainedModel(
        project=project,
        number=0,
        folder_name=uuid.uuid4().hex,
        # The manifest names the weights by their hash.
        starter_name=hashlib.sha256(content).hexdigest()[:32],
        source=TrainedModel.Source.STARTER,
        trained_on=0,
        seconds=0,
        method=manifest["method"],
        seed=manifest["seed"],
        threshold=manifest["threshold"],
    )
    if not record.weights_folder.exists():
        _copy_shipped(record.weights_folder)
    return record


def _copy_shipped(folder: Path) -> None:
    """It gets its name only once it is whole."""
    partial = folder.with_name(f"partial-{uuid.uuid4().hex}")
    try:
        shutil.copytree(SHIPPED_FOLDER, partial, copy_function=shutil.copyfile)
        partial.rename(folder)
    except OSError:
        shutil.rmtree(partial, ignore_errors=True)
        if not folder.exists():  # Or else another process was quicker.
            raise


def current(project: Project) -> TrainedModel:
    """The one that retrains build on."""
    return project.trainedmodel_set.filter(source=TrainedModel.Source.STARTER).latest("number")


def load(project: Project) -> Starter:
    """The project's own, without the owner's threshold; or where that cannot be opened, the one that ships."""
    record = current(project)
    with suppress(InputError):
        starter = model_store.load(record)
        if isinstance(starter, Starter):  # Another kind of model may have been put in its place.
            starter.threshold = record.threshold
            return starter
    return load_starter()


def has_newer(project: Project) -> bool:
    """Whether this Youin ships weights that the project has never had."""
    had = project.trainedmodel_set.filter(source=TrainedModel.Source.STARTER)
    return _weights_name(SHIPPED_FOLDER) not in {_weights_name(record.weights_folder) for record in had}


def can_adopt(project: Project) -> bool:
    return has_newer(project) and not project.job_set.active().filter(kind=Job.Kind.STARTER).exists()


def should_offer(project: Project) -> bool:
    """To the person for whom the project was fetched."""
    return project.allows(Role.OWNER) and can_adopt(project)


def _weights_name(folder: Path) -> str | None:
    """It holds their checksum."""
    try:
        return json.loads((folder / MANIFEST).read_bytes())["weights"]
    except (OSError, ValueError):  # A project whose copy is lost is offered another.
        return None
