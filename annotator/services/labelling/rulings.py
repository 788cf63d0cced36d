"""Adjudication: the sentences that need a reviewer, and the rulings on them."""

from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.models import Comment, Label, Project, QueueItem, Ruling, Sentence
from annotator.models.queue import RULING_LINE
from annotator.services.corpus import rows
from annotator.services.labelling import leases, queue, team
from annotator.services.labelling.answers import Reply, lock_sentence
from annotator.services.results import blindness

LINE_LENGTH = 300


def undecided(project: Project) -> list[int]:
    """Sentences whose labels disagree and have no ruling, or that were commented on since their ruling.

    One that still waits for another label is left until that has come.
    """
    twice = Label.objects.counted(project).filter(sentence__among=team.labelled_twice(project))
    by_sentence = twice.values("sentence").annotate(kinds=Count("value", distinct=True))
    disagreed = set(by_sentence.filter(kinds__gt=1).values_list("sentence", flat=True))
    ruled = set(Ruling.objects.filter(project=project, is_current=True).values_list("sentence", flat=True))
    ruled_since = Ruling.objects.filter(
        sentence=OuterRef("sentence"), is_current=True, created_at__gte=OuterRef("created_at")
    )
    open_comments = Comment.objects.filter(~Exists(ruled_since), project=project)
    ids = (disagreed - ruled) | set(open_comments.values_list("sentence", flat=True))
    ready = Sentence.objects.corpus(project).filter(~blindness.awaits_another_label("pk"), id__among=ids)
    return list(ready.order_by("id").values_list("id", flat=True))


def sync_line(project: Project) -> None:
    """Make the reviewers' line match what is undecided now."""
    started = timezone.now()
    line = queue.items(project, RULING_LINE)
    ids = undecided(project)[:LINE_LENGTH]
    if set(ids) == set(line.values_list("sentence", flat=True)):
        return
    with transaction.atomic():
        lock_project(project)
        line.filter(queue.is_free()).exclude(sentence__among=ids).delete()
        just_ruled = Ruling.objects.filter(project=project, is_current=True, created_at__gte=started)
        digests = rows.digests(list(set(ids) - set(just_ruled.values_list("sentence", flat=True))))
        new = (
            QueueItem(project=project, line=RULING_LINE, sentence_id=pk, digest=digests[pk])
            for pk in sorted(digests)
        )
        QueueItem.objects.bulk_create(new, ignore_conflicts=True)


@transaction.atomic
def save(*, project: Project, reply: Reply) -> Ruling:
    """A later ruling takes the place of an earlier one. Its author can take it back, which restores that one."""
    sentence = lock_sentence(project, reply.sentence_id)
    history = list(Ruling.objects.filter(sentence=sentence).order_by("id"))
    if repeated := reply.repeat_in(history):
        return repeated
    current = [old for old in history if old.is_current and (reply.value or old.user_id == reply.user.pk)]
    ruling = reply.append(
        Ruling, replacing=current, project=project, sentence=sentence, digest=sentence.digest
    )
    if reply.value:
        QueueItem.objects.filter(sentence=sentence, line=RULING_LINE).delete()
        queue.items(project).filter(digest=sentence.digest, is_repeat=False).delete()
    elif current:
        _restore_replaced(history, current[0])
        leases.requeue(project=project, user=reply.user, sentence=sentence, line=RULING_LINE)
    return ruling


def _restore_replaced(history: list[Ruling], withdrawn: Ruling) -> None:
    """The row before it was current until then, unless it is an undo. It comes back as a copy, with its old time."""
    index = history.index(withdrawn)
    earlier = history[index - 1] if index else None
    if earlier and earlier.value:
        earlier.pk = earlier.request_id = None
        earlier.is_current = True
        earlier.save()
