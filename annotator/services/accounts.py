"""Accounts, invitations and API tokens. Only the hash of a secret is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import ApiToken, Event, Invitation, Membership, Project, Role, User
from annotator.models.queries import compiled
from annotator.services import events, users
from extractor.errors import InputError

INVITATION_DAYS = 7


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def invite(*, project: Project | None, role: str, by: User | None) -> tuple[Invitation, str]:
    """A new invitation and the path of its link, which cannot be shown again."""
    secret = secrets.token_urlsafe(32)
    invitation = Invitation.objects.create(
        project=project,
        role=role,
        invited_by=by,
        secret_hash=_hash(secret),
        expires_at=timezone.now() + timedelta(days=INVITATION_DAYS),
    )
    if project:
        _log_invitation(Event.Action.INVITE, invitation, by)
    return invitation, reverse("invitation", args=[secret])


def _log_invitation(action: Event.Action, invitation: Invitation, by: User | None) -> None:
    subject = f"#{invitation.pk}"
    events.record(project=invitation.project, user=by, action=action, subject=subject, role=invitation.role)


def invite_first_administrator() -> str | None:
    """The path of a link that creates an administrator, unless there is one who can sign in."""
    Invitation.objects.filter(project=None).delete()
    administrators = User.objects.filter(is_superuser=True, is_active=True)
    if any(user.has_usable_password() for user in administrators):
        return None
    if settings.OIDC_ISSUER and administrators.filter(identity__isnull=False).exists():
        return None
    return invite(project=None, role=Role.OWNER, by=None)[1]


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(secret_hash=_hash(secret)).select_related("project").first()


@transaction.atomic
def revoke(*, invitation: Invitation, by: User) -> None:
    _log_invitation(Event.Action.REVOKE_INVITATION, invitation, by)
    invitation.delete()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use up the invitation for a new (unsaved) or an existing user."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Conflict("This link has expired or has been used.")
    if user.pk is None:
        user.save()
        users.log(Event.Action.CREATE_ACCOUNT, user, user)
    if invitation.project is None:
        users.change_rights(user=user, by=None, is_superuser=True)
    elif Membership.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role}
    )[1]:
        _log_invitation(Event.Action.JOIN, invitation, user)


@transaction.atomic
def issue_token(*, username: str, admin: bool = False) -> str:
    """A new token for the user, who is created, with no password, if missing."""
    username = User.normalize_username(username)
    user = User.objects.filter(username=username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        try:
            user.clean_fields()
        except ValidationError as error:
            raise InputError(
                "A user name has up to 150 letters, digits and @ . + - _ and no spaces."
            ) from error
        user.save()
        users.log(Event.Action.CREATE_ACCOUNT, user, None)
    users.require_active(user)
    if admin:
        users.change_rights(user=user, by=None, is_superuser=True)
    return make_token(user=user, name="youin token", by=None)[1]


@transaction.atomic
def make_token(*, user: User, name: str, by: User | None) -> tuple[ApiToken, str]:
    """A new token and its secret, which cannot be shown again."""
    secret = secrets.token_hex(32)
    token = ApiToken.objects.create(user=user, name=name, secret_hash=_hash(secret))
    users.log(Event.Action.MAKE_TOKEN, user, by, token=token.pk)
    return token, secret


@transaction.atomic
def revoke_token(*, token: ApiToken) -> None:
    users.log(Event.Action.REVOKE_TOKEN, token.user, token.user, token=token.pk)
    token.delete()


def set_time_zone(*, user: User, time_zone: str) -> None:
    user.time_zone = time_zone
    user.save(update_fields=["time_zone"])


_token_holders = compiled(
    lambda hashed: User.objects.filter(apitoken__secret_hash=hashed, is_active=True).only(
        "username", "is_superuser", "is_active"
    )
)


def find_token_holder(secret: str) -> User | None:
    return next(iter(_token_holders(_hash(secret))), None)
