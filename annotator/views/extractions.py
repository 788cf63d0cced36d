"""Running extractions and reading what they found."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotator import inputs
from annotator.models import Job, Project, Role
from annotator.selectors import scores
from annotator.services import extractions, jobs, model_store
from annotator.views.base import Request, action, page, show


@page(Role.REVIEWER)
def extraction_list(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "extractions/list.html",
        project,
        extractions=scores.finished(project).select_related("model"),
        models=model_store.all_usable(project),
        job=jobs.latest(project, Job.Kind.EXTRACT),
    )


@action(Role.REVIEWER)
def start(request: Request, project: Project) -> None:
    chosen = inputs.checked(inputs.NewExtraction, request.POST)
    model = chosen["model"] and get_object_or_404(project.trainedmodel_set, pk=chosen["model"])
    extractions.start(project=project, user=request.user, model=model, full_model=chosen["full_model"])
