"""Who has labelled what, how quickly, and how far they agree."""

import statistics
from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from annotator.models import Comment, Label, Project, Ruling, Sentence, User
from annotator.selectors import blindness
from extractor.agreement import agreement
from extractor.sentences import LABELS

PACE_LABELS = 500
RECENT = timedelta(days=7)


def _by_people(project: Project) -> QuerySet[Label]:
    """Rulings are not labels; imported labels, and those of a deleted account, have no person."""
    return Label.objects.standing(project).filter(user__isnull=False)


def labelled_twice(project: Project) -> list[int]:
    """A quick shortlist of the sentences with more than one label."""
    labels = (
        Label.objects.filter(project=project, is_current=True).values("sentence").annotate(total=Count("*"))
    )
    return list(labels.filter(total__gt=1).values_list("sentence", flat=True))


def agreement_of(project: Project) -> dict[str, Any]:
    labels = _by_people(project).filter(sentence__among=labelled_twice(project))
    return agreement(labels.values_list("sentence", "user__username", "value"))


def report(project: Project) -> dict[str, Any]:
    found, labels = agreement_of(project), _by_people(project)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, value, total in labels.values_list("user__username", "value").annotate(total=Count("*")):
        counts[name][value] = total
    lately = labels.filter(created_at__gte=timezone.now() - RECENT).values_list("user__username")
    recent = dict(lately.annotate(total=Count("*")))
    names = sorted({*counts, *project.membership_set.values_list("user__username", flat=True)})
    people = [
        {
            "name": name,
            "labels": counts[name].total(),
            "counts": {label: counts[name][label] for label in LABELS},
            "last_week": recent.get(name, 0),
            "median_seconds": _pace(project, name),
            "agreement": found["people"].get(name, {"n": 0, "raw": None}),
        }
        for name in names
    ]
    return {"people": people, "agreement": {name: value for name, value in found.items() if name != "people"}}


def _pace(project: Project, name: str) -> float | None:
    timed = Label.objects.filter(
        project=project, user__username=name, is_current=True, duration_ms__isnull=False
    )
    durations = [ms or 0 for ms in timed.order_by("-id").values_list("duration_ms", flat=True)[:PACE_LABELS]]
    return statistics.median(durations) / 1000 if durations else None


def history(sentence: Sentence, viewer: User) -> list[dict[str, Any]] | None:
    """Every label, undo, ruling and comment, oldest first; None while the sentence is blind to the viewer."""
    if Sentence.objects.filter(blindness.is_blind_to(viewer, "pk"), pk=sentence.pk).exists():
        return None
    answer = ("created_at", "user__username", "value", "is_current", "duration_ms")
    kinds: dict[str, Any] = {
        "label": Label.objects.values(*answer, "strategy", "suggestion", "model__number"),
        "ruling": Ruling.objects.values(*answer),
        "comment": Comment.objects.values("created_at", "user__username", "text"),
    }
    renamed = {"user__username": "user", "model__number": "model"}
    events = [
        {"kind": kind} | {renamed.get(name, name): value for name, value in row.items()}
        for kind, found in kinds.items()
        for row in found.filter(sentence=sentence).order_by("id")
    ]
    return sorted(events, key=lambda event: event["created_at"])
