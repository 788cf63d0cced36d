"""Divide a line of the queue among people. A lease lapses by itself, so nothing is stranded when someone leaves."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import orjson
from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.db.queries import compiled, updating
from annotator.models import Job, Membership, Project, QueueItem, Role, Sentence, User
from annotator.models.queue import LABEL_LINE
from annotator.services.labelling import cards, picking, queue
from annotator.services.results import blindness

LEASE_TIME = timedelta(minutes=20)
RENEW_WITHIN = timedelta(minutes=15)  # Longer than the screen stays awake without a key.
LOW_WATER = 50
UNLEASED: dict[str, Any] = {
    "holder": None,
    "leased_at": None,
    "expires_at": None,
    "card": None,
    "is_stale": False,
}


class Lease(NamedTuple):
    id: int
    sentence: int
    card: str | None  # JSON
    rank: int
    suggestion: str
    is_stale: bool
    expires_soon: bool


class ServedCard(cards.Card):
    suggestion: str | None
    rank: int
    stale: bool


def _open_to(project_id: int, line: str, user_id: int) -> QuerySet[QueueItem]:
    return queue.items(project_id, line).filter(Q(is_repeat=False) | ~blindness.is_labelled_by(user_id))


_held = compiled(
    lambda project_id, line, user_id, soon: (
        queue.items(project_id, line)
        .filter(holder=user_id)
        .order_by("leased_at", "rank", "id")
        .values_list("id", "sentence", Cast("card", TextField()), "rank", "suggestion", "is_stale")
        .annotate(expires_soon=Q(expires_at__lt=soon))
    )
)
_free = compiled(
    lambda project_id, line, user_id, now: (
        _open_to(project_id, line, user_id)
        .filter(queue.is_free(now))
        .order_by("rank", "id")
        .values_list("id")
    )
)
_counts = compiled(
    lambda project_id, line, user_id, now: (
        _open_to(project_id, line, user_id)
        .values("line")
        .annotate(free=Count("id", filter=queue.is_free(now)))
        .annotate(left=Count("id", filter=queue.is_free(now) | Q(is_stale=False)))
        .values_list("free", "left")
    )
)
_roles = compiled(lambda project_id: Membership.objects.filter(project=project_id).values_list("role"))
_refills = compiled(
    lambda project_id: Job.objects.active().filter(project=project_id, kind=Job.Kind.REFILL).values_list("id")
)
_lease = compiled(
    lambda ids, user_id, now, end: updating(
        QueueItem.objects.filter(id__among=ids),
        **UNLEASED | {"holder": user_id, "leased_at": now, "expires_at": end},
    )
)
_keep_card = compiled(lambda pk, card: updating(QueueItem.objects.filter(pk=pk), card=card))


def next_cards(
    *, project: Project, user: User, line: str = LABEL_LINE, count: int = 10, release: Sequence[int] = ()
) -> list[ServedCard]:
    """The sentences that the user holds, oldest lease first, topped up towards `count` when they run low.

    Most calls are one read: leases are taken several at a time, and renewed only now and then.
    """
    if release:
        _release(queue.items(project, line).filter(holder=user, sentence__among=release))
    held = _held_by(project, user, line)
    wanted = _wanted(held, count, has_released=bool(release))
    if wanted:
        available = _available(project, user, line, wanted)
        if available < wanted + LOW_WATER:
            if line == LABEL_LINE:
                _top_up_queue(project, is_urgent=available < wanted)
            wanted = _fair_share(project, user, line, wanted, held)
    if wanted or any(item.card is None or item.expires_soon for item in held):
        with transaction.atomic():
            lock_project(project)
            if any(item.expires_soon for item in held):
                queue.items(project, line).filter(holder=user).update(expires_at=timezone.now() + LEASE_TIME)
            if wanted:
                _take(project, user, line, wanted)
            held = _with_cards(project, user, line, _held_by(project, user, line))
    return [_served(project, item) for item in held]


def _served(project: Project, item: Lease) -> ServedCard:
    card: cards.Card = orjson.loads(item.card or "")
    suggestion = shown_suggestion(project, item.suggestion) or None
    return {**card, "suggestion": suggestion, "rank": item.rank, "stale": item.is_stale}


def _held_by(project: Project, user: User, line: str) -> list[Lease]:
    return [Lease._make(row) for row in _held(project.pk, line, user.pk, timezone.now() + RENEW_WITHIN)]


def _wanted(held: list[Lease], count: int, has_released: bool) -> int:
    """None until a third of `count` is used up. Stale leases do not count, but nobody holds over twice `count`."""
    fresh = sum(not item.is_stale for item in held)
    if 3 * fresh > 2 * count and not has_released:
        return 0
    return max(0, min(count - fresh, 2 * count - len(held)))


def shown_suggestion(project: Project, suggestion: str) -> str:
    return suggestion if project.show_suggestions else ""


def _available(project: Project, user: User, line: str, wanted: int) -> int:
    """How many the user could lease now, counted only as far as matters."""
    return len(_free(project.pk, line, user.pk, timezone.now(), limit=wanted + LOW_WATER))


def _top_up_queue(project: Project, *, is_urgent: bool) -> None:
    """Ask a worker for more; and if that cannot wait, draw some here."""
    if is_urgent and not picking.fill_without_model(project):
        return
    if not _refills(project.pk):
        queue.request_refill(project=project)


def _fair_share(project: Project, user: User, line: str, wanted: int, held: list[Lease]) -> int:
    """When the end may be near, leave the others their share."""
    free, left = _counts.first(project.pk, line, user.pk, timezone.now()) or (0, 0)
    if free >= wanted + LOW_WATER:
        return wanted
    roles = [role for (role,) in _roles(project.pk)]
    people = len(roles) if line == LABEL_LINE else len(roles) - roles.count(Role.ANNOTATOR)
    share = math.ceil(left / max(1, people)) - sum(not item.is_stale for item in held)
    return min(wanted, max(0, share))


def _take(project: Project, user: User, line: str, count: int) -> None:
    now = timezone.now()
    ids = [pk for (pk,) in _free(project.pk, line, user.pk, now, limit=count)]
    _lease(ids, user.pk, now, now + LEASE_TIME)


def _with_cards(project: Project, user: User, line: str, held: list[Lease]) -> list[Lease]:
    built = cards.build(project, user, [item.sentence for item in held if item.card is None], line)
    for place, item in enumerate(held):
        if item.card is None:
            held[place] = item._replace(card=orjson.dumps(built[item.sentence]).decode())
            _keep_card(item.id, held[place].card)
    return held


def _release(held: QuerySet[QueueItem]) -> None:
    held.filter(queue.REPLACEABLE, is_stale=True).delete()
    held.update(**UNLEASED)


def release_all(*, project: Project, user: User) -> None:
    _release(QueueItem.objects.filter(project=project, holder=user))


@transaction.atomic
def defer(*, project: Project, user: User, sentence_id: int, line: str = LABEL_LINE) -> None:
    """Send a sentence that the user holds to the back of its line."""
    lock_project(project)
    held = queue.items(project, line).filter(holder=user, sentence=sentence_id)
    held.update(is_deferred=True, rank=queue.last_rank(project, line) + 1, **UNLEASED)


def requeue(*, project: Project, user: User, sentence: Sentence, line: str, **fields: Any) -> None:
    """After an answer is taken back, the sentence needs one again."""
    item = QueueItem(project=project, line=line, sentence=sentence, digest=sentence.digest, **fields)
    QueueItem.objects.bulk_create([item], ignore_conflicts=True)
    lease_again(project=project, user=user, sentence_id=sentence.pk, line=line)


def lease_again(*, project: Project, user: User, sentence_id: int, line: str = LABEL_LINE) -> None:
    """Put a waiting sentence first among the user's leases, unless someone else has it by now."""
    now = timezone.now()
    waiting = queue.items(project, line)
    earliest = waiting.filter(holder=user).aggregate(first=Min("leased_at", default=now))["first"]
    waiting.filter(queue.is_free(), sentence=sentence_id).update(
        holder=user,
        leased_at=earliest - timedelta(seconds=1),
        expires_at=now + LEASE_TIME,
        card=None,
        is_deferred=False,
    )
