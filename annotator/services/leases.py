"""Divide the queue among people. A lease lapses by itself, so nothing is stranded when someone leaves."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Audit, Job, Membership, Project, QueueItem, Sentence, User
from annotator.selectors import cards
from annotator.services import jobs, queue

LEASE = timedelta(minutes=20)
RENEW_WITHIN = timedelta(minutes=15)  # Longer than the screen stays awake without a key.
LOW_WATER = 60
UNLEASED: dict[str, Any] = {"holder": None, "leased_at": None, "expires_at": None, "card": None}


def next_cards(
    *, project: Project, user: User, audit: Audit | None = None, count: int = 10, release: Sequence[int] = ()
) -> list[dict[str, Any]]:
    """The sentences that the user holds, oldest lease first, topped up towards `count` when they run low.

    Most calls are one read: leases are taken several at a time, and renewed only now and then.
    """
    mine = queue.items(project, audit).filter(holder=user)
    if release:
        _release(mine.filter(sentence__in=release))
    held = _read(mine)
    fresh = sum(not item["is_stale"] for item in held)
    wanted = min(count - fresh, 2 * count - len(held)) if 3 * fresh <= 2 * count else 0
    soon = timezone.now() + RENEW_WITHIN
    if wanted > 0 or any(item["card"] is None or item["expires_at"] < soon for item in held):
        with transaction.atomic():
            queue.lock(project)
            mine.update(expires_at=timezone.now() + LEASE)
            if wanted > 0:
                _take(project, user, audit, wanted, len(held))
            held = _read(mine)
            _draw_cards(project, user, audit, [item for item in held if item["card"] is None])
    return [
        item["card"]
        | {"suggestion": shown_suggestion(project, item["suggestion"]) or None, "stale": item["is_stale"]}
        for item in held
    ]


def shown_suggestion(project: Project, suggestion: str) -> str:
    return suggestion if project.show_suggestions else ""


def _read(mine: QuerySet[QueueItem]) -> list[Any]:
    fields = ("id", "sentence_id", "card", "suggestion", "is_stale", "expires_at")
    return list(mine.order_by("leased_at", "id").values(*fields))


def _take(project: Project, user: User, audit: Audit | None, wanted: int, held: int) -> None:
    waiting = queue.items(project, audit)
    free = waiting.filter(queue.is_free()).order_by("id")
    enough = wanted + LOW_WATER
    if audit is None:
        _keep_stocked(project, free, wanted)
    ids = list(free.values_list("id", flat=True)[:enough])
    if len(ids) < enough:  # The end is near: leave the others their part.
        people = max(1, Membership.objects.filter(project=project).count())
        wanted = min(wanted, max(0, math.ceil(waiting.count() / people) - held))
    now = timezone.now()
    taken = {"holder": user, "leased_at": now, "expires_at": now + LEASE, "card": None}
    QueueItem.objects.filter(pk__in=ids[:wanted]).update(**taken)


def _keep_stocked(project: Project, free: QuerySet[QueueItem], wanted: int) -> None:
    stock = free.count()
    if stock >= wanted + LOW_WATER:
        return
    if not queue.needs_worker(project):
        queue.fill_at_random(project)
    elif stock >= wanted or queue.fill_at_random(project):
        under_way = jobs.active().filter(project=project, kind=Job.Kind.REFILL)
        if not under_way.exists():
            jobs.submit(project=project, kind=Job.Kind.REFILL, top_up=True)


def _draw_cards(project: Project, user: User, audit: Audit | None, bare: list[Any]) -> None:
    drawn = cards.build(project, user, [item["sentence_id"] for item in bare], blind=audit is not None)
    for item in bare:
        item["card"] = drawn[item["sentence_id"]]
    QueueItem.objects.bulk_update([QueueItem(pk=item["id"], card=item["card"]) for item in bare], ["card"])


def _release(held: QuerySet[QueueItem]) -> None:
    held.filter(is_stale=True).delete()
    held.update(**UNLEASED)


def release_all(*, project: Project, user: User) -> None:
    _release(QueueItem.objects.filter(project=project, holder=user))


@transaction.atomic
def defer(*, project: Project, user: User, sentence_id: int, audit: Audit | None = None) -> None:
    """Send a sentence that the user holds to the back of the queue."""
    queue.lock(project)
    held = queue.items(project, audit).filter(holder=user, sentence_id=sentence_id)
    item = held.select_for_update().first()
    if item:
        item.delete()
        for name, value in (UNLEASED | {"is_deferred": True, "is_stale": False}).items():
            setattr(item, name, value)
        item.save()  # Under a new id, which is last in line.


def hand_back(
    *, project: Project, user: User, sentence: Sentence, audit: Audit | None, **origin: Any
) -> None:
    """After an undo, put the sentence first among the user's leases, unless someone else has it by now."""
    place = {"sentence": sentence} if audit else {"digest": sentence.digest}
    item, _ = QueueItem.objects.get_or_create(
        project=project,
        audit=audit,
        **place,
        defaults={"sentence": sentence, "digest": sentence.digest, **origin},
    )
    now = timezone.now()
    first = queue.items(project, audit).filter(holder=user).order_by("leased_at").first()
    QueueItem.objects.filter(queue.is_free(), pk=item.pk).update(
        holder=user,
        leased_at=((first and first.leased_at) or now) - timedelta(seconds=1),
        expires_at=now + LEASE,
        card=None,
    )
