"""Who has labelled what, how quickly and how well, and how far they agree."""

import statistics
from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from typing import TypedDict
from zoneinfo import ZoneInfo

from django.db.models import Count, QuerySet
from django.utils import timezone

from annotator.db.queries import compiled
from annotator.models import Label, Project, Role, User
from annotator.models.labels import IS_LATEST
from annotator.services.labelling import practice, quality
from annotator.services.results import blindness, outcomes
from extractor.agreement import Agreement, OverallAgreement, PersonAgreement, agreement
from extractor.sentences import LABELS

RECENT_LABELS = 500
WEEK = timedelta(days=7)
DAYS = 14


class Accepted(TypedDict):
    """Of a person's recent labels, how many came with a suggestion, and the share that followed it."""

    n: int
    share: float | None


class PersonReport(quality.Quality):
    name: str
    is_excluded: bool
    labels: int  # Those that count.
    counts: dict[str, int]  # By label, without those that the viewer may not see yet.
    last_week: int
    by_day: list[int]  # For each of the report's days, with checks and excluded labels.
    median_seconds: float | None
    accepted: Accepted
    agreement: PersonAgreement
    best_practice: practice.Score | None


class TeamReport(TypedDict):
    days: list[date]  # In the viewer's time zone, ending today.
    people: list[PersonReport]
    agreement: OverallAgreement


_recent = compiled(
    lambda project_id, user_id: (
        Label.objects.filter(IS_LATEST, project=project_id, user=user_id)
        .order_by("-id")
        .values_list("sentence", "duration_ms", "suggestion", "value")
    )
)
_given_between = compiled(
    lambda project_id, user_id, start, end: (
        Label.objects.filter(
            IS_LATEST, project=project_id, user=user_id, created_at__gte=start, created_at__lt=end
        )
        .values("user")
        .annotate(total=Count("*"))
        .values_list("total")
    )
)


def _by_people(project: Project) -> QuerySet[Label]:
    """Rulings are not labels; imported labels, and those of a deleted account, have no person."""
    return Label.objects.counted(project).filter(user__isnull=False)


def _shared_votes(project: Project, viewer: User | None) -> list[quality.Vote]:
    labels = blindness.visible_to(_by_people(project), project, viewer)
    shared = set(outcomes.labelled_twice(project).values_list("sentence", flat=True))
    return list(labels.filter(sentence__among=shared).values_list("sentence", "user", "value"))


def _agreement(votes: list[quality.Vote]) -> Agreement:
    voters = User.objects.filter(id__among={person for _, person, _ in votes})
    names = dict(voters.values_list("id", "username"))
    return agreement((pk, names[person], value) for pk, person, value in votes)


def agreement_of(project: Project, viewer: User | None) -> Agreement:
    return _agreement(_shared_votes(project, viewer))


def report(project: Project, viewer: User) -> TeamReport:
    labels = _by_people(project)
    totals = _count_by_value(labels)
    blind = _blind_ids(project, viewer)
    hidden = _count_by_value(labels.filter(sentence__among=blind))
    members = project.membership_set.exclude(role=Role.VIEWER).values_list("user", flat=True)
    excluded = set(project.exclusion_set.values_list("person", flat=True))
    votes = _shared_votes(project, viewer)
    agreed, qualities = _agreement(votes), quality.by_person(project, viewer, votes)
    practised = practice.best_scores(project)
    zone = ZoneInfo(viewer.time_zone)
    days = [timezone.localdate(timezone=zone) - timedelta(days=back) for back in reversed(range(DAYS))]

    people = []
    for person in User.objects.filter(id__among={*totals, *members, *excluded}).order_by("username"):
        recent = _recent(project.pk, person.pk, limit=RECENT_LABELS)
        followed = [value == shown for pk, _, shown, value in recent if shown and pk not in blind]
        seen = totals[person.pk] - hidden[person.pk]
        people.append(
            PersonReport(
                name=person.username,
                is_excluded=person.pk in excluded,
                labels=totals[person.pk].total(),
                counts={label: seen[label] for label in LABELS},
                last_week=labels.filter(user=person, created_at__gte=timezone.now() - WEEK).count(),
                by_day=[_given_on(project, person, day, zone) for day in days],
                median_seconds=_median_seconds([ms for _, ms, _, _ in recent if ms is not None]),
                accepted=_accepted(followed),
                agreement=agreed["people"].get(person.username, {"n": 0, "raw": None}),
                best_practice=practised.get(person.pk),
                **qualities[person.pk],
            )
        )
    overall = OverallAgreement(
        n=agreed["n"],
        raw=agreed["raw"],
        alpha=agreed["alpha"],
        confusion=agreed["confusion"],
        pairs=agreed["pairs"],
    )
    return {"days": days, "people": people, "agreement": overall}


def _blind_ids(project: Project, viewer: User) -> set[int]:
    waiting = project.queueitem_set.filter(~blindness.is_labelled_by(viewer), is_repeat=True)
    return set(waiting.values_list("sentence", flat=True))


def _count_by_value(labels: QuerySet[Label]) -> defaultdict[int, Counter[str]]:
    counts = defaultdict[int, Counter[str]](Counter)
    for person, value, total in labels.values_list("user", "value").annotate(total=Count("*")):
        counts[person][value] = total
    return counts


def _given_on(project: Project, person: User, day: date, zone: ZoneInfo) -> int:
    start = datetime.combine(day, time.min, zone)
    (total,) = _given_between.first(project.pk, person.pk, start, start + timedelta(days=1)) or (0,)
    return total


def _median_seconds(durations_ms: list[int]) -> float | None:
    return statistics.median(durations_ms) / 1000 if durations_ms else None


def _accepted(followed: list[bool]) -> Accepted:
    return Accepted(n=len(followed), share=sum(followed) / len(followed) if followed else None)
