"""Companies' attributes, and the conditions `industry` and `attribute`, which every list takes."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Min, QuerySet

from annotator.models import Company, CompanyAttribute, Project
from extractor.text.identity import fold

INDUSTRY = CompanyAttribute.INDUSTRY


def conditions_in(scope: Mapping[str, Any]) -> list[tuple[str, str]]:
    """(name, value) pairs. Each `attribute` is written "name:value"."""
    pairs = [(INDUSTRY, scope["industry"])] if scope.get("industry") else []
    return pairs + [tuple(each.split(":", 1)) for each in scope.get("attribute", [])]


def companies_with(project: Project, scope: Mapping[str, Any]) -> QuerySet[Company] | None:
    """Those that meet all of the scope's conditions on attributes. None where it has no such condition."""
    conditions = conditions_in(scope)
    if not conditions:
        return None
    found = Company.objects.filter(project=project)
    for name, value in conditions:
        having = CompanyAttribute.objects.filter(project=project, name=name, folded=fold(value))
        found = found.filter(pk__in=having.values("company"))
    return found


def values_by_name(project: Project) -> dict[str, list[str]]:
    """What can be chosen from. Industry comes first."""
    spelt = CompanyAttribute.objects.filter(project=project).values("name", "folded").annotate(Min("value"))
    found = defaultdict[str, list[str]](list)
    for name, value in sorted(spelt.values_list("name", "value__min")):
        found[name].append(value)
    return dict(sorted(found.items(), key=lambda item: item[0] != INDUSTRY))


def of_companies(ids: Collection[int]) -> dict[int, dict[str, str]]:
    found = defaultdict[int, dict[str, str]](dict)
    rows = CompanyAttribute.objects.filter(company__among=ids).order_by("name")
    for company, name, value in rows.values_list("company", "name", "value"):
        found[company][name] = value
    return found
