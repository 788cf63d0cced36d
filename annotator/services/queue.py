"""The short list of sentences that wait for a label. It never runs dry for want of a worker."""

import random
import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import AuditItem, Import, Job, Label, Project, QueueItem, Ruling, Strategy
from annotator.models.queries import compiled, deleting, insert_missing
from annotator.models.queue import LABELS
from annotator.selectors import sampling, search, windows
from annotator.services import jobs

FALLBACK_PICKS = 100
LAST_SCAN = 5000
LARGE_CORPUS, REST_SECONDS = 100_000, 1
_resting: dict[int, tuple[Any, float]] = {}

REPLACEABLE = Q(is_deferred=False, is_repeat=False)
"""The items that a newer choice may push out."""


class Pick(NamedTuple):
    sentence_id: int
    digest: int
    strategy: str = Strategy.RANDOM
    suggestion: str = ""
    model_id: int | None = None


_locked = compiled(lambda pk: Project.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk"))
remove = compiled(lambda ids: deleting(QueueItem.objects.filter(id__among=ids)))


def lock(project: Project) -> None:
    """The project's one lock: for its queue, its members and its numbering. Saving a label does not take it."""
    if not _locked(project.pk):
        raise Project.DoesNotExist


def items(project: Project | int, line: str = LABELS) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(project=project, line=line)


def is_free(now: datetime | None = None) -> Q:
    return Q(holder=None) | Q(expires_at__lt=now or timezone.now())


def is_settled(project: Project) -> Q:
    """For a table with a `digest`: the same text has a label or a ruling, or is drawn for an audit."""
    answered: dict[str, Any] = {"project": project, "digest": OuterRef("digest"), "is_current": True}
    return (
        Q(Exists(Label.objects.filter(**answered)))
        | Q(Exists(Ruling.objects.filter(**answered)))
        | Q(Exists(AuditItem.objects.reserved(project).filter(digest=OuterRef("digest"))))
    )


def draw(project: Project, count: int, rng: random.Random, *, unless: Q) -> list[Pick]:
    """Up to `count` unsettled sentences within the queue's scope, no two alike: at random, or else in order."""
    imports = Import.objects.filter(project=project).corpus()
    spans = list(windows.over(imports))

    def wanted(window: range) -> Any:
        found = search.sentences(project, window=window, **project.scope)
        return found.filter(~is_settled(project), ~unless).values_list("id", "digest")

    found: list[tuple[int, int]] = []
    if project.strategy == Strategy.DOCUMENT:
        found = _first(2 * count, map(wanted, spans))
    else:
        sampled = sampling.sample_ids(imports, 2 * count, rng)
        for window in spans if project.scope else [windows.EVERYTHING]:
            found += wanted(window).filter(id__among=[pk for pk in sampled if pk in window])
        if len(found) < count and len(sampled) < imports.sentence_total():  # They are rare, so look for them.
            start = rng.choice(sampled or [0])
            onwards = [range(max(span.start, start), span.stop) for span in spans if span.stop > start]
            before = [range(span.start, min(span.stop, start)) for span in spans if span.start < start]
            found += _first(LAST_SCAN, (wanted(span).exclude(id__among=sampled) for span in onwards + before))
        rng.shuffle(found)
    first_of_each = {digest: pk for pk, digest in reversed(found)}
    return [Pick(pk, digest) for pk, digest in found if first_of_each[digest] == pk][:count]


def _first(count: int, queries: Iterable[Any]) -> list[Any]:
    found: list[Any] = []
    for query in queries:
        found += query[: count - len(found)]
        if len(found) == count:
            break
    return found


def is_queued(among: QuerySet[QueueItem]) -> Q:
    return Q(Exists(among.filter(digest=OuterRef("digest"))))


def random_share(project: Project, total: int) -> int:
    return 0 if project.is_narrowed else total * project.random_percent // 100


def mix(
    project: Project, chosen: Sequence[Pick], at_random: Sequence[Pick], rng: random.Random
) -> list[Pick]:
    """Spread the random share evenly through the chosen ones, in places that a person cannot predict."""
    step = (100 - project.random_percent) / project.random_percent
    placed = [(place + 0.5, pick) for place, pick in enumerate(chosen)]
    for place, pick in enumerate(at_random):
        placed.append(
            ((place + rng.random()) * step, Pick(pick.sentence_id, pick.digest, Strategy.VALIDATION))
        )
    return [pick for _, pick in sorted(placed, key=lambda pair: pair[0])]


def add(project: Project, ranked: Iterable[tuple[int, Pick]]) -> None:
    insert_missing(
        QueueItem, ({"project_id": project.pk, "rank": rank, **pick._asdict()} for rank, pick in ranked)
    )


def last_rank(project: Project, line: str = LABELS) -> int:
    return items(project, line).aggregate(last=Max("rank", default=0))["last"]


def fill_without_model(project: Project) -> int:
    """What the web process can do by itself, at once, while the worker is busy or away."""
    rng, total = random.Random(), Import.objects.filter(project=project).corpus().sentence_total()
    searched = (project.scope, total)
    fruitless, until = _resting.get(project.pk, (None, 0))
    if fruitless == searched and time.monotonic() < until:
        return 0
    picks = draw(project, FALLBACK_PICKS, rng, unless=is_queued(items(project)))
    if not picks:
        if total > LARGE_CORPUS:  # Idle screens keep asking, and each fruitless search is a scan.
            _resting[project.pk] = searched, time.monotonic() + REST_SECONDS * total / LARGE_CORPUS
        return 0
    if project.strategy == Strategy.DOCUMENT:
        picks = [pick._replace(strategy=Strategy.DOCUMENT) for pick in picks]
    share = random_share(project, len(picks))
    with transaction.atomic():
        lock(project)
        add(project, enumerate(mix(project, picks[share:], picks[:share], rng), last_rank(project) + 1))
        withdraw_settled(project)
    return len(picks)


@transaction.atomic
def clear(project: Project) -> None:
    """Drop what nobody holds, and mark what people hold, so that their screens trade it for newer picks."""
    lock(project)
    items(project).filter(is_free(), is_repeat=False).delete()
    items(project).filter(is_repeat=False).update(is_stale=True, is_deferred=False)


def refresh(*, project: Project) -> None:
    """The text, the labels, the model or the settings have changed: have a worker choose again."""
    jobs.submit(project=project, kind=Job.Kind.REFILL)


def redraw_cards(project: Project, **only: Any) -> None:
    """Something that the screen shows has changed, such as a company's name or the clues."""
    QueueItem.objects.filter(project=project, card__isnull=False, **only).update(card=None)


_withdraw = compiled(lambda project: deleting(items(project).filter(is_settled(project), is_repeat=False)))


def withdraw_settled(project: Project) -> None:
    """Take out of the queue the text that has just been given a label or drawn for an audit."""
    _withdraw(project.pk)
