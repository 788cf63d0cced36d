"""Save the causes that a person gives a sentence, and keep their line of the queue in step."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from annotator.db.queries import compiled, deleting
from annotator.errors import Conflict
from annotator.models import Confirmation, Label, Project, QueueItem, Role, Sentence, Strategy, User
from annotator.models.labels import IS_LATEST
from annotator.models.queue import CAUSE_LINE
from annotator.services.labelling import labels, leases, served
from annotator.services.labelling.answers import Reply, lock_person, lock_sentence, set_aside_for
from annotator.services.results import blindness, causes, outcomes
from extractor.causes.checking import checked_causes
from extractor.sentences import FACTOR, Cause

Authority = Confirmation.Authority

_history = compiled(
    lambda sentence_id, user_id: Confirmation.objects.filter(sentence=sentence_id, user=user_id)
)
_leave_line = compiled(
    lambda sentence_id: deleting(QueueItem.objects.filter(sentence=sentence_id, line=CAUSE_LINE))
)
_sees_no_answer = compiled(
    lambda project_id, user_id, sentence_id: Sentence.objects.filter(
        ~outcomes.is_answered(project_id) | blindness.is_blind_to(user_id, "pk"), pk=sentence_id
    ).values_list("id")
)


@transaction.atomic
def save(*, project: Project, reply: Reply, given: Sequence[Cause]) -> Confirmation:
    """It is kept even if the sentence has stopped being a factor, and holds whenever it is one again."""
    user = reply.user
    lock_person(user)
    sentence = lock_sentence(project, reply.sentence_id)
    served.require(project, user, sentence.pk)
    rows = checked(sentence, given)
    history = _history(sentence.pk, user.pk)
    if repeated := reply.repeat_in(history):
        require_same(repeated.causes, rows)
        return repeated
    mine = [old for old in history if old.is_latest]
    confirmation = reply.append(
        Confirmation,
        replacing=mine,
        project=project,
        sentence=sentence,
        digest=sentence.digest,
        causes=rows,
        authority=Authority.REVIEWER if project.allows(Role.REVIEWER) else Authority.ANNOTATOR,
        set_aside=set_aside_for(project, reply),
    )
    if reply.value:
        _leave_line(sentence.pk)
        # Where nobody has said so yet, to point to a cause is to say that the sentence is a factor.
        if rows and _sees_no_answer(project.pk, user.pk, sentence.pk):
            untimed = replace(reply, duration_ms=None)  # Or it would count in the person's pace of labelling.
            labels.save(project=project, reply=untimed, strategy=Strategy.CAUSES)
    elif mine:
        _take_back_label(project, reply, history)
        leases.requeue(project=project, reply=reply, sentence=sentence, line=CAUSE_LINE)
    return confirmation


def checked(sentence: Sentence, given: Sequence[Cause]) -> list[causes.CauseRow]:
    return causes.as_rows(checked_causes(given, sentence.text))


def require_same(saved: list[causes.CauseRow], repeated: list[causes.CauseRow]) -> None:
    if saved != repeated:
        raise Conflict("This request id has been used for something else.")


def _take_back_label(project: Project, reply: Reply, history: Sequence[Confirmation]) -> None:
    """Only one that came with a confirmation, whose request id it shares."""
    requests = [old.request_id for old in history]
    if Label.objects.filter(IS_LATEST, request_id__in=requests, user=reply.user).exists():
        labels.save(project=project, reply=reply, strategy=Strategy.CAUSES)


@transaction.atomic
def save_label(*, project: Project, reply: Reply) -> Label:
    """A label given in this line: the sentence is no factor after all, or that answer is taken back."""
    label = labels.save(project=project, reply=reply, strategy=Strategy.CAUSES)
    if reply.value in (None, FACTOR):
        leases.requeue(project=project, reply=reply, sentence=label.sentence, line=CAUSE_LINE)
    else:
        _leave_line(reply.sentence_id)
    return label


def current_of(project: Project, user: User) -> QuerySet[Confirmation]:
    """Newest first."""
    return Confirmation.objects.given_by(project, user).order_by("-id")
