"""Comments on a sentence."""

from uuid import UUID

from django.db import transaction

from annotator.models import Comment, Project, User
from annotator.services.labelling import queue, served
from annotator.services.labelling.answers import insert_once, lock_sentence


@transaction.atomic
def save_comment(*, project: Project, user: User, sentence_id: int, text: str, request_id: UUID) -> Comment:
    sentence = lock_sentence(project, sentence_id)
    served.require(project, user, sentence.pk)
    fields = {"project": project, "user": user, "sentence": sentence, "text": text, "request_id": request_id}
    saved = Comment.objects.filter(**fields).first()
    if saved is None:
        saved = Comment(**fields)
        insert_once(saved)
        queue.invalidate_cards(project, sentence=sentence, holder=user)
    return saved
