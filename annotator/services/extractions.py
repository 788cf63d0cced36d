"""Start an extraction, and keep the newest one up with new imports."""

from django.db import transaction

from annotator.models import Extraction, Job, Project, TrainedModel, User
from annotator.selectors import language
from annotator.services import jobs, learning, model_store


@transaction.atomic
def start(
    *, project: Project, user: User, model: TrainedModel | None = None, full_model: bool = False
) -> Job:
    """Freeze the model, threshold and filters now; the job scores the text."""
    learning.require_corpus(project)
    model = model_store.usable(model or project.model)
    extraction = Extraction.objects.create(
        project=project,
        user=user,
        model=model,
        full_model=full_model,
        threshold=project.threshold_for(model),
        clues=language.filter_clues(project),
        short_filter=project.short_filter,
    )
    return jobs.submit(project=project, kind=Job.Kind.EXTRACT, user=user, extraction_id=extraction.pk)


def catch_up(*, project: Project) -> None:
    """Score a new import with the newest extraction's model. The audits that were drawn from it do not change."""
    newest = (
        project.extraction_set.filter(is_finished=True).order_by("id").values_list("id", flat=True).last()
    )
    if pk := max([*under_way(project), newest or 0]):
        jobs.submit(project=project, kind=Job.Kind.EXTRACT, extraction_id=pk)


def under_way(project: Project) -> list[int]:
    return [
        job.params["extraction_id"] for job in jobs.active().filter(project=project, kind=Job.Kind.EXTRACT)
    ]
