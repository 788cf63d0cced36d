"""Change a member's role or right to download, or remove them."""

from django.db import transaction

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Event, Invitation, Membership, Role, User
from annotator.services import events
from annotator.services.accounts.invitations import check_download_choice
from annotator.services.labelling import leases
from annotator.services.projects import exclusions


@transaction.atomic
def change_member(
    *, membership: Membership, by: User, role: str | None = None, can_download: bool | None = None
) -> None:
    """None leaves either as it is, except that a new role comes with its usual right to download."""
    check_download_choice(role or membership.role, can_download)
    if role and role != membership.role:
        _change_role(membership, role, by)
    if can_download is not None and can_download != membership.allows_downloads:
        _log(Event.Action.ALLOW_DOWNLOADS if can_download else Event.Action.FORBID_DOWNLOADS, membership, by)
        membership.can_download = can_download
        membership.save(update_fields=["can_download"])


def _change_role(membership: Membership, role: str, by: User) -> None:
    if role != Role.OWNER:
        _step_down(membership)
    if not Role(role).includes(Role.ANNOTATOR):
        leases.release_all(project=membership.project, user=membership.user)
    _log(Event.Action.CHANGE_ROLE, membership, by, former_role=membership.role, role=role)
    membership.role = role
    membership.can_download = None
    membership.save(update_fields=["role", "can_download"])


@transaction.atomic
def remove_member(*, membership: Membership, by: User, exclude: bool = False) -> None:
    """Their labels stay, and count unless they are excluded."""
    if exclude:
        exclusions.exclude(project=membership.project, by=by, person=membership.user)
    _step_down(membership)
    leases.release_all(project=membership.project, user=membership.user)
    _log(Event.Action.REMOVE_MEMBER, membership, by, role=membership.role)
    membership.delete()


def _log(action: Event.Action, membership: Membership, by: User, **roles: str) -> None:
    events.record(
        project=membership.project, user=by, action=action, subject=membership.user.username, **roles
    )


def _step_down(membership: Membership) -> None:
    lock_project(membership.project)  # Or two owners could remove each other at once.
    owners = Membership.objects.filter(project=membership.project, role=Role.OWNER, user__is_active=True)
    if list(owners) == [membership]:
        raise Conflict("A project needs an owner. Make someone else an owner first.")
    # A link that they made must not let them back in.
    Invitation.objects.filter(project=membership.project, invited_by=membership.user).delete()
