"""Which model a project uses, and at what threshold."""

from django.db import transaction
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.models import Project, Strategy, TrainedModel
from annotator.services.labelling import queue
from annotator.services.learning import assessment, model_store
from annotator.services.learning.schedule import MAIN_METHOD, start_assessment

CHOICE_FIELDS = ["model", "model_pinned", "threshold", "aim", "aim_value"]


def lock_choice(project: Project) -> None:
    """Inside a transaction. The owner and the workers both change these fields."""
    lock_project(project)
    project.refresh_from_db(fields=CHOICE_FIELDS)


@transaction.atomic
def pin(*, project: Project, model: TrainedModel | None) -> None:
    """Use this model, new or old, and let no other replace it. None lets the next good one replace it again."""
    lock_choice(project)
    project.model_pinned = model is not None
    project.save(update_fields=["model_pinned"])
    if model and model.pk != project.model_id:
        # An aim carries over. A bare number was chosen on another model's curve.
        threshold = assessment.threshold_for_aim(project, model_store.require_usable(model))
        use(project=project, model=model, threshold=threshold)


def use(*, project: Project, model: TrainedModel, threshold: float | None) -> None:
    set_threshold(project=project, model=model, threshold=threshold)
    if project.strategy != Strategy.WATCHERS:
        queue.request_refill(project=project)
    start_assessment(project=project, user=None)


def set_threshold(*, project: Project, model: TrainedModel, threshold: float | None) -> None:
    """For a number that the owner did not pick, so the pages say that it has changed."""
    before = project.threshold_for(project.model or model)
    project.model, project.threshold = model, threshold
    fields = ["model", "threshold"]
    if project.threshold_for(model) != before:
        project.former_threshold, project.threshold_changed_at = before, timezone.now()
        fields += ["former_threshold", "threshold_changed_at"]
    project.save(update_fields=fields)


def fall_back(*, project: Project) -> None:
    """The model in use is gone. Take the newest retrain that could have taken over, or else the starter."""
    usable = model_store.all_usable(project)
    retrains = [
        m
        for m in usable
        if m.source == TrainedModel.Source.ADAPTED
        and m.method == MAIN_METHOD
        and m.check_result != TrainedModel.Check.WORSE
    ]
    starters = [model for model in usable if model.source == TrainedModel.Source.STARTER]
    project.model_pinned = False
    project.save(update_fields=["model_pinned"])
    model = (retrains or starters)[0]
    use(project=project, model=model, threshold=assessment.threshold_for_aim(project, model))
