"""What exclusions mean for gold sets: a new one leaves those labels out, and a frozen one keeps them."""

from typing import TypedDict

from annotator.models import Exclusion, GoldSet, Import, Label, Project, SetAside
from annotator.services.gold_sets.files import read_people


class HeldLabels(TypedDict):
    user: str
    labels: int


def count_excluded(project: Project) -> int:
    people = list(Exclusion.objects.filter(project=project).values_list("person", flat=True))
    return Label.objects.filter(
        project=project,
        user__in=people,
        set_aside=SetAside.EXCLUDED,
        sentence__imported_in__status=Import.Status.READY,
    ).count()


def excluded_since(record: GoldSet) -> list[HeldLabels]:
    """The labels that it holds, though an exclusion now covers them. Some may have been changed meanwhile."""
    exclusions = list(Exclusion.objects.filter(project=record.project).select_related("person"))
    if not exclusions or record.is_withdrawn:
        return []
    people = read_people(record)
    found = []
    for exclusion in exclusions:
        name = exclusion.person.username
        given = Label.objects.filter(
            project=record.project, user=exclusion.person, created_at__lte=record.created_at
        )
        if exclusion.since:
            given = given.filter(created_at__gte=exclusion.since)
        if held := sum(name in people.get(pk, ()) for pk in set(given.values_list("sentence", flat=True))):
            found.append(HeldLabels(user=name, labels=held))
    return sorted(found, key=lambda each: each["user"])
