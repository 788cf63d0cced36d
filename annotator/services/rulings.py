"""Adjudication: the sentences that need a reviewer, and the rulings on them."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from annotator.models import Comment, Label, Project, QueueItem, Ruling, Sentence
from annotator.models.queue import RULINGS
from annotator.selectors import blindness, rows, team
from annotator.services import labels, leases, queue

STOCK = 300


def undecided(project: Project) -> list[int]:
    """Sentences whose labels disagree and have no ruling, or that were commented on since their ruling.

    One that still waits for another label is left until that has come.
    """
    rulings = Ruling.objects.filter(sentence=OuterRef("sentence"), is_current=True)
    twice = Label.objects.standing(project).filter(sentence__among=team.labelled_twice(project))
    kinds = twice.values("sentence").annotate(kinds=Count("value", distinct=True))
    disagreed = kinds.filter(kinds__gt=1).values_list("sentence", flat=True)
    comments = Comment.objects.filter(project=project)
    commented = comments.filter(~Exists(rulings.filter(created_at__gte=OuterRef("created_at"))))
    ruled = set(Ruling.objects.filter(project=project, is_current=True).values_list("sentence", flat=True))
    ids = {*disagreed} - ruled | {*commented.values_list("sentence", flat=True)}
    ready = Sentence.objects.corpus(project).filter(~blindness.awaits_another_label("pk"), id__among=ids)
    return list(ready.order_by("id").values_list("id", flat=True))


def restock(project: Project) -> None:
    """Make the reviewers' line match what is undecided now."""
    started, line, ids = timezone.now(), queue.items(project, RULINGS), undecided(project)[:STOCK]
    if set(ids) == set(line.values_list("sentence", flat=True)):
        return
    with transaction.atomic():
        queue.lock(project)
        line.filter(queue.is_free()).exclude(sentence__among=ids).delete()
        just_ruled = Ruling.objects.filter(project=project, is_current=True, created_at__gte=started)
        digests = rows.digests(list(set(ids) - set(just_ruled.values_list("sentence", flat=True))))
        new = (
            QueueItem(project=project, line=RULINGS, sentence_id=pk, digest=digests[pk])
            for pk in sorted(digests)
        )
        QueueItem.objects.bulk_create(new, ignore_conflicts=True)


@transaction.atomic
def save(*, project: Project, reply: labels.Reply) -> Ruling:
    """A later ruling takes the place of an earlier one. Its author can take it back, which restores that one."""
    sentence = labels.lock_sentence(project, reply.sentence_id)
    history = list(Ruling.objects.filter(sentence=sentence).order_by("id"))
    if repeated := reply.repeat_in(history):
        return repeated
    current = [old for old in history if old.is_current and (reply.value or old.user_id == reply.user.pk)]
    ruling = reply.append(
        Ruling, replacing=current, project=project, sentence=sentence, digest=sentence.digest
    )
    if reply.value:
        QueueItem.objects.filter(sentence=sentence, line=RULINGS).delete()
        queue.items(project).filter(digest=sentence.digest, is_repeat=False).delete()
    elif current:
        _restore_replaced(history, current[0])
        leases.hand_back(project=project, user=reply.user, sentence=sentence, line=RULINGS)
    return ruling


def _restore_replaced(history: list[Ruling], withdrawn: Ruling) -> None:
    """The row before it was current until then, unless it is an undo. It comes back as a copy, with its old time."""
    for earlier in history[: history.index(withdrawn)][-1:]:
        if earlier.value:
            earlier.pk, earlier.request_id, earlier.is_current = None, None, True
            earlier.save()
