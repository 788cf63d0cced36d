"""Accounts that sign in through an OpenID Connect provider. Only the issuer and subject say who someone is."""

import itertools
import re
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotator.errors import Conflict
from annotator.models import Event, Identity, Invitation, User
from annotator.services.accounts import invitations, users
from extractor.errors import InputError

# The provider is asked only at sign-in, so these are how long someone whom it has removed keeps each.
SESSION_LIFE = timedelta(hours=10)
TOKEN_LIFE = timedelta(days=30)


class Claims(NamedTuple):
    issuer: str
    subject: str
    name: str  # Only a suggestion for a new account: people can often choose it themselves.


def _user_of(claims: Claims) -> User | None:
    return User.objects.filter(identity__issuer=claims.issuer, identity__subject=claims.subject).first()


@transaction.atomic
def admit(*, claims: Claims, invitation: Invitation | None) -> User:
    """The account of this identity. A newcomer needs an invitation, as they do for a password."""
    user = _user_of(claims)
    if user:
        users.require_active(user)
        if invitation:
            invitations.accept(invitation=invitation, user=user)
        return user
    if invitation is None:
        raise InputError(
            "No account here uses this single sign-on yet. Open an invitation link, or sign in with your "
            "password and switch on your account page."
        )
    user = User(username=_free_name(claims.name))
    user.set_unusable_password()
    invitations.accept(invitation=invitation, user=user)
    Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
    return user


@transaction.atomic
def connect(*, user: User, claims: Claims) -> None:
    """The password goes, so that it cannot be a way round the provider's rules."""
    if _user_of(claims) or Identity.objects.filter(user=user).exists():
        raise Conflict("This single sign-on is in use by an account here already.")
    Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
    user.set_unusable_password()
    user.last_login = timezone.now()
    user.save(update_fields=["password", "last_login"])
    users.log(Event.Action.CONNECT_PROVIDER, user, user, issuer=claims.issuer)


def _free_name(wanted: str) -> str:
    stem = (
        User.normalize_username(re.sub(r"[^\w.@+・\s-]", "", User.normalize_username(wanted))[:140]) or "user"
    )
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
