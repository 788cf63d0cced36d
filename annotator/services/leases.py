"""Divide a line of the queue among people. A lease lapses by itself, so nothing is stranded when someone leaves."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Min, Q, QuerySet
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
        if wanted > 0 and line == LABELS:
            _restock(project, user, wanted)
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


def _open_to(project: Project, user: User, line: str) -> QuerySet[QueueItem]:
    return queue.items(project, line).filter(Q(is_repeat=False) | ~blindness.is_labelled_by(user))


def _take(project: Project, user: User, line: str, wanted: int, held: int) -> None:
    waiting = _open_to(project, user, line)
    free = waiting.filter(queue.is_free()).order_by("rank", "id")
    ids = list(free.values_list("id", flat=True)[: wanted + LOW_WATER])
    if len(ids) < wanted + LOW_WATER:  # The end may be near: leave the others their part.
        left = waiting.filter(queue.is_free() | Q(is_stale=False)).count()
        wanted = min(wanted, max(0, math.ceil(left / _people(project, line)) - held))
    now = timezone.now()
    QueueItem.objects.filter(id__among=ids[:wanted]).update(
        holder=user, leased_at=now, expires_at=now + LEASE, card=None, is_stale=False
    )


def _people(project: Project, line: str) -> int:
    members = project.membership_set.all()
    return max(1, (members if line == LABELS else members.exclude(role=Role.ANNOTATOR)).count())


def _restock(project: Project, user: User, wanted: int) -> None:
    """When the queue runs low, ask a worker for more; and if that cannot wait, draw some here."""
    stock = _open_to(project, user, LABELS).filter(queue.is_free())[: wanted + LOW_WATER].count()
    if stock == wanted + LOW_WATER or (stock < wanted and not queue.fill_without_model(project)):
        return
    if not jobs.active().filter(project=project, kind=Job.Kind.REFILL).exists():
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
    """After an answer is taken back, the sentence needs one again."""
    item = QueueItem(project=project, line=line, sentence=sentence, digest=sentence.digest, **facts)
    QueueItem.objects.bulk_create([item], ignore_conflicts=True)
    recall(project=project, user=user, sentence_id=sentence.pk, line=line)


def recall(*, project: Project, user: User, sentence_id: int, line: str = LABELS) -> None:
    """Put a waiting sentence first among the user's leases, unless someone else has it by now."""
    now, waiting = timezone.now(), queue.items(project, line)
    earliest = waiting.filter(holder=user).aggregate(first=Min("leased_at", default=now))["first"]
    waiting.filter(queue.is_free(), sentence=sentence_id).update(
        holder=user,
        leased_at=earliest - timedelta(seconds=1),
        expires_at=now + LEASE,
        card=None,
        is_deferred=False,
    )
