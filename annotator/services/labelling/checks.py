"""Checks: sentences with a ruling, served again unmarked. The answers measure a person, and are no labels."""

import math
import random
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef

from annotator.db.queries import compiled, deleting, insert_missing
from annotator.models import Label, PracticeSentence, Project, QueueItem, Served, SetAside, Strategy, User
from annotator.models.labels import IS_LATEST
from annotator.services.labelling import queue
from annotator.services.results import consensus

MIN_RULINGS = 10
NEWCOMER_CHECKS = 15
NEWCOMER_SHARE = 0.25
RECENT_LABELS = 100  # The share is kept among so many.
CANDIDATES = 200

_rulings = compiled(lambda project_id: consensus.current_rulings(project_id).values_list("id"))
_answered = compiled(
    lambda project_id, user_id: Label.objects.filter(
        project=project_id, user=user_id, set_aside=SetAside.CHECK.value
    ).values_list("id")
)
_recent = compiled(
    lambda project_id, user_id: (
        Label.objects.filter(IS_LATEST, project=project_id, user=user_id)
        .order_by("-id")
        .values_list("set_aside")
    )
)
_held = compiled(
    lambda project_id, user_id, screen: (
        queue.items(project_id).filter(queue.IS_CHECK, holder=user_id, screen=screen).values_list("id")
    )
)
# The newest rulings follow the newest guideline.
_unseen = compiled(
    lambda project_id, user_id: (
        consensus.current_rulings(project_id)
        .exclude(user=user_id)
        .filter(
            ~Exists(Served.objects.filter(sentence=OuterRef("sentence"), user=user_id)),
            ~Exists(Label.objects.filter(project=project_id, digest=OuterRef("digest"), user=user_id)),
            ~Exists(PracticeSentence.objects.filter(sentence=OuterRef("sentence"))),
            ~queue.is_queued(QueueItem.objects.filter(project=project_id, line=queue.LABEL_LINE)),
        )
        .order_by("-id")
        .values_list("digest", "sentence")
    )
)
_drop_abandoned = compiled(
    lambda project_id, now: deleting(queue.items(project_id).filter(queue.IS_CHECK, queue.is_free(now)))
)
_was_served = compiled(
    lambda project_id, user_id, sentence_id: (
        consensus.current_rulings(project_id)
        .filter(
            Exists(Served.objects.filter(sentence=sentence_id, user=user_id, is_check=True)),
            sentence=sentence_id,
        )
        .values_list("id")
    )
)


def due(project: Project, user: User, screen: str, *, among: int) -> list[queue.Pick]:
    """The checks to mix into the person's next `among` cards."""
    if not project.check_percent or len(_rulings(project.pk, limit=MIN_RULINGS)) < MIN_RULINGS:
        return []
    is_newcomer = len(_answered(project.pk, user.pk, limit=NEWCOMER_CHECKS)) < NEWCOMER_CHECKS
    share = NEWCOMER_SHARE if is_newcomer else project.check_percent / 100
    recent = _recent(project.pk, user.pk, limit=RECENT_LABELS)
    owed = math.floor(share * (len(recent) + among)) - recent.count((SetAside.CHECK.value,))
    count = min(owed, math.ceil(share * among)) - len(_held(project.pk, user.pk, screen))
    if count <= 0:
        return []
    unseen = list(dict(_unseen(project.pk, user.pk, limit=CANDIDATES)).items())
    chosen = random.sample(unseen, min(count, len(unseen)))
    return [queue.Pick(pk, digest, Strategy.CHECK) for digest, pk in chosen]


def serve(
    project: Project, user: User, picks: Sequence[queue.Pick], ranks: Sequence[int], **lease: Any
) -> None:
    """Each takes one of these ranks, so that it stands anywhere among the cards that have them."""
    _drop_abandoned(project.pk, lease["leased_at"])
    places = random.sample(ranks, len(picks)) if len(ranks) >= len(picks) else [0] * len(picks)
    QueueItem.objects.bulk_create(
        [
            QueueItem(project=project, holder=user, rank=rank, **pick._asdict(), **lease)
            for pick, rank in zip(picks, places, strict=True)
        ],
        ignore_conflicts=True,
    )
    marks = ({"user_id": user.pk, "sentence_id": pick.sentence_id, "is_check": True} for pick in picks)
    insert_missing(Served, marks)


def was_served(project: Project, user: User, sentence_id: int) -> bool:
    """The mark outlasts the lease, since an answer may come late, or be changed."""
    return bool(_was_served(project.pk, user.pk, sentence_id))
