"""The short lists of sentences that wait for a label, a ruling, a verdict or their causes."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.db.queries import compiled, deleting, insert_missing
from annotator.models import AuditItem, Job, Label, Membership, Project, QueueItem, Role, Ruling, Strategy
from annotator.models.queue import LABEL_LINE, RULING_LINE
from annotator.services.jobs import runner

IS_CHECK = Q(strategy=Strategy.CHECK.value)
IS_FIRST_LABEL = Q(is_repeat=False) & ~IS_CHECK
REPLACEABLE = IS_FIRST_LABEL & Q(is_deferred=False)
"""The items that a newer choice may push out."""

# The more a team holds, the further down the ranking its cards come from. So a large team's decks are small.
LARGEST_DECK, SMALLEST_DECK = 48, 16  # The first is enough for the fastest typist on a slow link.
TEAM_HOLDS = 480
FEWEST_SPARE = 150


class Origin(TypedDict):
    """Why a sentence was queued. Its label records the same."""

    strategy: str
    model_id: int | None
    suggestion: str


class Pick(NamedTuple):
    sentence_id: int
    digest: int
    strategy: str = Strategy.RANDOM
    suggestion: str = ""
    model_id: int | None = None


remove = compiled(lambda ids: deleting(QueueItem.objects.filter(id__among=ids)))
_roles = compiled(
    lambda project_id: Membership.objects.filter(project=project_id, user__is_active=True).values_list("role")
)


def team_size(project: Project, needed: Role = Role.ANNOTATOR) -> int:
    return max(1, sum(Role(role).includes(needed) for (role,) in _roles(project.pk)))


def deck_size(project: Project) -> int:
    """How many cards a screen should hold."""
    return max(SMALLEST_DECK, min(LARGEST_DECK, TEAM_HOLDS // team_size(project)))


def spare_picks(project: Project) -> int:
    """How many should wait unheld: enough for everyone to start at once, or to trade in all that they hold."""
    return max(FEWEST_SPARE, min(TEAM_HOLDS, SMALLEST_DECK * team_size(project)))


def items(project: Project | int, line: str = LABEL_LINE) -> QuerySet[QueueItem]:
    return QueueItem.objects.filter(project=project, line=line)


def is_free(now: datetime | None = None) -> Q:
    return Q(holder=None) | Q(expires_at__lt=now or timezone.now())


def is_answered(project: Project) -> Q:
    """For a table with a `digest`: the same text has a label or a ruling, or is drawn for an audit."""
    answered: dict[str, Any] = {"project": project, "digest": OuterRef("digest"), "is_current": True}
    return (
        Q(Exists(Label.objects.filter(**answered)))
        | Q(Exists(Ruling.objects.filter(**answered)))
        | Q(Exists(AuditItem.objects.reserved(project).filter(digest=OuterRef("digest"))))
    )


def is_queued(among: QuerySet[QueueItem]) -> Q:
    return Q(Exists(among.filter(digest=OuterRef("digest"))))


def add(project: Project, ranked: Iterable[tuple[int, Pick]]) -> None:
    insert_missing(
        QueueItem, ({"project_id": project.pk, "rank": rank, **pick._asdict()} for rank, pick in ranked)
    )


def last_rank(project: Project, line: str = LABEL_LINE) -> int:
    return items(project, line).aggregate(last=Max("rank", default=0))["last"]


@transaction.atomic
def clear(project: Project) -> None:
    """Drop what nobody holds, and mark what people hold, so that their screens trade it for newer picks."""
    lock_project(project)
    items(project).filter(is_free(), is_repeat=False).delete()
    items(project).filter(IS_FIRST_LABEL).update(is_stale=True, is_deferred=False)


def request_refill(*, project: Project) -> None:
    """The text, the labels, the model or the settings have changed: have a worker choose again."""
    runner.submit(project, Job.Kind.REFILL)


def invalidate_cards(project: Project, **only: Any) -> None:
    """Something that the screen shows has changed, such as a company's name or the clues."""
    built = QueueItem.objects.filter(project=project, card__isnull=False, **only)
    # Those are built for each call, and record what was shown.
    built.exclude(line=RULING_LINE).update(card=None)


_delete_answered = compiled(
    lambda project: deleting(items(project).filter(IS_FIRST_LABEL, is_answered(project)))
)


def remove_answered(project: Project) -> None:
    """Take out of the queue the text that has just been given a label or drawn for an audit."""
    _delete_answered(project.pk)
