"""Who has labelled what, how quickly, and how far they agree."""

import statistics
from collections import Counter, defaultdict
from datetime import timedelta
from typing import TypedDict

from django.db.models import Count, QuerySet
from django.utils import timezone

from annotator.models import Label, Project, Role, User
from annotator.services.results import blindness, outcomes
from extractor.agreement import Agreement, OverallAgreement, PersonAgreement, agreement
from extractor.sentences import LABELS

PACE_LABELS = 500
RECENT = timedelta(days=7)


class PersonReport(TypedDict):
    name: str
    labels: int
    counts: dict[str, int]  # By label, without those that the viewer may not see yet.
    last_week: int
    median_seconds: float | None
    agreement: PersonAgreement


class TeamReport(TypedDict):
    people: list[PersonReport]
    agreement: OverallAgreement


def _by_people(project: Project) -> QuerySet[Label]:
    """Rulings are not labels; imported labels, and those of a deleted account, have no person."""
    return Label.objects.counted(project).filter(user__isnull=False)


def labelled_twice(project: Project) -> list[int]:
    """A quick shortlist of the sentences with more than one label."""
    return list(outcomes.labelled_twice(project).values_list("sentence", flat=True))


def agreement_of(project: Project, viewer: User | None) -> Agreement:
    labels = blindness.visible_to(_by_people(project), project, viewer).filter(
        sentence__among=labelled_twice(project)
    )
    return agreement(labels.values_list("sentence", "user__username", "value"))


def report(project: Project, viewer: User) -> TeamReport:
    labels = _by_people(project)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, value, total in (
        blindness.visible_to(labels, project, viewer)
        .values_list("user__username", "value")
        .annotate(total=Count("*"))
    ):
        counts[name][value] = total
    blind = labels.filter(blindness.is_blind_to(viewer)) if project.second_percent else labels.none()
    blind_counts = dict(blind.values_list("user__username").annotate(total=Count("*")))
    recent = labels.filter(created_at__gte=timezone.now() - RECENT)
    recent_counts = dict(recent.values_list("user__username").annotate(total=Count("*")))
    members = project.membership_set.exclude(role=Role.VIEWER).values_list("user__username", flat=True)
    found = agreement_of(project, viewer)
    people = [
        PersonReport(
            name=name,
            labels=counts[name].total() + blind_counts.get(name, 0),
            counts={label: counts[name][label] for label in LABELS},
            last_week=recent_counts.get(name, 0),
            median_seconds=_median_seconds(project, name),
            agreement=found["people"].get(name, {"n": 0, "raw": None}),
        )
        for name in sorted({*counts, *blind_counts, *members})
    ]
    overall = OverallAgreement(
        n=found["n"],
        raw=found["raw"],
        alpha=found["alpha"],
        confusion=found["confusion"],
        pairs=found["pairs"],
    )
    return {"people": people, "agreement": overall}


def _median_seconds(project: Project, name: str) -> float | None:
    timed = Label.objects.filter(
        project=project, user__username=name, is_current=True, duration_ms__isnull=False
    )
    durations = [ms or 0 for ms in timed.order_by("-id").values_list("duration_ms", flat=True)[:PACE_LABELS]]
    return statistics.median(durations) / 1000 if durations else None
