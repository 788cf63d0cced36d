"""A project's members and invitations."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Invitation, Membership, Project, Role
from annotator.services.accounts import invitations
from annotator.services.projects.members import change_role, remove_member
from annotator.views.base import Request, action, page, show
from annotator.web import links


@page(Role.OWNER)
def member_list(request: Request, project: Project) -> HttpResponse:
    return show(
        request,
        "projects/members.html",
        project,
        memberships=project.membership_set.select_related("user").order_by("id"),
        invitations=invitations.open_invitations().filter(project=project).order_by("id"),
        roles=Role.choices,
        days=invitations.INVITATION_DAYS,
    )


@action(Role.OWNER)
def invite(request: Request, project: Project) -> HttpResponse:
    """The link is shown in this one response, and stored nowhere."""
    given = inputs.checked(inputs.RoleChoice, request.POST)
    invitation, path = invitations.invite(project=project, by=request.user, **given)
    return show(
        request, "projects/invited.html", project, invitation=invitation, link=links.shareable(request, path)
    )


@action(Role.OWNER, Invitation)
def revoke(request: Request, invitation: Invitation) -> str:
    invitations.revoke(invitation=invitation, by=request.user)
    return _("The link no longer works.")


@action(Role.OWNER, Membership)
def set_role(request: Request, membership: Membership) -> HttpResponse | str:
    change_role(membership=membership, by=request.user, **inputs.checked(inputs.RoleChoice, request.POST))
    return redirect("projects") if membership.user == request.user else _("The role has been changed.")


@action(Role.OWNER, Membership)
def remove(request: Request, membership: Membership) -> HttpResponse | str:
    remove_member(membership=membership, by=request.user)
    if membership.user == request.user:
        return redirect("projects")
    if membership.user.is_superuser:
        return _("Removed from the list. As an administrator, they can still open this project.")
    return _("Removed. Their labels stay in the project.")
