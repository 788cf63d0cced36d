"""The record of the forms that have been sent, which every web process shares."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from annotator.models import SentForm

# Long enough for a double click. A page's secrets are not shown again later.
ANSWER_LIFE = timedelta(minutes=1)
LONGEST_ACT = timedelta(minutes=10)  # With no answer by then, the server died under it.


class Earlier(NamedTuple):
    is_under_way: bool
    answer: bytes | None


def claim(key: str) -> Earlier | None:
    """None for the first to ask, who must then `keep_answer` or `forget`."""
    form, is_first = SentForm.objects.get_or_create(key=key)
    if is_first:
        return None
    age = timezone.now() - form.changed_at
    if form.answer is None:
        return Earlier(age < LONGEST_ACT, None)
    return Earlier(False, bytes(form.answer) if age < ANSWER_LIFE else None)


def keep_answer(key: str, answer: bytes) -> None:
    SentForm.objects.filter(key=key).update(answer=answer, changed_at=timezone.now())


def forget(key: str) -> None:
    SentForm.objects.filter(key=key).delete()


def clear_old() -> None:
    """A form outlives no session."""
    now = timezone.now()
    answered = SentForm.objects.filter(changed_at__lt=now - ANSWER_LIFE, answer__gt=b"")
    if answered.exists():  # On SQLite, even changing nothing waits for the write lock.
        answered.update(answer=b"")
        SentForm.objects.filter(changed_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE)).delete()
