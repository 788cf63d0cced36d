"""Change a member's role, or remove them."""

from django.db import transaction

from annotator.db.locks import lock_project
from annotator.errors import Conflict
from annotator.models import Event, Invitation, Membership, Role, User
from annotator.services import events
from annotator.services.labelling import leases


@transaction.atomic
def change_role(*, membership: Membership, role: str, by: User) -> None:
    if role == membership.role:
        return
    if role != Role.OWNER:
        _step_down(membership)
    _log(Event.Action.CHANGE_ROLE, membership, by, former_role=membership.role, role=role)
    membership.role = role
    membership.save(update_fields=["role"])


@transaction.atomic
def remove_member(*, membership: Membership, by: User) -> None:
    """Their labels stay."""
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
