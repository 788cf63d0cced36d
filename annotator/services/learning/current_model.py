"""Which model a project uses."""

from django.db import transaction

from annotator.models import Project, Strategy, TrainedModel
from annotator.services.labelling import queue
from annotator.services.learning import model_store
from annotator.services.learning.schedule import start_assessment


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
