"""Comments on a sentence, and reviewers' replies."""

from typing import Any
from uuid import UUID

from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Comment, Project, Sentence, User
from annotator.services.labelling import queue, served
from annotator.services.labelling.answers import insert_once, lock_sentence
from annotator.services.results import blindness


@transaction.atomic
def save_comment(*, project: Project, user: User, sentence_id: int, text: str, request_id: UUID) -> Comment:
    sentence = lock_sentence(project, sentence_id)
    served.require(project, user, sentence.pk)
    return _save(
        project=project, user=user, sentence=sentence, text=text, request_id=request_id, is_reply=False
    )


@transaction.atomic
def save_reply(*, project: Project, user: User, sentence_id: int, text: str, request_id: UUID) -> Comment:
    """Everyone who has commented on the sentence so far gets it. Their comments still wait for a ruling."""
    sentence = lock_sentence(project, sentence_id)
    if Sentence.objects.filter(blindness.is_blind_to(user, "pk"), pk=sentence.pk).exists():
        raise Conflict("This sentence is waiting for another label, so its comments are hidden from you.")
    if not sentence.comment_set.filter(is_reply=False).exclude(user=user).exists():
        raise Conflict("Nobody else has commented on this sentence, so there is nothing to reply to.")
    return _save(
        project=project, user=user, sentence=sentence, text=text, request_id=request_id, is_reply=True
    )


def _save(**fields: Any) -> Comment:
    saved = Comment.objects.filter(**fields).first()
    if saved is None:
        saved = Comment(**fields)
        insert_once(saved)
        queue.invalidate_cards(saved.project, sentence=saved.sentence, holder=saved.user)
    return saved
