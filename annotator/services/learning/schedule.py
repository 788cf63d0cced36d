"""Start the jobs that train and measure models: when someone asks, or when enough labels have come."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from annotator.errors import Conflict
from annotator.models import Job, Label, Project, Strategy, TrainedModel, User
from annotator.services.corpus.checks import require_corpus, require_reference
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import TrainParams
from annotator.services.labelling import queue
from annotator.services.learning import methods, starters
from annotator.services.results import consensus
from extractor.errors import InputError
from extractor.sentences import FACTOR, LABELS

MAIN_METHOD = "ensemble"
RETRAINED_METHODS = (MAIN_METHOD, "elmo-lstm")
MIN_PER_LABEL = 2
MIN_FACTORS = 5
REFIT_LABELS = 5


def can_train(project: Project) -> bool:
    trainable = Label.objects.counted(project).exclude(strategy__in=[Strategy.VALIDATION, Strategy.CAUSES])
    enough = [
        value for value in LABELS if trainable.filter(value=value)[:MIN_PER_LABEL].count() == MIN_PER_LABEL
    ]
    return len(enough) >= 2


def has_two_kinds(project: Project) -> bool:
    """`can_train`, and still so once disputed labels and those kept for measuring are left out."""
    if not can_train(project):
        return False
    return len({row.label for row in consensus.split_labels(project).training.values()}) > 1


def with_answers_since(
    answers: QuerySet[Any], field: str, at_least: int, lanes: Sequence[str]
) -> QuerySet[Project]:
    """The projects that have had this many since the one that `field` names, and have no job in these lanes."""
    newer = answers.filter(project=OuterRef("pk"), id__gt=OuterRef(field)).order_by("id")
    busy = Job.objects.active().filter(project=OuterRef("pk"), lane__in=lanes)
    last_needed = Subquery(newer.values("id")[at_least - 1 : at_least])
    return Project.objects.alias(last_needed=last_needed).filter(~Exists(busy), last_needed__isnull=False)


def start_due_refits() -> None:
    due = with_answers_since(
        Label.objects.all(), "refitted_through", REFIT_LABELS, [Job.Lane.QUEUE, Job.Lane.FILES]
    )
    for project in due.exclude(strategy=Strategy.WATCHERS):
        Project.objects.filter(pk=project.pk).update(refitted_through=newest_label(project))
        queue.request_refill(project=project)


def start_due_retrains() -> None:
    for project in due_for_retraining(Label.objects.exclude(strategy=Strategy.CAUSES), "retrained_through"):
        if has_two_kinds(project):
            retrain(project=project, user=None)


def due_for_retraining(answers: QuerySet[Any], field: str) -> Iterator[Project]:
    """`field` names the newest of these answers at the project's last retrain."""
    # Slow to import, and only a worker needs it.
    from extractor.starter.adapting import labels_between_retrains

    lanes = [Job.Lane.TRAINING, Job.Lane.FILES]
    for project in with_answers_since(answers, field, labels_between_retrains(0), lanes):
        own = answers.filter(project=project)
        new = own.filter(id__gt=getattr(project, field)).count()
        if new >= labels_between_retrains(own.count() - new):
            yield project


@transaction.atomic
def retrain(
    *,
    project: Project,
    user: User | None,
    method: str | None = None,
    preset: str = "",
    tune: bool = False,
    on_starter: bool = False,
) -> list[Job]:
    """Train one method; or, with none named, those that are retrained on the starter."""
    _require_labels(project)
    params = TrainParams(preset=preset, tune=tune, through=newest_label(project))
    if method:
        methods.settings_for(method)  # It refuses one that is not on offer.
        if tune and method == methods.ENCODER:
            raise InputError("Tuning would train the encoder sixty times. Train it without tuning.")
        wanted = [TrainParams(method=method, on_starter=on_starter)]
    else:
        wanted = [TrainParams(method=name, on_starter=True) for name in _retrained(project, tune)]
        Project.objects.filter(pk=project.pk).update(retrained_through=params["through"])
    return [runner.submit(project, Job.Kind.TRAIN, each | params, user=user) for each in wanted]


def _retrained(project: Project, tune: bool) -> list[str]:
    """A method on the starter that has come into use goes on learning too."""
    names, in_use = list(RETRAINED_METHODS), project.model
    if in_use and in_use.source == TrainedModel.Source.ADAPTED and in_use.method not in names:
        is_too_slow = tune and in_use.method == methods.ENCODER
        if in_use.method in methods.offered() and not is_too_slow:
            names.append(in_use.method)
    return names


def adopt_starter(*, project: Project, user: User) -> Job:
    if not starters.has_newer(project):
        raise Conflict("This project already has the newest starter.")
    return runner.submit(project, Job.Kind.STARTER, user=user)


def newest_label(project: Project) -> int:
    return Label.objects.filter(project=project).aggregate(newest=Max("id", default=0))["newest"]


def train_automatically(*, project: Project, user: User, method: str, preset: str = "") -> Job:
    """Kato's section 2.1: a model from rule-made labels alone."""
    require_corpus(project)
    return runner.submit(project, Job.Kind.AUTOMATIC, TrainParams(method=method, preset=preset), user=user)


def train_similarity(*, project: Project, user: User, size: int) -> Job:
    require_corpus(project)
    require_reference(project)
    return runner.submit(project, Job.Kind.SIMILARITY, TrainParams(size=size), user=user)


def train_mixed(*, project: Project, user: User, preset: str = "") -> Job:
    require_reference(project)
    _require_labels(project)
    if sum(row.label == FACTOR for row in consensus.split_labels(project).training.values()) < MIN_FACTORS:
        raise InputError(
            "The final extractor needs at least %(count)s sentences labelled as factors. Label some more first.",
            count=MIN_FACTORS,
        )
    params = TrainParams(preset=preset, through=newest_label(project))
    return runner.submit(project, Job.Kind.MIXED, params, user=user)


def _require_labels(project: Project) -> None:
    if not can_train(project):
        raise InputError(
            "Training needs at least two labels each of two different kinds. Label some more first."
        )


def start_assessment(*, project: Project, user: User | None) -> Job:
    return runner.submit(project, Job.Kind.ASSESS, user=user)


def start_label_check(*, project: Project, user: User) -> Job:
    _require_labels(project)
    return runner.submit(project, Job.Kind.DISPUTES, user=user)
