"""The list of projects, and a project's home page, log and deletion."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotator import access, inputs
from annotator.models import Job, Project, Role
from annotator.services.erasure.project import delete_project
from annotator.services.learning import starters
from annotator.services.projects.overview import project_overview
from annotator.services.projects.settings import create_project
from annotator.services.results import scores
from annotator.views.base import Request, action, page, paged, show, with_messages


def project_list(request: Request) -> HttpResponse:
    return render(
        request, "projects/list.html", {"projects": access.projects_of(request.user).order_by("-id")}
    )


@require_POST
@with_messages
def create(request: Request) -> HttpResponse:
    project = create_project(owner=request.user, **inputs.checked(inputs.Name, request.POST))
    return redirect("project", project.pk)


@page(access.ANY_ROLE)
def home(request: Request, project: Project) -> HttpResponseBase:
    """The dashboard, once there are results and for those who may read them."""
    has_results = project.allows(Role.VIEWER) and scores.finished_extractions(project).exists()
    if not has_results and project.allows(Role.ANNOTATOR):
        return overview(request, project.pk)
    if request.htmx:  # The overview, redrawing itself until the first extraction has ended.
        return HttpResponseClientRefresh()
    return redirect("drivers", project.pk)


@page(Role.ANNOTATOR)
def overview(request: Request, project: Project) -> HttpResponse:
    found = project_overview(project, request.user)
    return show(
        request,
        "projects/home.html",
        project,
        job=project.job_set.active().filter(kind=Job.Kind.EXTRACT).first(),
        blind=found["label_total"] - sum(found["labels"].values()),
        offers_starter=starters.should_offer(project),
        **found,
    )


@action(Role.OWNER)
def delete(request: Request, project: Project) -> HttpResponse:
    delete_project(project=project, user=request.user, **inputs.checked(inputs.Name, request.POST))
    messages.success(request, _("The project has been deleted."))
    return redirect("projects")


@page(Role.OWNER)
def log(request: Request, project: Project) -> HttpResponse:
    return show(request, "projects/log.html", project, page=paged(request, project.event_set.order_by("-id")))
