"""API tokens."""

import secrets

from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.db.queries import compiled
from annotator.models import ApiToken, Event, User
from annotator.services.accounts import users
from annotator.services.accounts.hashing import hash_secret
from extractor.errors import InputError


@transaction.atomic
def issue_token(*, username: str, admin: bool = False) -> str:
    """A new token for the user, who is created, with no password, if missing."""
    username = User.normalize_username(username)
    user = User.objects.filter(username=username).first() or _create_user(username)
    users.require_active(user)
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


_token_holder = compiled(
    lambda hashed: User.objects.filter(apitoken__secret_hash=hashed, is_active=True).only(
        "username", "is_superuser", "is_active"
    )
)


def find_token_holder(secret: str) -> User | None:
    return _token_holder.first(hash_secret(secret))
