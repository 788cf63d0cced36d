"""Start an extraction, and keep the newest one up with new imports."""

from django.db import transaction

from annotator.models import Extraction, Job, Project, TrainedModel, User
from annotator.services.corpus import analysis
from annotator.services.corpus.checks import require_corpus
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import ExtractParams
from annotator.services.learning import model_store
from annotator.services.results import scores


@transaction.atomic
def start_extraction(
    *, project: Project, user: User | None, model: TrainedModel | None = None, full_model: bool = False
) -> Job:
    """Freeze the model, threshold and filters now; the job scores the text."""
    require_corpus(project)
    model = model_store.require_usable(model or project.model)
    extraction = Extraction.objects.create(
        project=project,
        user=user,
        model=model,
        full_model=full_model,
        threshold=project.threshold_for(model),
        clues=analysis.filter_clues(project),
        short_filter=project.short_filter,
    )
    return runner.submit(project, Job.Kind.EXTRACT, ExtractParams(extraction_id=extraction.pk), user=user)


def extract_new_imports(*, project: Project) -> None:
    """Score a new import with the newest extraction's model. The audits that were drawn from it do not change."""
    ids = extractions_under_way(project)
    ids += scores.finished_extractions(project).values_list("id", flat=True)[:1]
    if ids and Extraction.objects.filter(pk=max(ids), model__is_erased=True).exists():
        project.refresh_from_db()
        start_extraction(project=project, user=None)
    elif ids:
        runner.submit(project, Job.Kind.EXTRACT, ExtractParams(extraction_id=max(ids)))


def extractions_under_way(project: Project) -> list[int]:
    return [job.params["extraction_id"] for job in project.job_set.active().filter(kind=Job.Kind.EXTRACT)]
