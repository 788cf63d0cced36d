"""The list of projects, and a project's home page, log and deletion."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import access, inputs
from annotator.models import Job, Project, Role
from annotator.services.erasure.project import delete_project
from annotator.services.learning import starters
from annotator.services.projects.overview import project_overview
from annotator.services.projects.settings import create_project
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


@page(Role.ANNOTATOR)
def home(request: Request, project: Project) -> HttpResponse:
    overview = project_overview(project, request.user)
    blind = overview["label_total"] - sum(overview["labels"].values())
    extracting = project.job_set.active().filter(kind=Job.Kind.EXTRACT).first()
    offers_starter = (
        project.allows(Role.OWNER)
        and starters.has_newer(project)
        and not project.job_set.active().filter(kind=Job.Kind.STARTER).exists()
    )
    context = {"job": extracting, "blind": blind, "offers_starter": offers_starter}
    return show(request, "projects/home.html", project, **context, **overview)


@action(Role.OWNER)
def delete(request: Request, project: Project) -> HttpResponse:
    delete_project(project=project, user=request.user, **inputs.checked(inputs.Name, request.POST))
    messages.success(request, _("The project has been deleted."))
    return redirect("projects")


@page(Role.OWNER)
def log(request: Request, project: Project) -> HttpResponse:
    return show(request, "projects/log.html", project, page=paged(request, project.event_set.order_by("-id")))
