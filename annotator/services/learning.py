"""Decide when to train, start training, and choose the model that a project uses."""

import secrets

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from annotator.errors import Conflict
from annotator.models import Import, Job, Label, Project, Strategy, TrainedModel, User
from annotator.services import jobs, queue
from extractor.errors import InputError
from extractor.sentences import LABELS

MAIN_METHOD = "ensemble"
RETRAINED_METHODS = (MAIN_METHOD, "elmo-lstm")
MIN_NEW_LABELS = 20
MAX_NEW_LABELS = 500
NEW_LABEL_SHARE = 0.1
MIN_PER_LABEL = 2


def labels_between_retrains(total: int) -> int:
    """Training gets longer and one label matters less as labels pile up, so retrains spread out."""
    return min(MAX_NEW_LABELS, max(MIN_NEW_LABELS, int(total * NEW_LABEL_SHARE)))


def can_train(project: Project) -> bool:
    trainable = Label.objects.standing(project).exclude(strategy=Strategy.VALIDATION)
    enough = [
        value for value in LABELS if trainable.filter(value=value)[:MIN_PER_LABEL].count() == MIN_PER_LABEL
    ]
    return len(enough) >= 2


def retrain_where_due() -> None:
    newer = Label.objects.filter(project=OuterRef("pk"), id__gt=OuterRef("retrained_through"))
    busy = jobs.active().filter(project=OuterRef("pk"), lane__in=[Job.Lane.TRAINING, Job.Lane.FILES])
    for project in Project.objects.filter(Exists(newer), ~Exists(busy)):
        labels = Label.objects.filter(project=project)
        new = labels.filter(id__gt=project.retrained_through)[:MAX_NEW_LABELS].count()
        if (
            new >= MIN_NEW_LABELS
            and new >= labels_between_retrains(labels.count() - new)
            and can_train(project)
        ):
            retrain(project=project, user=None)


@transaction.atomic
def retrain(
    *,
    project: Project,
    user: User | None,
    method: str | None = None,
    preset: str = "",
    tune: bool = False,
) -> list[Job]:
    """Train one method; or, with none named, the ensemble and ELMo-LSTM on the same labels."""
    _require_labels(project)
    through = _newest_label(project)
    if method is None:
        Project.objects.filter(pk=project.pk).update(retrained_through=through)
    return [
        jobs.submit(
            project=project,
            kind=Job.Kind.TRAIN,
            user=user,
            method=name,
            preset=preset,
            tune=tune,
            through=through,
        )
        for name in ([method] if method else RETRAINED_METHODS)
    ]


def _newest_label(project: Project) -> int:
    return Label.objects.filter(project=project).aggregate(newest=Max("id", default=0))["newest"]


def train_automatically(*, project: Project, user: User, method: str, preset: str = "") -> Job:
    """Kato's section 2.1: a model from rule-made labels alone."""
    require_corpus(project)
    return jobs.submit(project=project, kind=Job.Kind.AUTOMATIC, user=user, method=method, preset=preset)


def train_similarity(*, project: Project, user: User, size: int) -> Job:
    require_corpus(project)
    require_reference(project)
    return jobs.submit(project=project, kind=Job.Kind.SIMILARITY, user=user, size=size)


def train_mixed(*, project: Project, user: User, preset: str = "") -> Job:
    require_reference(project)
    _require_labels(project)
    return jobs.submit(
        project=project, kind=Job.Kind.MIXED, user=user, preset=preset, through=_newest_label(project)
    )


def _require_labels(project: Project) -> None:
    if not can_train(project):
        raise InputError(
            "Training needs at least two labels each of two different kinds. Label some more first."
        )


def require_corpus(project: Project) -> None:
    if not Import.objects.filter(project=project).corpus().sentence_total():
        raise InputError("This project has no text yet. Import some first.")


def require_reference(project: Project) -> None:
    if not Import.objects.filter(project=project).reference().sentence_total():
        raise InputError("Import the Economy Watchers files as reference text first.")


def new_seed() -> int:
    return secrets.randbelow(2**31)


@transaction.atomic
def use(*, project: Project, model: TrainedModel | None) -> None:
    """Pin a model, so that retraining does not replace it. None lets the newest ensemble take over again."""
    if model and not model.can_extract:
        raise Conflict(
            "This model cannot be used: its files have been pruned, or it only ranks survey look-alikes."
        )
    project.model_pinned = model is not None
    newest = TrainedModel.objects.filter(
        project=project, method=MAIN_METHOD, source=TrainedModel.Source.LABELS
    )
    project.model = model or newest.exclude(folder_name="").order_by("number").last() or project.model
    project.save(update_fields=["model", "model_pinned"])
    queue.refresh(project=project)
