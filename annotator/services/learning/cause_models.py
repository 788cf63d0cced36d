"""Which cause model a project uses, and when another is trained. None stands for the one that ships."""

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Confirmation, Job, Label, Project, TrainedModel, User
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import TrainParams
from annotator.services.labelling.cause_queue import request_single_causes
from annotator.services.learning import schedule
from annotator.services.results import outcomes
from extractor.errors import InputError
from extractor.sentences import FACTOR

MIN_CONFIRMATIONS = 20


def all_of(project: Project) -> QuerySet[TrainedModel]:
    """Newest first."""
    return project.trainedmodel_set.filter(source=TrainedModel.Source.CAUSES).order_by("-number")


def listed(project: Project) -> QuerySet[TrainedModel]:
    """The newest, and any other that can still be used."""
    newest = list(all_of(project).values_list("id", flat=True)[:1])
    return all_of(project).filter(Q(pk__in=newest) | ~Q(folder_name=""))


@transaction.atomic
def pin(*, project: Project, model: TrainedModel | None, is_pinned: bool = True) -> None:
    """Use this one, and let no other replace it. Or else let the next good one replace the one in use."""
    lock_project(project)
    project.refresh_from_db(fields=["cause_model"])
    if is_pinned and model != project.cause_model:
        if model and not model.can_find_causes:
            raise Conflict("This cause model cannot be used: its files have been pruned or erased.")
        use(project=project, model=model)
    project.cause_model_pinned = is_pinned
    project.save(update_fields=["cause_model_pinned"])


def use(*, project: Project, model: TrainedModel | None) -> None:
    """Extractions keep the causes that they have. What was read singly is read again."""
    project.cause_model, project.causes_found_through = model, 0
    project.save(update_fields=["cause_model", "causes_found_through"])
    request_single_causes(project=project)


def fall_back(*, project: Project) -> None:
    """The one in use is erased. Take the newest that could have taken over, and train again on what is left."""
    earlier = all_of(project).exclude(check_result=TrainedModel.Check.WORSE)
    use(project=project, model=next((model for model in earlier if model.can_find_causes), None))
    Project.objects.filter(pk=project.pk).update(cause_model_pinned=False, causes_trained_through=0)


def has_enough(project: Project) -> bool:
    confirmed = Confirmation.objects.counted(project).filter(
        sentence__in=outcomes.candidates(project, FACTOR)
    )
    sentences = confirmed.values("sentence").distinct()
    return sentences[:MIN_CONFIRMATIONS].count() == MIN_CONFIRMATIONS


@transaction.atomic
def retrain(*, project: Project, user: User | None) -> Job:
    if not has_enough(project):
        raise InputError(
            "The cause model needs the causes of at least %(count)s factors. Confirm some more first.",
            count=MIN_CONFIRMATIONS,
        )
    newest = project.confirmation_set.aggregate(newest=Max("id"))["newest"]
    Project.objects.filter(pk=project.pk).update(causes_trained_through=newest)
    return runner.submit(project, Job.Kind.TRAIN_CAUSES, TrainParams(through=newest), user=user)


def start_due_retrains() -> None:
    for project in schedule.due_for_retraining(Confirmation.objects.all(), "causes_trained_through"):
        if has_enough(project):
            retrain(project=project, user=None)


def projects_with_new_factors() -> QuerySet[Project]:
    """Not while an import runs, whose labels do not count yet."""
    factors = Label.objects.filter(value=FACTOR)
    return schedule.with_answers_since(factors, "causes_found_through", 1, [Job.Lane.FILES])
