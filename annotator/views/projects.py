"""The list of projects, and a project's home page, members, log and deletion."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator import access, inputs, links
from annotator.models import Invitation, Job, Membership, Project, Role
from annotator.selectors import standing
from annotator.services import accounts, deleting, jobs, projects
from annotator.views.base import Request, action, page, paged, reporting, show


def project_list(request: Request) -> HttpResponse:
    return render(
        request, "projects/list.html", {"projects": access.projects_of(request.user).order_by("-id")}
    )


@require_POST
@reporting
def create(request: Request) -> HttpResponse:
    project = projects.create(owner=request.user, **inputs.checked(inputs.Name, request.POST))
    return redirect("project", project.pk)


@page(Role.ANNOTATOR)
def home(request: Request, project: Project) -> HttpResponse:
    extracting = jobs.active().filter(project=project, kind=Job.Kind.EXTRACT).first()
    return show(
        request, "projects/home.html", project, job=extracting, **standing.overview(project, request.user)
    )


@action(Role.OWNER)
def delete(request: Request, project: Project) -> HttpResponse:
    deleting.delete_project(project=project, user=request.user, **inputs.checked(inputs.Name, request.POST))
    messages.success(request, _("The project has been deleted."))
    return redirect("projects")


@page(Role.OWNER)
def log(request: Request, project: Project) -> HttpResponse:
    return show(request, "projects/log.html", project, page=paged(request, project.event_set.order_by("-id")))


@page(Role.OWNER)
def members(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "projects/members.html",
        project,
        memberships=project.membership_set.select_related("user").order_by("id"),
        invitations=accounts.open_invitations().filter(project=project).order_by("id"),
        roles=Role.choices,
        days=accounts.INVITATION_DAYS,
    )


@action(Role.OWNER)
def invite(request: Request, project: Project) -> HttpResponse:
    """The link is shown in this one response, and stored nowhere."""
    given = inputs.checked(inputs.RoleChoice, request.POST)
    invitation, path = accounts.invite(project=project, by=request.user, **given)
    return show(
        request, "projects/invited.html", project, invitation=invitation, link=links.shareable(request, path)
    )


@action(Role.OWNER, Invitation)
def revoke(request: Request, invitation: Invitation) -> str:
    accounts.revoke(invitation=invitation, by=request.user)
    return _("The link no longer works.")


@action(Role.OWNER, Membership)
def change_role(request: Request, membership: Membership) -> HttpResponse | str:
    projects.change_role(
        membership=membership, by=request.user, **inputs.checked(inputs.RoleChoice, request.POST)
    )
    return redirect("projects") if membership.user == request.user else _("The role has been changed.")


@action(Role.OWNER, Membership)
def remove(request: Request, membership: Membership) -> HttpResponse | str:
    projects.remove_member(membership=membership, by=request.user)
    return (
        redirect("projects")
        if membership.user == request.user
        else _("Removed. Their labels stay in the project.")
    )
