"""API tokens."""

import secrets
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.db.queries import compiled
from annotator.errors import Conflict
from annotator.models import ApiToken, Event, User
from annotator.services.accounts import sso, users
from annotator.services.accounts.hashing import hash_secret
from extractor.errors import InputError


@transaction.atomic
def issue_token(*, username: str, admin: bool = False) -> str:
    """A new token for the user, who is created, with no password, if missing."""
    username = User.normalize_username(username)
    user = User.objects.filter(username=username).first() or _create_user(username)
    users.require_active(user)
    if not _may_use_tokens(timezone.now() - sso.TOKEN_LIFE).filter(pk=user.pk).exists():
        raise Conflict(
            "The tokens of %(name)s work only after they sign in by single sign-on again.", name=username
        )
    if admin:
        users.change_rights(user=user, by=None, is_superuser=True)
    _, secret = make_token(user=user, name="youin token", by=None)
    return secret


def _create_user(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError as error:
        raise InputError("A user name has up to 150 letters, digits, spaces and @ . + - _ ・") from error
    user.save()
    users.log(Event.Action.CREATE_ACCOUNT, user, None)
    return user


@transaction.atomic
def make_token(*, user: User, name: str, by: User | None) -> tuple[ApiToken, str]:
    """A new token and its secret, which cannot be shown again."""
    secret = secrets.token_hex(32)
    token = ApiToken.objects.create(user=user, name=name, secret_hash=hash_secret(secret))
    users.log(Event.Action.MAKE_TOKEN, user, by, token=token.pk)
    return token, secret


@transaction.atomic
def revoke_token(*, token: ApiToken) -> None:
    users.log(Event.Action.REVOKE_TOKEN, token.user, token.user, token=token.pk)
    token.delete()


def _may_use_tokens(since: datetime) -> QuerySet[User]:
    """Someone with single sign-on must have been let in by the provider since then."""
    return User.objects.filter(Q(identity=None) | Q(last_login__gt=since), is_active=True)


_token_holder = compiled(
    lambda hashed, since: (
        _may_use_tokens(since)
        .filter(apitoken__secret_hash=hashed)
        .only("username", "is_superuser", "is_active")
    )
)


def find_token_holder(secret: str) -> User | None:
    return _token_holder.first(hash_secret(secret), timezone.now() - sso.TOKEN_LIFE)
