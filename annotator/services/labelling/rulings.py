"""Adjudication: the sentences that need a reviewer, and the rulings on them."""

from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.models import Comment, Label, Project, QueueItem, RecheckItem, Ruling, Sentence
from annotator.models.queue import RULING_LINE
from annotator.services.corpus import rows
from annotator.services.labelling import cause_queue, leases, queue
from annotator.services.labelling.answers import Reply, lock_sentence
from annotator.services.results import blindness
from extractor.sentences import FACTOR

LINE_LENGTH = 300


def undecided(project: Project) -> list[int]:
    """Sentences whose labels disagree and have no ruling, whose ruling a re-check has contradicted since,
    or that have a comment which no ruling has answered.

    One that still waits for another label is left until that has come.
    """
    by_sentence = Label.objects.counted(project).values("sentence").alias(low=Min("value"), high=Max("value"))
    disagreed = set(by_sentence.exclude(low=F("high")).values_list("sentence", flat=True))
    ruled = set(Ruling.objects.filter(project=project, is_current=True).values_list("sentence", flat=True))
    was_read = Q(comments_through__gte=OuterRef("id")) | Q(
        user=OuterRef("user"), created_at__gte=OuterRef("created_at")
    )
    answering = Ruling.objects.filter(was_read, sentence=OuterRef("sentence"), is_current=True)
    open_comments = Comment.objects.filter(~Exists(answering), project=project, is_reply=False)
    ids = (disagreed - ruled) | _contradicted(project) | set(open_comments.values_list("sentence", flat=True))
    ready = Sentence.objects.corpus(project).filter(~blindness.awaits_another_label("pk"), id__among=ids)
    return list(ready.order_by("id").values_list("id", flat=True))


def _contradicted(project: Project) -> set[int]:
    """The ruling stands meanwhile. Ruling again, either way, settles it."""
    rechecked = RecheckItem.objects.filter(recheck__project=project, label__isnull=False)
    contrary = Label.objects.filter(
        sentence=OuterRef("sentence"),
        is_current=True,
        imported_in=None,
        created_at__gt=OuterRef("created_at"),
    ).exclude(value=OuterRef("value"))
    found = Ruling.objects.filter(
        Exists(contrary), is_current=True, sentence__in=rechecked.values("sentence")
    )
    return set(found.values_list("sentence", flat=True))


def sync_line(project: Project) -> None:
    """Make the reviewers' line match what is undecided now."""
    started = timezone.now()
    line = queue.items(project, RULING_LINE)
    queued = set(line.values_list("sentence", flat=True))
    waiting = undecided(project)
    ids = waiting[:LINE_LENGTH]
    settled = queued.difference(waiting)
    if not settled and queued.issuperset(ids):
        return
    with transaction.atomic():
        lock_project(project)
        line.filter(sentence__among=settled).delete()
        just_ruled = Ruling.objects.filter(project=project, is_current=True, created_at__gte=started)
        digests = rows.digests(list(set(ids) - set(just_ruled.values_list("sentence", flat=True))))
        new = (
            QueueItem(project=project, line=RULING_LINE, sentence_id=pk, digest=digests[pk])
            for pk in sorted(digests)
        )
        QueueItem.objects.bulk_create(new, ignore_conflicts=True)


@transaction.atomic
def save(*, project: Project, reply: Reply, last_comment: int | None = None, reason: str = "") -> Ruling:
    """A later ruling takes the place of an earlier one. Its author can take it back, which restores that one.

    It answers the comments up to `last_comment`. One that came later stays open.
    With no `reason`, one that only confirms the ruling before keeps that one's.
    """
    sentence = lock_sentence(project, reply.sentence_id)
    history = list(Ruling.objects.filter(sentence=sentence).order_by("id"))
    if repeated := reply.repeat_in(history):
        return repeated
    current = [old for old in history if old.is_current and (reply.value or old.user_id == reply.user.pk)]
    reason = reason or next((old.reason for old in current if old.value == reply.value), "")
    ruling = reply.append(
        Ruling,
        replacing=current,
        project=project,
        sentence=sentence,
        digest=sentence.digest,
        comments_through=_last_comment_shown(project, reply, last_comment),
        reason=reason if reply.value else "",
    )
    if reply.value:
        QueueItem.objects.filter(sentence=sentence, line=RULING_LINE).delete()
        queue.items(project).filter(digest=sentence.digest, is_repeat=False).delete()
    elif current:
        _restore_replaced(history, current[0])
        leases.requeue(project=project, reply=reply, sentence=sentence, line=RULING_LINE)
    if reply.value == FACTOR:
        cause_queue.request_single_causes(project=project)
    return ruling


def _last_comment_shown(project: Project, reply: Reply, stated: int | None) -> int:
    """A program that states none has seen its card, or else is taken to have read them all."""
    if stated is None:
        held = queue.items(project, RULING_LINE).filter(sentence=reply.sentence_id, holder=reply.user)
        stated = (held.values_list("card", flat=True).first() or {}).get("last_comment")
    newest = Comment.objects.filter(sentence=reply.sentence_id).aggregate(last=Max("id", default=0))["last"]
    return newest if stated is None else min(stated, newest)


def _restore_replaced(history: list[Ruling], withdrawn: Ruling) -> None:
    """The row before it was current until then, unless it is an undo. It comes back as a copy, with its old time."""
    index = history.index(withdrawn)
    earlier = history[index - 1] if index else None
    if earlier and earlier.value:
        earlier.pk = earlier.request_id = None
        earlier.is_current = True
        earlier.save()
