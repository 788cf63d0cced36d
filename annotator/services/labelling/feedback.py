"""What reviewers have told a person: replies to their comments, and rulings that overrode or answered them.

A ruling is told only if it came after their own answer. So a check, whose ruling came first, looks like any label.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import itemgetter
from typing import Any, TypedDict

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.db.queries import compiled
from annotator.models import Comment, FeedbackRead, Import, Label, Project, Ruling, Sentence, User
from annotator.models.labels import IS_LATEST
from annotator.services.results import blindness


class Remark(TypedDict):
    user: str | None
    text: str
    is_reply: bool
    created_at: datetime


class ToldRuling(TypedDict):
    user: str | None
    label: str
    reason: str
    created_at: datetime


class Feedback(TypedDict):
    sentence: int
    text: str
    label: str | None  # The person's own.
    ruling: ToldRuling | None
    comments: list[Remark]  # Their own, and the replies.
    updated_at: datetime
    is_unread: bool


def _own_before(table: Any, user_id: int) -> QuerySet[Any]:
    return table.objects.filter(
        sentence=OuterRef("sentence"), user=user_id, created_at__lte=OuterRef("created_at")
    )


def _follows_own_comment(user_id: int) -> Q:
    return Q(Exists(_own_before(Comment, user_id).filter(is_reply=False)))


def is_told_to(user_id: int) -> Q:
    """For rulings: one that this person may read, whether or not it differs from their label."""
    return Q(Exists(_own_before(Label, user_id).exclude(value=""))) | _follows_own_comment(user_id)


def is_reply_to(user_id: int) -> Q:
    """For comments."""
    return Q(is_reply=True) & _follows_own_comment(user_id)


def _from_others(rows: QuerySet[Any], project_id: int, user_id: int) -> QuerySet[Any]:
    visible = Q(sentence__imported_in__status=Import.Status.READY.value)
    return rows.filter(visible, ~blindness.is_withheld_from(user_id), project=project_id).exclude(
        user=user_id
    )


def _rulings(project_id: int, user_id: int) -> QuerySet[Ruling]:
    overrode = Exists(_own_before(Label, user_id).filter(IS_LATEST).exclude(value=OuterRef("value")))
    told = Ruling.objects.filter(Q(overrode) | _follows_own_comment(user_id), is_current=True)
    return _from_others(told, project_id, user_id)


def _replies(project_id: int, user_id: int) -> QuerySet[Comment]:
    return _from_others(Comment.objects.filter(is_reply_to(user_id)), project_id, user_id)


def _unread_in(rows: QuerySet[Any], user_id: int) -> QuerySet[Any]:
    read = FeedbackRead.objects.filter(
        sentence=OuterRef("sentence"), user=user_id, through__gte=OuterRef("created_at")
    )
    return rows.filter(~Exists(read)).values_list("sentence")


_unread_rulings = compiled(lambda project_id, user_id: _unread_in(_rulings(project_id, user_id), user_id))
_unread_replies = compiled(lambda project_id, user_id: _unread_in(_replies(project_id, user_id), user_id))


def _unread(project: Project, user: User) -> set[int]:
    return {pk for (pk,) in _unread_rulings(project.pk, user.pk) + _unread_replies(project.pk, user.pk)}


def unread_count(project: Project, user: User) -> int:
    """Of sentences. It reads the project's rulings and replies, and so does not grow with the labels."""
    return len(_unread(project, user))


def updates(project: Project, user: User) -> list[tuple[int, datetime]]:
    """Each sentence that has feedback, and the time of its latest. Newest first."""
    latest: dict[int, datetime] = {}
    for rows in (_rulings(project.pk, user.pk), _replies(project.pk, user.pk)):
        for pk, time in rows.values_list("sentence", "created_at"):
            latest[pk] = max(time, latest.get(pk, time))
    return sorted(latest.items(), key=itemgetter(1, 0), reverse=True)


def describe(project: Project, user: User, chosen: Sequence[tuple[int, datetime]]) -> list[Feedback]:
    """For some of `updates`."""
    ids = [pk for pk, _ in chosen]
    texts = dict(Sentence.objects.filter(id__among=ids).values_list("id", "text"))
    labels = dict(
        Label.objects.filter(IS_LATEST, user=user, sentence__among=ids).values_list("sentence", "value")
    )
    told = Ruling.objects.filter(is_told_to(user.pk), is_current=True, sentence__among=ids)
    rulings = {
        ruling.sentence_id: ToldRuling(
            user=_author(ruling), label=ruling.value, reason=ruling.reason, created_at=ruling.created_at
        )
        for ruling in told.select_related("user")
    }
    remarks = defaultdict[int, list[Remark]](list)
    thread = Comment.objects.filter(Q(user=user) | is_reply_to(user.pk), sentence__among=ids)
    for each in thread.select_related("user").order_by("id"):
        remarks[each.sentence_id].append(
            Remark(user=_author(each), text=each.text, is_reply=each.is_reply, created_at=each.created_at)
        )
    unread = _unread(project, user)
    return [
        Feedback(
            sentence=pk,
            text=texts[pk],
            label=labels.get(pk),
            ruling=rulings.get(pk),
            comments=remarks[pk],
            updated_at=time,
            is_unread=pk in unread,
        )
        for pk, time in chosen
        if pk in texts  # An erasure may have come in between.
    ]


def _author(row: Ruling | Comment) -> str | None:
    return row.user.username if row.user else None


def mark_read(*, user: User, through: Mapping[int, datetime]) -> None:
    """By sentence. What has come since those times stays unread."""
    FeedbackRead.objects.bulk_create(
        [FeedbackRead(user=user, sentence_id=pk, through=time) for pk, time in through.items()],
        update_conflicts=True,
        unique_fields=["sentence", "user"],
        update_fields=["through"],
    )
