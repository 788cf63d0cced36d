"""Divide a line of the queue among people. A lease lapses by itself, so nothing is stranded when someone leaves."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Job, Project, QueueItem, Role, Sentence, User
from annotator.models.queries import compiled
from annotator.models.queue import LABELS
from annotator.selectors import blindness, cards
from annotator.services import jobs, queue

LEASE = timedelta(minutes=20)
RENEW_WITHIN = timedelta(minutes=15)  # Longer than the screen stays awake without a key.
LOW_WATER = 50
UNLEASED: dict[str, Any] = {
    "holder": None,
    "leased_at": None,
    "expires_at": None,
    "card": None,
    "is_stale": False,
}

_held = compiled(
    lambda project_id, line, user_id: (
        queue.items(project_id, line)
        .filter(holder=user_id)
        .only("sentence", "card", "rank", "suggestion", "is_stale", "expires_at")
        .order_by("leased_at", "rank", "id")
    )
)


def next_cards(
    *, project: Project, user: User, line: str = LABELS, count: int = 10, release: Sequence[int] = ()
) -> list[dict[str, Any]]:
    """The sentences that the user holds, oldest lease first, topped up towards `count` when they run low.

    Most calls are one read: leases are taken several at a time, and renewed only now and then.
    """
    if release:
        _release(queue.items(project, line).filter(holder=user, sentence__among=release))
    held = _held(project.pk, line, user.pk)
    fresh = sum(not item.is_stale for item in held)
    is_low = 3 * fresh <= 2 * count or bool(release)
    wanted = min(count - fresh, 2 * count - len(held)) if is_low else 0
    soon = timezone.now() + RENEW_WITHIN
    if wanted > 0 or any(item.card is None or not item.expires_at or item.expires_at < soon for item in held):
        with transaction.atomic():
            queue.lock(project)
            queue.items(project, line).filter(holder=user).update(expires_at=timezone.now() + LEASE)
            if wanted > 0:
                _take(project, user, line, wanted, fresh)
            held = _held(project.pk, line, user.pk)
            _draw_cards(project, user, line, [item for item in held if item.card is None])
    return [
        {
            **(item.card or {}),
            "suggestion": shown_suggestion(project, item.suggestion) or None,
            "rank": item.rank,
            "stale": item.is_stale,
        }
        for item in held
    ]


def shown_suggestion(project: Project, suggestion: str) -> str:
    return suggestion if project.show_suggestions else ""


def _take(project: Project, user: User, line: str, wanted: int, held: int) -> None:
    waiting = queue.items(project, line).filter(Q(is_repeat=False) | ~blindness.is_labelled_by(user))
    free = waiting.filter(queue.is_free()).order_by("rank", "id").values_list("id", flat=True)
    ids = list(free[: wanted + LOW_WATER])
    if line == LABELS and len(ids) < wanted + LOW_WATER:
        _restock(project, is_urgent=len(ids) < wanted)
        ids = list(free[: wanted + LOW_WATER])
    if len(ids) < wanted + LOW_WATER:  # The end may be near: leave the others their part.
        part = math.ceil(waiting.filter(is_stale=False).count() / _people(project, line))
        wanted = min(wanted, max(0, part - held))
    now = timezone.now()
    QueueItem.objects.filter(id__among=ids[:wanted]).update(
        holder=user, leased_at=now, expires_at=now + LEASE, card=None, is_stale=False
    )


def _people(project: Project, line: str) -> int:
    members = project.membership_set.all()
    return max(1, (members if line == LABELS else members.exclude(role=Role.ANNOTATOR)).count())


def _restock(project: Project, *, is_urgent: bool) -> None:
    """Ask a worker for more, and if that cannot wait, draw some here."""
    is_exhausted = is_urgent and not queue.fill_without_model(project)
    if not is_exhausted and not jobs.active().filter(project=project, kind=Job.Kind.REFILL).exists():
        queue.refresh(project=project)


def _draw_cards(project: Project, user: User, line: str, bare: list[QueueItem]) -> None:
    drawn = cards.build(project, user, [item.sentence_id for item in bare], line)
    for item in bare:
        item.card = drawn[item.sentence_id]
    QueueItem.objects.bulk_update(bare, ["card"])


def _release(held: QuerySet[QueueItem]) -> None:
    held.filter(queue.REPLACEABLE, is_stale=True).delete()
    held.update(**UNLEASED)


def release_all(*, project: Project, user: User) -> None:
    _release(QueueItem.objects.filter(project=project, holder=user))


@transaction.atomic
def defer(*, project: Project, user: User, sentence_id: int, line: str = LABELS) -> None:
    """Send a sentence that the user holds to the back of its line."""
    queue.lock(project)
    held = queue.items(project, line).filter(holder=user, sentence=sentence_id)
    held.update(is_deferred=True, rank=queue.last_rank(project, line) + 1, **UNLEASED)


def hand_back(*, project: Project, user: User, sentence: Sentence, line: str, **facts: Any) -> None:
    """After an undo, put the sentence first among the user's leases, unless someone else has it by now."""
    place = {"digest": sentence.digest} if line == LABELS else {"sentence": sentence}
    new = {"sentence": sentence, "digest": sentence.digest, **facts}
    item, _ = QueueItem.objects.get_or_create(project=project, line=line, **place, defaults=new)
    now = timezone.now()
    first = next(iter(queue.items(project, line).filter(holder=user).order_by("leased_at")[:1]), None)
    QueueItem.objects.filter(queue.is_free(), pk=item.pk).update(
        holder=user,
        leased_at=((first and first.leased_at) or now) - timedelta(seconds=1),
        expires_at=now + LEASE,
        card=None,
        is_deferred=False,
    )
