"""Second and third labels: which sentences get them, and the queue items that ask for them."""

from typing import Any

from django.db.models import Count, Max

from annotator.models import Label, Project, QueueItem, Sentence, Strategy, User
from annotator.models.queries import insert_missing
from annotator.services import leases, queue

REPEAT: dict[str, Any] = {"is_repeat": True, "is_deferred": False, "rank": -1, "suggestion": ""}
"""A repeat is served first, and with no suggestion, which the first label might have shaped."""


def labels_wanted(project: Project, digest: int) -> int:
    """A digest is as good as a random number, and gives every caller the same answer."""
    return 1 + (digest % 100 < project.second_percent) + (digest % 100 < project.third_percent)


def ask_another(
    project: Project, user: User, sentence: Sentence, item: QueueItem | None, **origin: Any
) -> None:
    if item is None:
        new = QueueItem(project=project, sentence=sentence, digest=sentence.digest, **origin | REPEAT)
        QueueItem.objects.bulk_create([new], ignore_conflicts=True)
    elif item.holder_id in (None, user.pk) or item.sentence_id != sentence.pk:
        QueueItem.objects.filter(pk=item.pk).update(sentence=sentence, **origin | REPEAT | leases.UNLEASED)
    elif not item.is_repeat:  # Someone else has it on screen, and becomes the second person.
        QueueItem.objects.filter(pk=item.pk).update(is_repeat=True, is_stale=False)


def rebuild(project: Project) -> None:
    """The shares have changed. They apply to what is labelled already, too."""
    queue.lock(project)
    by_people = Label.objects.standing(project).exclude(strategy__in=[Strategy.IMPORTED, Strategy.AUDIT])
    if not project.second_percent:
        by_people = by_people.none()
    counted = by_people.values_list("sentence", "digest").annotate(given=Count("*"), why=Max("strategy"))
    short = {
        pk: (digest, why) for pk, digest, given, why in counted if given < labels_wanted(project, digest)
    }
    queue.items(project).filter(is_repeat=True).exclude(sentence__among=short).delete()
    shared = {"project_id": project.pk, **REPEAT}
    new = (
        shared | {"sentence_id": pk, "digest": digest, "strategy": why} for pk, (digest, why) in short.items()
    )
    insert_missing(QueueItem, new)
