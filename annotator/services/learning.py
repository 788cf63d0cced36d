"""Decide when to train, start training, and choose the model that a project uses."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from annotator.models import Import, Job, Label, Project, Strategy, TrainedModel, User
from annotator.selectors import consensus
from annotator.services import jobs, model_store, queue
from extractor import methods
from extractor.errors import InputError
from extractor.sentences import FACTOR, LABELS

# The encoder method downloads a model, which only the command line is allowed to ask for.
METHODS = {name: method for name, method in methods.METHODS.items() if name != "encoder"}
MAIN_METHOD = "ensemble"
RETRAINED_METHODS = (MAIN_METHOD, "elmo-lstm")
MIN_PER_LABEL = 2
FEWEST_FACTORS = 5
REFIT_LABELS = 5


def can_train(project: Project) -> bool:
    trainable = Label.objects.standing(project).exclude(strategy=Strategy.VALIDATION)
    enough = [
        value for value in LABELS if trainable.filter(value=value)[:MIN_PER_LABEL].count() == MIN_PER_LABEL
    ]
    return len(enough) >= 2


def _has_two_kinds(project: Project) -> bool:
    """`can_train`, and still so once disputed labels and those kept for measuring are left out."""
    return can_train(project) and len({row.label for row in consensus.split(project).training.values()}) > 1


def _with_labels_since(mark: str, at_least: int, lanes: Sequence[str]) -> QuerySet[Project]:
    """The projects that have had this many labels since a mark, and have no job in these lanes."""
    newer = Label.objects.filter(project=OuterRef("pk"), id__gt=OuterRef(mark)).order_by("id")
    busy = jobs.active().filter(project=OuterRef("pk"), lane__in=lanes)
    last_needed = Subquery(newer.values("id")[at_least - 1 : at_least])
    return Project.objects.alias(last_needed=last_needed).filter(~Exists(busy), last_needed__isnull=False)


def refit_where_due() -> None:
    due = _with_labels_since("refitted_through", REFIT_LABELS, [Job.Lane.QUEUE, Job.Lane.FILES])
    for project in due.exclude(strategy=Strategy.WATCHERS):
        Project.objects.filter(pk=project.pk).update(refitted_through=newest_label(project))
        queue.refresh(project=project)


def retrain_where_due() -> None:
    from extractor.starter.adapting import (
        labels_between_retrains,  # Slow to import, and only a worker needs it.
    )

    lanes = [Job.Lane.TRAINING, Job.Lane.FILES]
    for project in _with_labels_since("retrained_through", labels_between_retrains(0), lanes):
        labels = Label.objects.filter(project=project)
        new = labels.filter(id__gt=project.retrained_through).count()
        if new >= labels_between_retrains(labels.count() - new) and _has_two_kinds(project):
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
    """Train one method as published; or, with none named, the ensemble and ELMo-LSTM on the starter."""
    _require_labels(project)
    params: dict[str, Any] = {"preset": preset, "tune": tune, "through": newest_label(project)}
    if method:
        return [jobs.submit(project=project, kind=Job.Kind.TRAIN, user=user, method=method, **params)]
    Project.objects.filter(pk=project.pk).update(retrained_through=params["through"])
    return [
        jobs.submit(project=project, kind=Job.Kind.TRAIN, user=user, method=name, on_starter=True, **params)
        for name in RETRAINED_METHODS
    ]


def newest_label(project: Project) -> int:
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
    # It takes over from the starter even when there are too few random labels to test it on.
    if sum(row.label == FACTOR for row in consensus.split(project).training.values()) < FEWEST_FACTORS:
        raise InputError(
            "The final extractor needs at least %(count)s sentences labelled as factors. Label some more first.",
            count=FEWEST_FACTORS,
        )
    return jobs.submit(
        project=project, kind=Job.Kind.MIXED, user=user, preset=preset, through=newest_label(project)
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
def pin(*, project: Project, model: TrainedModel | None) -> None:
    """Use this model, new or old, and let no retrain replace it. None lets the next good one replace it again."""
    project.model_pinned = model is not None
    if model and model.pk != project.model_id:
        project.threshold = None  # It was chosen on another model's curve.
    project.save(update_fields=["model_pinned", "threshold"])
    if model:
        use(project=project, model=model_store.usable(model))


def use(*, project: Project, model: TrainedModel) -> None:
    project.model = model
    project.save(update_fields=["model"])
    if project.strategy != Strategy.WATCHERS:
        queue.refresh(project=project)
    assess(project=project, user=None)


def assess(*, project: Project, user: User | None) -> Job:
    return jobs.submit(project=project, kind=Job.Kind.ASSESS, user=user)


def check_labels(*, project: Project, user: User) -> Job:
    _require_labels(project)
    return jobs.submit(project=project, kind=Job.Kind.DISPUTES, user=user)
