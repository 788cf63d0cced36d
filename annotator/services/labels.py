"""Save labels and comments. Every write carries a request id, so that sending it again is harmless."""

from collections.abc import Sequence
from typing import Any, TypeVar
from uuid import UUID

from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404

from annotator.errors import Conflict
from annotator.models import Comment, Label, Project, QueueItem, Sentence, Strategy, User
from annotator.models.labels import Answer
from annotator.services import leases, queue

A = TypeVar("A", bound=Answer)


@transaction.atomic
def save(
    *,
    project: Project,
    user: User,
    sentence_id: int,
    value: str | None,
    request_id: UUID,
    duration_ms: int | None = None,
) -> Label:
    """Record the user's label for a sentence. A value of None takes their label back."""
    sentence = lock_sentence(project, sentence_id)
    history = list(Label.objects.filter(sentence=sentence).order_by("id"))
    if repeated := find_repeat(history, user, value, request_id):
        return repeated

    item = next(iter(queue.items(project).filter(digest=sentence.digest)), None)
    origin = _origin(item if item and item.sentence_id == sentence.pk else None, history)
    shown = item and item.holder_id == user.pk and leases.shown_suggestion(project, origin["suggestion"])
    label = Label(
        project=project,
        user=user,
        sentence=sentence,
        digest=sentence.digest,
        value=value or "",
        request_id=request_id,
        duration_ms=duration_ms,
        **origin | {"suggestion": shown or ""},
    )
    append(label, replacing=[old for old in history if old.is_current and old.user_id == user.pk])

    if value and item:
        item.delete()
    elif not value and not Sentence.objects.filter(queue.is_settled(project), pk=sentence.pk).exists():
        leases.hand_back(project=project, user=user, sentence=sentence, audit=None, **origin)
    return label


def _origin(item: QueueItem | None, history: Sequence[Label]) -> dict[str, Any]:
    """Why the sentence was chosen. A later label inherits that, so that a validation sentence stays one."""
    source = item or next((label for label in reversed(history) if label.strategy != Strategy.IMPORTED), None)
    if source is None:
        return {"strategy": Strategy.DIRECT, "model_id": None, "suggestion": ""}
    return {"strategy": source.strategy, "model_id": source.model_id, "suggestion": source.suggestion}


def lock_sentence(project: Project, sentence_id: int) -> Sentence:
    """Answers to one sentence take turns, so that two copies of a request cannot both find it unsaved."""
    sentences = Sentence.objects.corpus(project).select_for_update(of=["self"], no_key=True)
    return get_object_or_404(sentences.only("digest"), pk=sentence_id)


def find_repeat(history: Sequence[A], user: User, value: str | None, request_id: UUID) -> A | None:
    same = (request_id, user.pk, value or "")
    return next((old for old in history if (old.request_id, old.user_id, old.value) == same), None)


def append(answer: A, *, replacing: Sequence[A]) -> None:
    for old in replacing:
        old.is_current = False
        old.save(update_fields=["is_current"])
    answer.is_current = bool(answer.value)
    _insert(answer)


def _insert(row: Answer | Comment) -> None:
    try:
        row.save(force_insert=True)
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
