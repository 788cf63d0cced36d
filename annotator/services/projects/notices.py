"""What an annotator should know beside the main queue, on the project's home and on the labelling screen."""

from typing import TypedDict

from annotator.models import Project, User
from annotator.services.labelling import feedback, practice, rechecks
from annotator.services.labelling.answers import is_excluded


class WaitingRecheck(TypedDict):
    id: int
    name: str
    count: int


class Notices(TypedDict):
    is_excluded: bool
    is_newcomer: bool
    unread_feedback: int  # Sentences.
    waiting_rechecks: list[WaitingRecheck]


def notices_for(project: Project, user: User) -> Notices:
    counts = rechecks.waiting_for(project, user)
    names = project.recheck_set.filter(pk__in=counts).order_by("id").values_list("id", "name")
    return Notices(
        is_excluded=is_excluded(project, user),
        is_newcomer=practice.is_newcomer(project, user),
        unread_feedback=feedback.unread_count(project, user),
        waiting_rechecks=[WaitingRecheck(id=pk, name=name, count=counts[pk]) for pk, name in names],
    )
