"""Companies' attributes, and the conditions `industry` and `attribute`, which every list takes."""

import functools
import uuid
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _

from annotator.models import Company, CompanyAttribute, Project
from extractor.readers.attribute_columns import attribute_name
from extractor.text.identity import fold

INDUSTRY, NUMBER = CompanyAttribute.INDUSTRY, CompanyAttribute.NUMBER
MAX_OPTIONS = 1000  # An attribute with more values is no use in a menu.


class Option(NamedTuple):
    value: str  # Of the condition.
    text: str
    is_chosen: bool


class Menu(NamedTuple):
    """For `parts/attribute_filters.html`."""

    parameter: str
    title: str
    options: list[Option]


def title_of(name: str) -> str:
    return {INDUSTRY: _("Industry"), NUMBER: _("Customer number")}.get(name, name)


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
        having = CompanyAttribute.objects.filter(
            project=project, name=_stored_name(project, name), folded=fold(value)
        )
        found = found.filter(pk__in=having.values("company"))
    return found


def _stored_name(project: Project, written: str) -> str:
    """A condition may name an attribute as its column did, such as 業種 or 取引店."""
    return written if written in (*values_by_name(project), INDUSTRY, NUMBER) else attribute_name(written)


def values_by_name(project: Project) -> dict[str, list[str]]:
    """What can be chosen from, which no customer number is. Industry comes first. Callers share the result."""
    return _values_by_name(project.pk, project.documents_version)


@functools.lru_cache(maxsize=16)
def _values_by_name(project: int, version: uuid.UUID) -> dict[str, list[str]]:
    stored = CompanyAttribute.objects.filter(project=project).exclude(name=NUMBER)
    spelt = stored.values("name", "folded").annotate(Min("value"))
    found = defaultdict[str, list[str]](list)
    for name, value in sorted(spelt.values_list("name", "value__min")):
        found[name].append(value)
    return dict(sorted(found.items(), key=lambda item: item[0] != INDUSTRY))


def companies_by_industry(project: Project) -> dict[str, list[int]]:
    """Under the spellings of `values_by_name`. Callers share the result."""
    return _companies_by_industry(project.pk, project.documents_version)


@functools.lru_cache(maxsize=4)
def _companies_by_industry(project: int, version: uuid.UUID) -> dict[str, list[int]]:
    spellings = {fold(value): value for value in _values_by_name(project, version).get(INDUSTRY, [])}
    stored = CompanyAttribute.objects.filter(project=project, name=INDUSTRY)
    found = defaultdict[str, list[int]](list)
    for company, folded, value in stored.values_list("company", "folded", "value"):
        found[spellings.get(folded, value)].append(company)
    return dict(found)


def names_in(project: Project) -> list[str]:
    """Of every attribute that some company has. Industry comes first."""
    has_numbers = CompanyAttribute.objects.filter(project=project, name=NUMBER).exists()
    return [*values_by_name(project), NUMBER] if has_numbers else list(values_by_name(project))


def menus(project: Project, scope: Mapping[str, Any]) -> list[Menu]:
    """One for each attribute. Every condition in force has one, even if no company meets it any longer."""
    offered = {name: values for name, values in values_by_name(project).items() if len(values) <= MAX_OPTIONS}
    conditions = conditions_in(scope)
    found: list[Menu] = []
    for name in dict.fromkeys([*offered, *(name for name, _value in conditions)]):
        for chosen in [value for other, value in conditions if other == name] or [""]:
            found.append(_menu(name, offered.get(name, []), chosen, is_first=not found))
    return found


def _menu(name: str, values: list[str], chosen: str, *, is_first: bool) -> Menu:
    if chosen and chosen not in values:
        chosen = next((value for value in values if fold(value) == fold(chosen)), chosen)
        values = values if chosen in values else [chosen, *values]
    parameter, prefix = ("industry", "") if name == INDUSTRY and is_first else ("attribute", f"{name}:")
    return Menu(
        parameter, title_of(name), [Option(prefix + value, value, value == chosen) for value in values]
    )


def of_companies(ids: Collection[int]) -> dict[int, dict[str, str]]:
    found = defaultdict[int, dict[str, str]](dict)
    rows = CompanyAttribute.objects.filter(company__among=ids).order_by("name")
    for company, name, value in rows.values_list("company", "name", "value"):
        found[company][name] = value
    return found
