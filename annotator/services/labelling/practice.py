"""Rounds of practice, and the pass mark. An answer here is never a label."""

import random
from itertools import zip_longest
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.db.queries import compiled
from annotator.errors import Conflict, NotFound
from annotator.models import Confirmation, Label, PracticeRound, Project, Role, User
from annotator.services.labelling import practice_set
from annotator.services.labelling.practice_set import Exercise, Question

ROUND_SIZE = 20

_any_label = compiled(
    lambda project_id, user_id: Label.objects.filter(project=project_id, user=user_id).values_list("id")
)


class Round(TypedDict):
    number: int
    total: int
    answered: int
    right: int
    question: Question | None  # The next. None once the round is finished.


class Score(TypedDict):
    right: int
    total: int


class Marked(TypedDict):
    question: Question
    given: str
    label: str
    reason: str


def _finished(project: Project) -> QuerySet[PracticeRound]:
    return project.practiceround_set.filter(finished_at__isnull=False, user__isnull=False)


def best_scores(project: Project) -> dict[int, Score]:
    """Of each person's best finished round, by user id."""
    rounds: list[Any] = sorted(_finished(project), key=lambda each: each.right / each.total)
    return {each.user_id: Score(right=each.right, total=each.total) for each in rounds}


def best_round(project: Project, user: User) -> PracticeRound | None:
    return max(_finished(project).filter(user=user), key=lambda each: each.right / each.total, default=None)


def latest_round(project: Project, user: User) -> PracticeRound | None:
    return project.practiceround_set.filter(user=user).order_by("number").last()


def get_round(project: Project, user: User, number: int, *, lock: bool = False) -> PracticeRound:
    rounds = project.practiceround_set.filter(user=user, number=number)
    found = (rounds.select_for_update() if lock else rounds).first()
    if found is None:
        raise NotFound
    return found


def _has_started_work(project: Project, user: User) -> bool:
    if _any_label.first(project.pk, user.pk):
        return True
    return Confirmation.objects.filter(project=project, user=user).exists()


def is_newcomer(project: Project, user: User) -> bool:
    return not _has_started_work(project, user) and best_round(project, user) is None


def must_pass(project: Project, user: User) -> bool:
    """The mark is for starting: setting or raising it stops nobody who is at work already."""
    if not project.pass_mark or project.allows(Role.REVIEWER) or _has_started_work(project, user):
        return False
    best = best_round(project, user)
    return not (best and best.reaches(project.pass_mark))


def start(*, project: Project, user: User) -> PracticeRound:
    """The round that the person is in, or else a new one."""
    latest = latest_round(project, user)
    if latest and not latest.finished_at:
        return latest
    number = latest.number + 1 if latest else 1
    places = _draw(project, user, number)
    return project.practiceround_set.get_or_create(user=user, number=number, defaults={"places": places})[0]


def _draw(project: Project, user: User, number: int) -> list[list[str]]:
    """The project's own sentences come first. Behind each stands one that ships, in case it goes meanwhile."""
    rng = random.Random(f"{project.pk} {user.pk} {number}")
    shipped = rng.sample([keys[(number - 1) % len(keys)] for keys in practice_set.shipped_keys()], ROUND_SIZE)
    own = practice_set.own_keys(project, user)
    own = rng.sample(own, min(len(own), ROUND_SIZE))
    places = [[key for key in keys if key] for keys in zip_longest(own, shipped)]
    rng.shuffle(places)
    return places


def _next_exercise(project: Project, user: User, current: PracticeRound) -> Exercise | None:
    if current.finished_at:
        return None
    found = (practice_set.exercise(project, user, key) for key in current.places[len(current.answers)])
    return next(filter(None, found))


def describe(project: Project, user: User, current: PracticeRound) -> Round:
    """It never holds the answer to its question."""
    exercise = _next_exercise(project, user, current)
    return Round(
        number=current.number,
        total=current.total,
        answered=len(current.answers),
        right=current.right,
        question=exercise.question if exercise else None,
    )


def marked(project: Project, user: User, current: PracticeRound, key: str) -> Marked | None:
    """The right answer and why, once the person has given theirs."""
    exercise = practice_set.exercise(project, user, key) if key in current.answers else None
    if exercise is None:
        return None
    return Marked(
        question=exercise.question, given=current.answers[key], label=exercise.label, reason=exercise.reason
    )


def mistakes(project: Project, user: User, current: PracticeRound) -> list[Marked]:
    answers = (marked(project, user, current, key) for keys in current.places for key in keys)
    return [answer for answer in answers if answer and answer["given"] != answer["label"]]


@transaction.atomic
def answer(
    *, project: Project, user: User, number: int, key: str, label: str
) -> tuple[PracticeRound, Marked]:
    """The first answer stands, so sending it again is harmless, and sending another gains nothing."""
    current = get_round(project, user, number, lock=True)
    exercise = _next_exercise(project, user, current)
    if exercise and exercise.question["key"] == key:
        _record(current, exercise, label)
    result = marked(project, user, current, key)
    if result is None:
        raise Conflict("That sentence is no longer part of your practice. Go on with the next one.")
    return current, result


def _record(current: PracticeRound, exercise: Exercise, label: str) -> None:
    current.answers[exercise.question["key"]] = label
    current.right += label == exercise.label
    if len(current.answers) == current.total:
        current.finished_at = timezone.now()
    current.save(update_fields=["answers", "right", "finished_at"])
