"""The short list of sentences that wait for a label. It never runs dry for want of a model or a worker."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import (
    Audit,
    AuditItem,
    Import,
    Job,
    Label,
    Project,
    QueueItem,
    Sentence,
    Strategy,
    TrainedModel,
)
from annotator.selectors import sampling
from annotator.services import jobs

RANDOM_FILL = 200
LAST_SCAN = 20_000


class Pick(NamedTuple):
    sentence_id: int
    digest: int
    strategy: str = Strategy.RANDOM
    suggestion: str = ""


def lock(project: Project) -> None:
    """Take turns with everyone who fills or leases from this queue. Saving a label does not wait for it."""
    Project.objects.select_for_update(no_key=True).values("pk").get(pk=project.pk)


def items(project: Project, audit: Audit | None = None) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(project=project, audit=audit)


def is_free() -> Q:
    return Q(holder=None) | Q(expires_at__lt=timezone.now())


def is_settled(project: Project) -> Q:
    """For a table with a `digest`: the same text is labelled already, or is drawn for an audit."""
    labelled = Label.objects.filter(project=project, digest=OuterRef("digest"), is_current=True)
    drawn = AuditItem.objects.filter(
        audit__project=project, audit__is_withdrawn=False, digest=OuterRef("digest")
    )
    return Q(Exists(labelled)) | Q(Exists(drawn))


def draw(project: Project, count: int, rng: random.Random, *, with_waiting: bool = False) -> list[Pick]:
    """Up to `count` sentences at random, no two alike, whose text is neither settled nor in the queue.

    `with_waiting` also admits what `clear` is about to take out of the queue.
    """
    imports = Import.objects.filter(project=project).corpus()
    staying = items(project).exclude(is_free() & Q(is_deferred=False)) if with_waiting else items(project)
    queued = Exists(staying.filter(digest=OuterRef("digest")))
    wanted = Sentence.objects.filter(~queued, ~is_settled(project)).values_list("id", "digest")

    rows = sampling.fetch(wanted, sampling.sample_ids(imports, 2 * count, rng))
    if len(rows) < count and 2 * count < imports.sentence_total():  # Little is left, so look for it.
        rows = list({*rows, *wanted.filter(imported_in__in=imports)[:LAST_SCAN]})
    rng.shuffle(rows)
    return list({digest: Pick(pk, digest) for pk, digest in rows}.values())[:count]


def add(project: Project, picks: Iterable[Pick], model: TrainedModel | None = None) -> None:
    new = (
        QueueItem(
            project=project, model=None if pick.strategy == Strategy.VALIDATION else model, **pick._asdict()
        )
        for pick in picks
    )
    QueueItem.objects.bulk_create(new, ignore_conflicts=True)


def as_validation(pick: Pick) -> Pick:
    return Pick(pick.sentence_id, pick.digest, Strategy.VALIDATION)


def mix(chosen: Sequence[Pick], at_random: Sequence[Pick], percent: int, rng: random.Random) -> list[Pick]:
    """Spread the random share evenly through the chosen ones, in places that a person cannot predict."""
    step = (100 - percent) / percent
    placed = [(float(place), pick) for place, pick in enumerate(chosen)]
    placed += [((place + rng.random()) * step, as_validation(pick)) for place, pick in enumerate(at_random)]
    return [pick for _, pick in sorted(placed)]


def fill_at_random(project: Project) -> int:
    rng = random.Random()
    picks = draw(project, RANDOM_FILL, rng)
    share = len(picks) * project.random_percent // 100
    add(project, mix(picks[share:], picks[:share], project.random_percent, rng))
    return len(picks)


def needs_worker(project: Project) -> bool:
    """Whether filling this queue properly takes a model or an analyser."""
    return bool(
        project.model_id
        or project.strategy == Strategy.WATCHERS
        or project.clue_filter
        or project.short_filter
    )


def clear(project: Project, *, mark_held: bool = True) -> None:
    """Drop what nobody holds, and mark what people hold, so that their screens can trade it for newer picks."""
    replaceable = items(project).filter(is_deferred=False)
    replaceable.filter(is_free()).delete()
    if mark_held:
        replaceable.update(is_stale=True)


@transaction.atomic
def refresh(*, project: Project) -> None:
    """The text, the model or the settings have changed: choose again."""
    if needs_worker(project):
        jobs.submit(project=project, kind=Job.Kind.REFILL)
    else:
        lock(project)
        clear(project)


def redraw_cards(project: Project) -> None:
    """Something that the screen shows has changed, such as a company's name or the clues."""
    QueueItem.objects.filter(project=project, card__isnull=False).update(card=None)


def withdraw_settled(project: Project) -> None:
    """Take out of the queue the text that has just been given a label or drawn for an audit."""
    items(project).filter(is_settled(project)).delete()
