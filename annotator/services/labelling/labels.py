"""Save a label, and keep the queue in step with it."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count, QuerySet

from annotator.db.queries import compiled
from annotator.models import Label, Project, QueueItem, Sentence, SetAside, Strategy, User
from annotator.models.queue import LABEL_LINE
from annotator.services.labelling import checks, leases, overlap, queue, served
from annotator.services.labelling.answers import Reply, lock_person, lock_sentence, set_aside_for
from annotator.services.labelling.queue import Origin
from extractor.sentences import LABELS

_history = compiled(lambda sentence_id: Label.objects.filter(sentence=sentence_id).order_by("id"))
_queued = compiled(
    lambda project_id, digest: (
        queue.items(project_id)
        .filter(digest=digest)
        .only("sentence", "holder", "strategy", "model", "suggestion", "is_repeat")
    )
)


@transaction.atomic
def save(*, project: Project, reply: Reply, strategy: Strategy = Strategy.DIRECT) -> Label:
    """`strategy` is for a sentence that did not come from the queue, and has had no label."""
    user = reply.user
    lock_person(user)
    sentence = lock_sentence(project, reply.sentence_id)
    history = _history(sentence.pk)
    if repeated := reply.repeat_in(history):
        return repeated

    item = _queued.first(project.pk, sentence.digest)
    # After a lease has lapsed, the item may be a new one, chosen for another reason than the card that was read.
    was_shown = item is not None and item.holder_id == user.pk and item.sentence_id == sentence.pk
    if not was_shown:
        served.require(project, user, sentence.pk)
    mine = [old for old in history if old.is_latest and old.user_id == user.pk]
    if item and item.strategy == Strategy.CHECK:
        queue.remove([item.pk])  # If it is another's, their answer is still known for a check.
        item, was_shown = None, False
    if not was_shown and strategy == Strategy.DIRECT and checks.was_served(project, user, sentence.pk):
        return _save_check(project, reply, sentence, mine)

    origin = _origin(item if was_shown else None, history, strategy)
    label = reply.append(
        Label,
        replacing=mine,
        project=project,
        sentence=sentence,
        digest=sentence.digest,
        strategy=origin["strategy"],
        model_id=origin["model_id"],
        suggestion=leases.shown_suggestion(project, origin["suggestion"]) if was_shown else "",
        set_aside=set_aside_for(project, reply),
    )

    by_others = sum(old.is_current and not old.is_imported for old in history)
    if reply.value:
        count = by_others + label.is_current  # An excluded person's label adds nothing.
        if count or not _is_answered(project, sentence):
            _update_queue(project, user, sentence, item, origin, label_count=count)
    elif strategy == Strategy.RECHECK and mine and (earlier := _replaced_by(mine[0], history)):
        _restore(project, earlier)
    elif strategy == Strategy.CAUSES and not by_others:
        # It goes back to that line, and needs no second label.
        queue.items(project).filter(sentence=sentence, is_repeat=True).delete()
    else:
        _requeue_after_undo(project, reply, sentence, origin, label_count=by_others)
    return label


def _save_check(project: Project, reply: Reply, sentence: Sentence, mine: Sequence[Label]) -> Label:
    answer = reply.append(
        Label,
        replacing=mine,
        project=project,
        sentence=sentence,
        digest=sentence.digest,
        strategy=Strategy.CHECK,
        set_aside=SetAside.CHECK if reply.value else "",
    )
    if not reply.value:
        leases.requeue(
            project=project, reply=reply, sentence=sentence, line=LABEL_LINE, strategy=Strategy.CHECK
        )
    return answer


def _replaced_by(label: Label, history: Sequence[Label]) -> Label | None:
    own = [old for old in history if old.user_id == label.user_id and old.pk < label.pk]
    return own[-1] if own and own[-1].value else None


def _restore(project: Project, earlier: Label) -> None:
    """To take back an answer in a re-check must not cost the label from before. That comes back as a copy."""
    earlier.pk = earlier.request_id = None
    if earlier.strategy == Strategy.CHECK:
        earlier.set_aside = SetAside.CHECK
    elif any(each.covers(earlier) for each in project.exclusion_set.filter(person=earlier.user_id)):
        earlier.set_aside = SetAside.EXCLUDED
    earlier.is_current = not earlier.set_aside
    earlier.save()


def _is_answered(project: Project, sentence: Sentence) -> bool:
    return Sentence.objects.filter(queue.is_answered(project), pk=sentence.pk).exists()


def _origin(item: QueueItem | None, history: Sequence[Label], strategy: Strategy) -> Origin:
    """A later label inherits the origin of the one before, so that a validation sentence stays one."""
    earlier = (
        label for label in reversed(history) if not label.is_imported and label.strategy != Strategy.CHECK
    )
    source = item or next(earlier, None)
    if source is None:
        return {"strategy": strategy, "model_id": None, "suggestion": ""}
    return {"strategy": source.strategy, "model_id": source.model_id, "suggestion": source.suggestion}


def _update_queue(
    project: Project, user: User, sentence: Sentence, item: QueueItem | None, origin: Origin, label_count: int
) -> None:
    if item and item.is_repeat and item.sentence_id != sentence.pk:
        return  # The same text elsewhere still waits for its second label.
    needs_another = label_count < overlap.labels_wanted(project, sentence.digest)
    if needs_another and origin["strategy"] != Strategy.AUDIT:
        overlap.ask_another(project, user, sentence, item, origin)
    elif item:
        queue.remove([item.pk])


def _requeue_after_undo(
    project: Project, reply: Reply, sentence: Sentence, origin: Origin, label_count: int
) -> None:
    if label_count >= overlap.labels_wanted(project, sentence.digest):
        return
    if label_count:
        leases.requeue(
            project=project, reply=reply, sentence=sentence, line=LABEL_LINE, **overlap.repeat_fields(origin)
        )
    elif not _is_answered(project, sentence):
        leases.requeue(project=project, reply=reply, sentence=sentence, line=LABEL_LINE, **origin)


def current_labels_of(project: Project, user: User) -> QuerySet[Label]:
    """Newest first. Checks are among them, unmarked."""
    return Label.objects.given_by(project, user).select_related("sentence").order_by("-id")


def count_by_value(labels: QuerySet[Label]) -> dict[str, int]:
    counts = dict(labels.values_list("value").annotate(total=Count("*")).order_by())
    return {label: counts.get(label, 0) for label in LABELS}
