"""What labels, rulings, verdicts and confirmations share. Each has a request id, so that sending it again is harmless."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID

from django.db import IntegrityError

from annotator.db.queries import compiled, insert
from annotator.errors import Conflict, NotFound
from annotator.models import Comment, Exclusion, Project, Sentence, SetAside, User
from annotator.models.labels import Answer

A = TypeVar("A", bound=Answer)
_locked_sentence = compiled(
    lambda project_id, pk: (
        Sentence.objects.corpus(project_id)
        .filter(pk=pk)
        .only("digest")
        .select_for_update(of=["self"], no_key=True)
    )
)
_locked_person = compiled(
    lambda pk: User.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk")
)
_exclusion = compiled(
    lambda project_id, user_id: Exclusion.objects.filter(project=project_id, person=user_id).values_list("pk")
)


@dataclass(frozen=True)
class Reply:
    """What someone says about a sentence: a label, a ruling or a verdict. No value takes their last one back."""

    user: User
    sentence_id: int
    value: str | None
    request_id: UUID
    duration_ms: int | None = None
    screen: str = ""  # Where a sentence goes whose answer is taken back.
    guideline_version: int | None = None  # The one that their screen showed. None is the newest.

    def repeat_in(self, history: Sequence[A]) -> A | None:
        """The row that an earlier copy of this request saved."""
        same = (self.request_id, self.user.pk, self.value or "")
        return next((old for old in history if (old.request_id, old.user_id, old.value) == same), None)

    def append(self, table: type[A], *, replacing: Sequence[A], **fields: Any) -> A:
        for old in replacing:
            old.retire()
        current_version = fields["project"].guideline_version
        answer = table(
            value=self.value or "",
            is_current=bool(self.value) and not fields.get("set_aside"),
            user=self.user,
            request_id=self.request_id,
            duration_ms=self.duration_ms,
            guideline_version=min(self.guideline_version or current_version, current_version),
            **fields,
        )
        insert_once(answer)
        return answer


def is_excluded(project: Project, user: User) -> bool:
    return bool(_exclusion(project.pk, user.pk))


def lock_person(user: User) -> None:
    """A person's answers and their exclusion take turns, so that none slips past it. It comes before any other lock."""
    _locked_person(user.pk)


def set_aside_for(project: Project, reply: Reply) -> str:
    return SetAside.EXCLUDED.value if reply.value and is_excluded(project, reply.user) else ""


def lock_sentence(project: Project, sentence_id: int) -> Sentence:
    """Answers to one sentence take turns, so that two copies of a request cannot both find it unsaved."""
    sentence = _locked_sentence.first(project.pk, sentence_id)
    if sentence is None:
        raise NotFound
    return sentence


def insert_once(row: Answer | Comment) -> None:
    try:
        insert(row)
    except IntegrityError as error:
        raise Conflict("This request id has been used for something else.") from error
