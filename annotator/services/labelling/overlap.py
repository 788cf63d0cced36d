"""Second and third labels: which sentences get them, and the queue items that ask for them."""

from typing import Any

from django.db.models import Count, Max

from annotator.db.locks import lock_project
from annotator.db.queries import insert_missing
from annotator.models import Label, Project, QueueItem, Sentence, Strategy, User
from annotator.services.labelling import leases, queue
from annotator.services.labelling.queue import Origin


def labels_wanted(project: Project, digest: int) -> int:
    """A digest is as good as a random number, and gives every caller the same answer."""
    percentile = digest % 100
    return 1 + (percentile < project.second_percent) + (percentile < project.third_percent)


def repeat_fields(origin: Origin) -> dict[str, Any]:
    """A repeat is served first, and with no suggestion, which the first label might have shaped."""
    return {**origin, "is_repeat": True, "is_deferred": False, "rank": -1, "suggestion": ""}


def ask_another(
    project: Project, user: User, sentence: Sentence, item: QueueItem | None, origin: Origin
) -> None:
    fields = repeat_fields(origin)
    if item is None:
        new = QueueItem(project=project, sentence=sentence, digest=sentence.digest, **fields)
        QueueItem.objects.bulk_create([new], ignore_conflicts=True)
    elif item.holder_id in (None, user.pk) or item.sentence_id != sentence.pk:
        QueueItem.objects.filter(pk=item.pk).update(sentence=sentence, **fields, **leases.UNLEASED)
    elif not item.is_repeat:  # Someone else has it on screen, and becomes the second person.
        QueueItem.objects.filter(pk=item.pk).update(is_repeat=True, is_stale=False)


def rebuild(project: Project) -> None:
    """The shares have changed. They apply to what is labelled already, too."""
    lock_project(project)
    by_people = Label.objects.counted(project).exclude(strategy__in=[Strategy.IMPORTED, Strategy.AUDIT])
    if not project.second_percent:
        by_people = by_people.none()
    counted = by_people.values_list("sentence", "digest").annotate(given=Count("*"), origin=Max("strategy"))
    repeats = {}
    for pk, digest, given, strategy in counted:
        if given < labels_wanted(project, digest):
            fields = repeat_fields({"strategy": strategy, "model_id": None, "suggestion": ""})
            repeats[pk] = {"project_id": project.pk, "sentence_id": pk, "digest": digest, **fields}
    queue.items(project).filter(is_repeat=True).exclude(sentence__among=repeats).delete()
    insert_missing(QueueItem, repeats.values())
