"""A project's members and invitations."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator import inputs
from annotator.models import Invitation, Membership, Project, Role
from annotator.services.accounts import invitations
from annotator.services.projects import exclusions
from annotator.services.projects.members import change_member, remove_member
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
    change_member(membership=membership, by=request.user, **inputs.checked(inputs.MemberChange, request.POST))
    if membership.user == request.user and not request.user.is_superuser and membership.role != Role.OWNER:
        return redirect("projects")
    if membership.user.is_superuser:
        return _("Saved. As an administrator, they can still do everything in this project.")
    if membership.allows_downloads:
        message = _("%(name)s now has the role %(role)s, and can download.")
    else:
        message = _("%(name)s now has the role %(role)s, and cannot download.")
    return message % {"name": membership.user.username, "role": membership.get_role_display()}


@page(Role.OWNER, Membership)
def removal(request: Request, membership: Membership) -> HttpResponse:
    """Asks what is to become of their labels."""
    project, person = membership.project, membership.user
    return show(
        request,
        "projects/removal.html",
        project,
        membership=membership,
        person=person,
        effect=exclusions.effect(project, request.user, person, None),
        exclusion=project.exclusion_set.filter(person=person).first(),
    )


@action(Role.OWNER, Membership)
def remove(request: Request, membership: Membership) -> HttpResponse:
    project, person = membership.project, membership.user
    remove_member(membership=membership, by=request.user, **inputs.checked(inputs.Removal, request.POST))
    if person == request.user:
        return redirect("projects")
    if person.is_superuser:
        messages.success(
            request, _("Removed from the list. As an administrator, they can still open this project.")
        )
    if exclusion := project.exclusion_set.filter(person=person).first():
        count = exclusions.excluded_labels(exclusion).count()
        messages.success(
            request, _("Removed. Labels of theirs that do not count: %(count)s.") % {"count": f"{count:,}"}
        )
    elif not person.is_superuser:
        messages.success(request, _("Removed. Their labels stay in the project."))
    return redirect("members", project.pk)
