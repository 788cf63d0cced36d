"""Invitations: the one-time links by which people join."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import Event, Invitation, Membership, Project, Role, User
from annotator.services import events
from annotator.services.accounts import users
from annotator.services.accounts.hashing import hash_secret
from extractor.errors import InputError

INVITATION_DAYS = 7


@transaction.atomic
def invite(
    *, project: Project | None, role: str, by: User | None, can_download: bool | None = None
) -> tuple[Invitation, str]:
    """A new invitation and the path of its link, which cannot be shown again."""
    check_download_choice(role, can_download)
    secret = secrets.token_urlsafe(32)
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        can_download=can_download,
        invited_by=by,
        secret_hash=hash_secret(secret),
        expires_at=timezone.now() + timedelta(days=INVITATION_DAYS),
    )
    if project:
        _log_invitation(Event.Action.INVITE, invitation, by)
    return invitation, reverse("invitation", args=[secret])


def check_download_choice(role: str, can_download: bool | None) -> None:
    if can_download is not None and Role(role).can_download(can_download) != can_download:
        raise InputError("An owner can always download, and an annotator never can.")


def _log_invitation(action: Event.Action, invitation: Invitation, by: User | None, **details: Any) -> None:
    subject = f"#{invitation.pk}"
    if invitation.has_download_choice and invitation.can_download is not None:
        details["can_download"] = invitation.can_download
    events.record(
        project=invitation.project, user=by, action=action, subject=subject, role=invitation.role, **details
    )


def invite_first_administrator() -> str | None:
    """The path of a link that creates an administrator, unless there is one who can sign in."""
    Invitation.objects.filter(project=None).delete()
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    if any(user.has_usable_password() for user in administrators):
        return None
    if settings.OIDC_ISSUER and administrators.filter(identity__isnull=False).exists():
        return None
    _, path = invite(project=None, role=Role.OWNER, by=None)
    return path


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(secret_hash=hash_secret(secret)).select_related("project").first()


@transaction.atomic
def revoke(*, invitation: Invitation, by: User) -> None:
    _log_invitation(Event.Action.REVOKE_INVITATION, invitation, by)
    invitation.delete()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> bool:
    """For a new (unsaved) or an existing user. Returns whether it was used up: it only ever raises a role."""
    membership = Membership.objects.filter(project=invitation.project, user=user.pk).first()
    if membership and not _is_promotion(membership.role, invitation.role):
        return False
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Conflict("This link has expired or has been used.")
    if user.pk is None:
        user.save()
        users.log(Event.Action.CREATE_ACCOUNT, user, user)
    if invitation.project is None:
        users.change_rights(user=user, by=None, is_superuser=True)
        return True
    Membership.objects.update_or_create(
        project=invitation.project,
        user=user,
        defaults={"role": invitation.role, "can_download": invitation.can_download},
    )
    former = {"former_role": membership.role} if membership else {}
    _log_invitation(Event.Action.JOIN, invitation, user, **former)
    return True


def _is_promotion(held: str, offered: str) -> bool:
    """Between a viewer and an annotator, neither way is: each would lose what they do now."""
    return offered != held and Role(offered).includes(held)
