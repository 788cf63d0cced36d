"""The job that finds causes outside any extraction: of the factors that people made, and of those to be confirmed."""

from annotator.models import FoundCause, Label, Project, Ruling
from annotator.models.queue import CAUSE_LINE
from annotator.services.jobs.runner import Run
from annotator.services.labelling import queue
from annotator.services.learning import cause_reading, schedule
from extractor.base.splits import chunks
from extractor.sentences import FACTOR

BATCH_SENTENCES = 2000
LATE_LABELS = 1000  # Labels do not commit in the order of their ids, so the last ones are looked at again.


def find(run: Run) -> None:
    project = run.project
    newest = schedule.newest_label(project)
    for ids in chunks(sorted(_wanted(project)), BATCH_SENTENCES):
        stored = FoundCause.objects.filter(sentence__among=ids).values_list("sentence", "extraction", "model")
        done = {pk for pk, source, model in stored if source is None and model == project.cause_model_id}
        if unread := set(ids) - done:
            readings = cause_reading.read(cause_reading.load(project.cause_model), unread)
            with run.writing():
                cause_reading.store(readings, extraction_id=None, model_id=project.cause_model_id)
    with run.writing():
        # If another model has taken over meanwhile, the next job must start from the first label.
        unchanged = Project.objects.filter(pk=project.pk, cause_model=project.cause_model_id)
        unchanged.update(causes_found_through=newest)
        run.finish()


def _wanted(project: Project) -> set[int]:
    """Also those whose labels disagree, since an undo can make one a factor with no new label."""
    as_factor = {"project": project, "is_current": True, "value": FACTOR}
    sources = (
        Label.objects.filter(**as_factor, id__gt=project.causes_found_through - LATE_LABELS),
        Ruling.objects.filter(**as_factor),
        queue.items(project, CAUSE_LINE),
    )
    return {pk for source in sources for pk in source.values_list("sentence", flat=True)}
