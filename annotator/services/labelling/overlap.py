"""The sentences that need another person: for a second or third label, or in place of one that is excluded."""

from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from annotator.db.locks import lock_project
from annotator.db.queries import insert_missing
from annotator.models import AuditItem, Label, Project, QueueItem, Sentence, SetAside, Strategy, User
from annotator.models.labels import is_on_visible_text
from annotator.services.labelling import leases, queue
from annotator.services.labelling.queue import Origin
from annotator.services.results import consensus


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


def short_of_labels(
    project: Project, counted: QuerySet[Label], excluded: QuerySet[Label]
) -> dict[int, tuple[int, str]]:
    """The digest and the strategy of each sentence that needs another label, if these count and those do not.

    One with a ruling needs none.
    """
    not_by_people = Q(strategy__in=[Strategy.IMPORTED, Strategy.AUDIT])
    labelled = counted.exclude(not_by_people) if project.second_percent else counted.none()
    short = {}
    labelled = labelled.exclude(sentence__in=consensus.current_rulings(project).values("sentence"))
    totals = labelled.values_list("sentence", "digest").annotate(given=Count("*"), origin=Max("strategy"))
    for pk, digest, given, strategy in totals:
        if given < labels_wanted(project, digest):
            short[pk] = digest, strategy
    is_answered = (
        Q(digest__in=counted.values("digest"))
        | Q(digest__in=consensus.current_rulings(project).values("digest"))
        | Q(digest__in=AuditItem.objects.reserved(project).values("digest"))
    )
    for pk, digest, strategy in excluded.exclude(is_answered).values_list("sentence", "digest", "strategy"):
        short[pk] = (
            digest,
            Strategy.DIRECT.value if strategy in (Strategy.AUDIT, Strategy.CAUSES) else strategy,
        )
    return short


def excluded_labels(project: Project) -> QuerySet[Label]:
    return Label.objects.filter(is_on_visible_text(project), project=project, set_aside=SetAside.EXCLUDED)


def rebuild(project: Project) -> None:
    """The shares or the exclusions have changed. They apply to what is labelled already, too."""
    lock_project(project)
    short = short_of_labels(project, Label.objects.counted(project), excluded_labels(project))
    waiting = queue.items(project)
    waiting.filter(is_repeat=True).exclude(sentence__among=short).delete()
    # A text is in the queue once, so whatever else has it makes way.
    waiting.filter(is_repeat=False, digest__among=[digest for digest, _ in short.values()]).delete()
    repeats = (
        {"project_id": project.pk, "sentence_id": pk, "digest": digest}
        | repeat_fields({"strategy": strategy, "model_id": None, "suggestion": ""})
        for pk, (digest, strategy) in short.items()
    )
    insert_missing(QueueItem, repeats)
