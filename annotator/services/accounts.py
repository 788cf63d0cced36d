"""Accounts, invitations and API tokens. Only the hash of a secret is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import ApiToken, Invitation, Membership, Project, Role, User
from annotator.models.queries import compiled
from extractor.errors import InputError

INVITATION_DAYS = 7


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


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
    return invitation, reverse("invitation", args=[secret])


def invite_first_administrator() -> str | None:
    """The path of a link that creates an administrator, unless there is one who can sign in."""
    Invitation.objects.filter(project=None).delete()
    if any(user.has_usable_password() for user in User.objects.filter(is_superuser=True, is_active=True)):
        return None
    return invite(project=None, role=Role.OWNER, by=None)[1]


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(secret_hash=_hash(secret)).select_related("project").first()


def revoke(*, invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """Use up the invitation for a new (unsaved) or an existing user."""
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Conflict("This link has expired or has been used.")
    if invitation.project is None:
        user.is_superuser = True
    user.save()
    if invitation.project:
        Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )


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
    user.is_superuser |= admin
    user.save()
    return make_token(user=user, name="youin token")[1]


def make_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    """A new token and its secret, which cannot be shown again."""
    secret = secrets.token_hex(32)
    return ApiToken.objects.create(user=user, name=name, secret_hash=_hash(secret)), secret


def revoke_token(*, token: ApiToken) -> None:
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
