"""Save labels and comments. Every write carries a request id, so that sending it again is harmless."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db import IntegrityError, transaction
from django.http import Http404

from annotator.errors import Conflict
from annotator.models import Comment, Label, Project, QueueItem, Sentence, Strategy, User
from annotator.models.labels import Answer
from annotator.models.queries import compiled, insert
from annotator.models.queue import LABELS
from annotator.services import leases, overlap, queue

A = TypeVar("A", bound=Answer)

_locked_sentence = compiled(
    lambda project_id, pk: (
        Sentence.objects.corpus(project_id)
        .filter(pk=pk)
        .only("digest")
        .select_for_update(of=["self"], no_key=True)
    )
)
_history = compiled(lambda sentence_id: Label.objects.filter(sentence=sentence_id).order_by("id"))
_queued = compiled(
    lambda project_id, digest: (
        queue.items(project_id)
        .filter(digest=digest)
        .only("sentence", "holder", "strategy", "model", "suggestion", "is_repeat")
    )
)


@dataclass(frozen=True)
class Reply:
    """What someone says about a sentence: a label, a ruling or a verdict. No value takes their last one back."""

    user: User
    sentence_id: int
    value: str | None
    request_id: UUID
    duration_ms: int | None = None

    def repeat_in(self, history: Sequence[A]) -> A | None:
        same = (self.request_id, self.user.pk, self.value or "")
        return next((old for old in history if (old.request_id, old.user_id, old.value) == same), None)

    def append(self, table: type[A], *, replacing: Sequence[A], **fields: Any) -> A:
        for old in replacing:
            old.is_current = False
            old.save(update_fields=["is_current"])
        given = {"user": self.user, "request_id": self.request_id, "duration_ms": self.duration_ms}
        _insert(answer := table(value=self.value or "", is_current=bool(self.value), **given, **fields))
        return answer


@transaction.atomic
def save(*, project: Project, reply: Reply) -> Label:
    user, sentence = reply.user, lock_sentence(project, reply.sentence_id)
    history = _history(sentence.pk)
    if repeated := reply.repeat_in(history):
        return repeated

    item = next(iter(_queued(project.pk, sentence.digest)), None)
    # After a lease has lapsed, the item may be a new one, chosen for another reason than the card that was read.
    was_shown = item is not None and (item.holder_id, item.sentence_id) == (user.pk, sentence.pk)
    origin = _origin(item if was_shown else None, history)
    current = [old for old in history if old.is_current and not old.is_imported]
    mine = [old for old in current if old.user_id == user.pk]
    label = reply.append(
        Label,
        replacing=mine,
        project=project,
        sentence=sentence,
        digest=sentence.digest,
        **origin
        | {"suggestion": leases.shown_suggestion(project, origin["suggestion"]) if was_shown else ""},
    )

    others = len(current) - len(mine)
    is_short = others + bool(reply.value) < overlap.labels_wanted(project, sentence.digest)
    if not reply.value:
        if is_short and (
            others or not Sentence.objects.filter(queue.is_settled(project), pk=sentence.pk).exists()
        ):
            facts = origin | (overlap.REPEAT if others else {})
            leases.hand_back(project=project, user=user, sentence=sentence, line=LABELS, **facts)
    elif item and item.is_repeat and item.sentence_id != sentence.pk:
        pass  # The same text elsewhere still waits for its second label.
    elif is_short and origin["strategy"] != Strategy.AUDIT:
        overlap.ask_another(project, user, sentence, item, **origin)
    elif item:
        queue.remove([item.pk])
    return label


def _origin(item: QueueItem | None, history: Sequence[Label]) -> dict[str, Any]:
    """Why the sentence was chosen. A later label inherits that, so that a validation sentence stays one."""
    source = item or next((label for label in reversed(history) if not label.is_imported), None)
    if source is None:
        return {"strategy": Strategy.DIRECT, "model_id": None, "suggestion": ""}
    return {"strategy": source.strategy, "model_id": source.model_id, "suggestion": source.suggestion}


def lock_sentence(project: Project, sentence_id: int) -> Sentence:
    """Answers to one sentence take turns, so that two copies of a request cannot both find it unsaved."""
    for sentence in _locked_sentence(project.pk, sentence_id):
        return sentence
    raise Http404


def _insert(row: Answer | Comment) -> None:
    try:
        insert(row)
    except IntegrityError as error:
        raise Conflict("This request id has been used for something else.") from error


@transaction.atomic
def comment(*, project: Project, user: User, sentence_id: int, text: str, request_id: UUID) -> Comment:
    sentence = lock_sentence(project, sentence_id)
    fields = {"project": project, "user": user, "sentence": sentence, "text": text, "request_id": request_id}
    saved = Comment.objects.filter(**fields).first()
    if saved is None:
        _insert(saved := Comment(**fields))
        QueueItem.objects.filter(sentence=sentence, holder=user).update(card=None)
    return saved
