"""Which model a project uses."""

from django.db import transaction

from annotator.models import Project, Strategy, TrainedModel
from annotator.services.labelling import queue
from annotator.services.learning import model_store
from annotator.services.learning.schedule import MAIN_METHOD, start_assessment


@transaction.atomic
def pin(*, project: Project, model: TrainedModel | None) -> None:
    """Use this model, new or old, and let no retrain replace it. None lets the next good one replace it again."""
    project.model_pinned = model is not None
    if model and model.pk != project.model_id:
        project.threshold = None  # It was chosen on another model's curve.
    project.save(update_fields=["model_pinned", "threshold"])
    if model:
        use(project=project, model=model_store.require_usable(model))


def use(*, project: Project, model: TrainedModel) -> None:
    project.model = model
    project.save(update_fields=["model"])
    if project.strategy != Strategy.WATCHERS:
        queue.request_refill(project=project)
    start_assessment(project=project, user=None)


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
    project.model_pinned, project.threshold = False, None
    project.save(update_fields=["model_pinned", "threshold"])
    use(project=project, model=(retrains or starters)[0])
