"""Nobody sees another's answer before giving their own. These are conditions on a table that names a sentence."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Label, Project, QueueItem, User
from annotator.models.labels import IS_LATEST
from annotator.models.queue import RECHECK_LINES


def is_labelled_by(user: User | int, sentence: str = "sentence") -> Q:
    return Q(Exists(Label.objects.filter(IS_LATEST, sentence=OuterRef(sentence), user=user)))


def awaits_another_label(sentence: str = "sentence") -> Q:
    return Q(Exists(QueueItem.objects.filter(sentence=OuterRef(sentence), is_repeat=True)))


def is_blind_to(user: User | int, sentence: str = "sentence") -> Q:
    """It waits for another label, which this user might yet be asked to give."""
    return awaits_another_label(sentence) & ~is_labelled_by(user, sentence)


def is_withheld_from(user: User | int, sentence: str = "sentence") -> Q:
    """For an annotator: it is blind to them, or a re-check may yet serve it to them."""
    waiting = QueueItem.objects.filter(sentence=OuterRef(sentence), line__startswith=RECHECK_LINES)
    in_recheck = Q(Exists(waiting.filter(is_for_others=False))) | (
        Q(Exists(waiting)) & ~is_labelled_by(user, sentence)
    )
    return is_blind_to(user, sentence) | in_recheck


def visible_to(answers: QuerySet[Any], project: Project, viewer: User | None) -> QuerySet[Any]:
    """Those of these labels, rulings or comments that the viewer may see."""
    return answers.filter(~is_blind_to(viewer)) if viewer and project.second_percent else answers


def awaiting_ids(project: Project) -> set[int]:
    """The sentences that wait for another label."""
    return set(QueueItem.objects.filter(project=project, is_repeat=True).values_list("sentence", flat=True))
