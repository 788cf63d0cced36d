"""Slow down the guessing of passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.errors import Conflict
from annotator.models import PasswordTries

MAX_TRIES = 5
MINUTES = 15
SALT = "annotator.services.throttle"  # The stored counts are keyed by it.


@contextmanager
def attempt(counter: str) -> Iterator[None]:
    """One guess, which the block shows to be wrong by raising. It is counted first, so a burst gains nothing."""
    key = salted_hmac(SALT, counter, algorithm="sha256").hexdigest()  # People type passwords as names.
    tries = PasswordTries.objects.filter(key=key)
    with transaction.atomic():
        PasswordTries.objects.filter(first_at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
        PasswordTries.objects.bulk_create([PasswordTries(key=key)], ignore_conflicts=True)
        is_allowed = tries.filter(count__lt=MAX_TRIES).update(count=F("count") + 1)
    if not is_allowed:
        raise Conflict("Too many wrong passwords. Try again in %(minutes)s minutes.", minutes=MINUTES)
    yield
    tries.delete()
