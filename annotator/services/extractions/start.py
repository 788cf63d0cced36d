"""Start an extraction, and keep the newest one up with new imports."""

from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Extraction, Job, Project, TrainedModel, User
from annotator.services.corpus import analysis
from annotator.services.corpus.checks import require_corpus
from annotator.services.jobs import runner
from annotator.services.jobs.payloads import CausesParams, ExtractParams
from annotator.services.learning import model_store
from annotator.services.results import scores


@transaction.atomic
def start_extraction(
    *, project: Project, user: User | None, model: TrainedModel | None = None, full_model: bool = False
) -> Job:
    """Freeze the model, threshold and filters now; the job scores the text."""
    require_corpus(project)
    extraction = _freeze(project, user, model or project.model, full_model)
    return runner.submit(project, Job.Kind.EXTRACT, ExtractParams(extraction_id=extraction.pk), user=user)


def _freeze(project: Project, user: User | None, model: TrainedModel | None, full_model: bool) -> Extraction:
    model = model_store.require_usable(model)
    return Extraction.objects.create(
        project=project,
        user=user,
        model=model,
        full_model=full_model,
        threshold=project.threshold_for(model),
        clues=analysis.filter_clues(project),
        short_filter=project.short_filter,
    )


def successor_of(extraction: Extraction) -> Extraction:
    """For one whose model has been erased: the one that already has the model in use, or else a new one."""
    project = Project.objects.get(pk=extraction.project_id)
    later = project.extraction_set.filter(pk__gt=extraction.pk, model=project.model).order_by("id").last()
    return later or _freeze(project, extraction.user, project.model, extraction.full_model)


def extract_new_imports(*, project: Project) -> None:
    """Score a new import with the newest extraction's model. The audits that were drawn from it do not change."""
    ids = extractions_under_way(project)
    ids += scores.finished_extractions(project).values_list("id", flat=True)[:1]
    if ids:
        runner.submit(project, Job.Kind.EXTRACT, ExtractParams(extraction_id=max(ids)))


def extractions_under_way(project: Project) -> list[int]:
    return [job.params["extraction_id"] for job in project.job_set.active().filter(kind=Job.Kind.EXTRACT)]


def request_causes(extraction: Extraction, *, user: User | None = None, renew: bool = False) -> Job:
    params = CausesParams(extraction_id=extraction.pk, renew=renew)
    return runner.submit(extraction.project, Job.Kind.CAUSES, params, user=user)


def start_finding_causes(*, project: Project, user: User, extraction: Extraction | None = None) -> Job:
    """For one that has none, or has those of another cause model than the one in use."""
    extraction = extraction or scores.finished_extractions(project).first()
    if extraction is None:
        raise Conflict("There is no extraction to find causes in. Extract first.")
    return request_causes(extraction, user=user, renew=True)
