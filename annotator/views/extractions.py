"""Running extractions and reading what they found."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotator import inputs
from annotator.models import Job, Project, Role
from annotator.services.extractions.start import start_extraction
from annotator.services.learning import model_store
from annotator.services.results import outcomes, scores
from annotator.views.base import Request, action, page, show


@page(Role.REVIEWER)
def extraction_list(request: Request, project: Project) -> HttpResponse:
    finished = list(scores.finished_extractions(project).select_related("model", "cause_model"))
    finding = project.job_set.active().filter(kind=Job.Kind.CAUSES)
    return show(
        request,
        "extractions/list.html",
        project,
        extractions=list(zip(finished, outcomes.corrections(project, request.user, finished), strict=True)),
        has_other_model=bool(finished) and finished[0].model_id != project.model_id,
        models=model_store.all_usable(project),
        job=project.job_set.newest(Job.Kind.EXTRACT),
        cause_job=finding.order_by("id").first() or project.job_set.newest(Job.Kind.CAUSES),
        finding_causes={job.params["extraction_id"] for job in finding},
        is_busy=project.job_set.active().filter(kind__in=[Job.Kind.EXTRACT, Job.Kind.CAUSES]).exists(),
    )


@action(Role.REVIEWER)
def start(request: Request, project: Project) -> None:
    chosen = inputs.checked(inputs.NewExtraction, request.POST)
    model = chosen["model"] and get_object_or_404(project.trainedmodel_set, pk=chosen["model"])
    start_extraction(project=project, user=request.user, model=model, full_model=chosen["full_model"])
