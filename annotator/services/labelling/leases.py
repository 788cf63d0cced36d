"""Divide a line of the queue among people. A lease lapses by itself, so nothing is stranded when someone leaves."""

import math
from collections import Counter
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
from annotator.models import Job, Project, QueueItem, Role, Sentence, User
from annotator.models.queue import CAUSE_LINE, LABEL_LINE, RECHECK_LINES, RULING_LINE
from annotator.services.labelling import cards, checks, picking, queue, served
from annotator.services.labelling.answers import Reply
from annotator.services.results import blindness

LEASE_TIME = timedelta(minutes=20)
RENEW_WITHIN = timedelta(minutes=15)  # Longer than the screen stays awake without a key.
MISSED_RENEWAL = timedelta(minutes=2)  # A browser wakes a tab in the background only once a minute.
LOW_WATER = 50
TRIES = 3
CHECKS_WITHIN = 16  # A screen trades in the cards behind these before it comes to them.
UNLEASED: dict[str, Any] = {
    "holder": None,
    "screen": "",
    "leased_at": None,
    "expires_at": None,
    "card": None,
    "is_stale": False,
}


class Holder(NamedTuple):
    """Each of a person's windows has leases of its own, or they would all show the same sentence."""

    user: User
    screen: str = ""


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
    guideline_version: int


def open_to(project_id: int, line: str, user_id: int) -> QuerySet[QueueItem]:
    """A check is only ever for the person that it was drawn for."""
    is_for_anyone = Q(is_repeat=False, is_for_others=False)
    return queue.items(project_id, line).filter(
        ~queue.IS_CHECK, is_for_anyone | ~blindness.is_labelled_by(user_id)
    )


_held = compiled(
    lambda project_id, line, user_id, screen, soon: (
        queue.items(project_id, line)
        .filter(holder=user_id, screen=screen)
        .order_by("leased_at", "rank", "id")
        .values_list("id", "sentence", Cast("card", TextField()), "rank", "suggestion", "is_stale")
        .annotate(expires_soon=Q(expires_at__lt=soon))
    )
)
_free = compiled(
    lambda project_id, line, user_id, now: (
        open_to(project_id, line, user_id)
        .filter(queue.is_free(now))
        .order_by("rank", "id")
        .values_list("id", "sentence")
    )
)
_counts = compiled(
    lambda project_id, line, user_id, now: (
        open_to(project_id, line, user_id)
        .values("line")
        .annotate(free=Count("id", filter=queue.is_free(now)))
        .annotate(left=Count("id", filter=queue.is_free(now) | Q(is_stale=False)))
        .values_list("free", "left")
    )
)
_refills = compiled(
    lambda project_id: Job.objects.active().filter(project=project_id, kind=Job.Kind.REFILL).values_list("id")
)
_lease = compiled(
    lambda ids, user_id, screen, now, end: updating(
        QueueItem.objects.filter(id__among=ids),
        **UNLEASED | {"holder": user_id, "screen": screen, "leased_at": now, "expires_at": end},
    )
)
_keep_card = compiled(lambda pk, card: updating(QueueItem.objects.filter(pk=pk), card=card))


def next_cards(
    *, project: Project, holder: Holder, line: str = LABEL_LINE, count: int = 10, release: Sequence[int] = ()
) -> list[ServedCard]:
    """The sentences that the holder has, oldest lease first, topped up towards `count` when they run low.

    Most calls are one read: leases are taken several at a time, and renewed only now and then.
    """
    if release:
        _release(_leases(project, holder, line).filter(sentence__among=release))
    for _ in range(TRIES):  # People who arrive together may take what had looked free.
        held = _top_up_leases(project, holder, line, count, has_released=bool(release))
        if held or not count or line != LABEL_LINE or not picking.fill_without_model(project):
            break
    return [_served(project, item) for item in held]


def _top_up_leases(
    project: Project, holder: Holder, line: str, count: int, has_released: bool
) -> list[Lease]:
    user = holder.user
    held = _held_by(project, holder, line)
    wanted = _wanted(held, count, has_released)
    horizon = min(count, CHECKS_WITHIN) if holder.screen else count
    due = []
    if wanted:
        available = _available(project, user, line, wanted)
        if available < wanted + LOW_WATER:
            if line == LABEL_LINE:
                _top_up_queue(project, is_urgent=available < wanted)
            wanted = _fair_share(project, user, line, wanted, held)
        # Checks never keep a finished queue going.
        if wanted and line == LABEL_LINE and (available or _available(project, user, line, 1)):
            due = checks.due(project, user, holder.screen, among=horizon)[:wanted]
    if wanted or any(_needs_card(item, line) or item.expires_soon for item in held):
        with transaction.atomic():
            lock_project(project)
            if any(item.expires_soon for item in held):
                _leases(project, holder, line).update(expires_at=timezone.now() + LEASE_TIME)
            wanted -= len(due)
            if wanted and not _take(project, holder, line, wanted) and not held:
                _take_from_other_screens(project, holder, line, wanted)
            if due:
                _take_checks(project, holder, due, horizon)
            held = _with_cards(project, user, line, _held_by(project, holder, line))
    return held


def _leases(project: Project, holder: Holder, line: str) -> QuerySet[QueueItem]:
    return queue.items(project, line).filter(holder=holder.user, screen=holder.screen)


def _served(project: Project, item: Lease) -> ServedCard:
    card: cards.Card = orjson.loads(item.card or "")
    suggestion = shown_suggestion(project, item.suggestion) or None
    if not suggestion:
        card.pop("suggestion_reason", None)
    return {
        **card,
        "suggestion": suggestion,
        "rank": item.rank,
        "stale": item.is_stale,
        "guideline_version": project.guideline_version,
    }


def _held_by(project: Project, holder: Holder, line: str) -> list[Lease]:
    found = _held(project.pk, line, holder.user.pk, holder.screen, timezone.now() + RENEW_WITHIN)
    return [Lease._make(row) for row in found]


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
    is_for_annotators = line in (LABEL_LINE, CAUSE_LINE) or line.startswith(RECHECK_LINES)
    needed = Role.ANNOTATOR if is_for_annotators else Role.REVIEWER
    share = math.ceil(left / queue.team_size(project, needed)) - sum(not item.is_stale for item in held)
    return min(wanted, max(0, share))


def _take(project: Project, holder: Holder, line: str, count: int) -> bool:
    now = timezone.now()
    free = dict(_free(project.pk, line, holder.user.pk, now, limit=count))
    _lease(list(free), holder.user.pk, holder.screen, now, now + LEASE_TIME)
    served.record(holder.user, free.values())
    return bool(free)


def _take_checks(project: Project, holder: Holder, due: Sequence[queue.Pick], horizon: int) -> None:
    now = timezone.now()
    ranks = sorted(item.rank for item in _held_by(project, holder, LABEL_LINE) if not item.is_stale)[:horizon]
    checks.serve(
        project, holder.user, due, ranks, screen=holder.screen, leased_at=now, expires_at=now + LEASE_TIME
    )


def _take_from_other_screens(project: Project, holder: Holder, line: str, count: int) -> None:
    """All that a closed window has left, or else the half that an open one would come to last."""
    now = timezone.now()
    own = queue.items(project, line).filter(holder=holder.user).order_by("-leased_at", "-rank", "-id")
    ids = list(own.filter(expires_at__lt=now + RENEW_WITHIN - MISSED_RENEWAL).values_list("id", flat=True))
    if not ids and (fullest := Counter(own.values_list("screen", flat=True)).most_common(1)):
        screen, size = fullest[0]
        ids = list(own.filter(screen=screen).values_list("id", flat=True)[: size // 2])
    _lease(ids[:count], holder.user.pk, holder.screen, now, now + LEASE_TIME)


def _needs_card(item: Lease, line: str) -> bool:
    return item.card is None or line == RULING_LINE  # That one shows what others say, which keeps changing.


def _with_cards(project: Project, user: User, line: str, held: list[Lease]) -> list[Lease]:
    built = cards.build(project, user, [item.sentence for item in held if _needs_card(item, line)], line)
    for place, item in enumerate(held):
        if item.sentence in built:
            held[place] = item._replace(card=orjson.dumps(built[item.sentence]).decode())
            if item.card is None or orjson.loads(item.card) != orjson.loads(held[place].card or ""):
                _keep_card(item.id, held[place].card)
    return held


def _release(held: QuerySet[QueueItem]) -> None:
    held.filter(queue.IS_CHECK | queue.REPLACEABLE & Q(is_stale=True)).delete()
    held.update(**UNLEASED)


def release_all(*, project: Project, user: User) -> None:
    _release(QueueItem.objects.filter(project=project, holder=user))


@transaction.atomic
def defer(*, project: Project, holder: Holder, sentence_id: int, line: str = LABEL_LINE) -> None:
    """Send a sentence that the person holds to the back of its line."""
    lock_project(project)
    held = queue.items(project, line).filter(holder=holder.user, sentence=sentence_id)
    held.update(is_deferred=True, rank=queue.last_rank(project, line) + 1, **UNLEASED)


def undo_defer(*, project: Project, holder: Holder, sentence_id: int, line: str = LABEL_LINE) -> None:
    served.require(project, holder.user, sentence_id)
    _lease_again(project, holder, sentence_id, line)


def requeue(*, project: Project, reply: Reply, sentence: Sentence, line: str, **fields: Any) -> None:
    """After an answer is taken back, the sentence needs one again."""
    item = QueueItem(project=project, line=line, sentence=sentence, digest=sentence.digest, **fields)
    QueueItem.objects.bulk_create([item], ignore_conflicts=True)
    _lease_again(project, Holder(reply.user, reply.screen), sentence.pk, line)


def _lease_again(project: Project, holder: Holder, sentence_id: int, line: str) -> None:
    """Put a waiting sentence first among the holder's leases, unless someone else has it by now."""
    now = timezone.now()
    earliest = _leases(project, holder, line).aggregate(first=Min("leased_at", default=now))["first"]
    queue.items(project, line).filter(queue.is_free(), sentence=sentence_id).update(
        holder=holder.user,
        screen=holder.screen,
        leased_at=earliest - timedelta(seconds=1),
        expires_at=now + LEASE_TIME,
        card=None,
        is_deferred=False,
    )
