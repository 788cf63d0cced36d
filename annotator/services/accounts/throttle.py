"""Slow down the guessing of passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.errors import Conflict
from annotator.models import PasswordTries

MAX_TRIES = 5
MAX_TRIES_BY_ADDRESS = 30
MAX_TRIES_BY_STRANGERS = 100
MINUTES = 15
SALT = "annotator.services.throttle"  # The stored counts are keyed by it.


@contextmanager
def attempt(counter: str) -> Iterator[None]:
    """One guess, which the block shows to be wrong by raising. It is counted first, so a burst gains nothing."""
    with transaction.atomic():
        _forget_old_tries()
        is_allowed = _count(counter, MAX_TRIES)
    if not is_allowed:
        raise _too_many()
    yield
    _tries(counter).delete()


@contextmanager
def attempt_by_stranger(*, name: str, address: str) -> Iterator[None]:
    """A stranger can spread guesses over many names, so wrong ones also count against their address, and all strangers.

    Those counts come afterwards, or a team that signs in together would fill them with right passwords.
    """
    limits = {"strangers": MAX_TRIES_BY_STRANGERS, f"address {address}": MAX_TRIES_BY_ADDRESS}
    _forget_old_tries()
    if any(_tries(counter).filter(count__gte=limit).exists() for counter, limit in limits.items()):
        raise _too_many()
    with attempt(f"name {name}"):
        try:
            yield
        except Exception:
            for counter, limit in limits.items():
                _count(counter, limit)
            raise


def _count(counter: str, limit: int) -> bool:
    """Add one, unless it has reached the limit."""
    PasswordTries.objects.bulk_create([PasswordTries(key=_key(counter))], ignore_conflicts=True)
    return bool(_tries(counter).filter(count__lt=limit).update(count=F("count") + 1))


def _forget_old_tries() -> None:
    PasswordTries.objects.filter(first_at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()


def _tries(counter: str) -> QuerySet[PasswordTries]:
    return PasswordTries.objects.filter(key=_key(counter))


def _key(counter: str) -> str:
    return salted_hmac(SALT, counter, algorithm="sha256").hexdigest()  # People type passwords as names.


def _too_many() -> Conflict:
    return Conflict("Too many wrong passwords. Try again in %(minutes)s minutes.", minutes=MINUTES)
