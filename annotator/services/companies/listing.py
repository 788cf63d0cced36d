"""The list of companies, with what it shows of each, in any of its orders."""

import datetime
import functools
import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Max

from annotator.models import Company, CompanyAttribute, Document, Import, Project, User
from annotator.services.companies.lookup import find_companies
from annotator.services.corpus import attributes
from annotator.services.results import cause_table, scores

ORDERS = ("name", "industry", "documents", "latest", "up", "down")
"""Each may have "-" before it, for descending."""


class _Holding(NamedTuple):
    documents: int = 0
    latest: datetime.date | None = None


def _holdings(documents: Any) -> dict[int, _Holding]:
    grouped = documents.exclude(company=None).values_list("company").annotate(Count("id"), Max("date"))
    return {pk: _Holding(count, latest) for pk, count, latest in grouped}


@functools.lru_cache(maxsize=4)
def _all_holdings(imports: tuple[int, ...], version: uuid.UUID) -> dict[int, _Holding]:
    return _holdings(Document.objects.filter(imported_in__in=imports))


class CompanyList:
    """For one request. `ids` gives the whole list, and `rows` a page of it."""

    def __init__(self, project: Project, viewer: User) -> None:
        self.project, self.viewer = project, viewer
        self.extraction = scores.finished_extractions(project).first()
        self._imports = tuple(
            Import.objects.filter(project=project).corpus().order_by("id").values_list("id", flat=True)
        )

    @cached_property
    def _totals(self) -> dict[int, tuple[int, int]]:
        return cause_table.visible_to(self.project, self.viewer, self.extraction).totals_by_company()

    def ids(self, conditions: Mapping[str, Any]) -> list[int]:
        """By name where the order leaves a tie. Those that lack the value come last, either way."""
        found = find_companies(self.project, conditions.get("q", ""))
        if (having := attributes.companies_with(self.project, conditions)) is not None:
            found = found.filter(pk__in=having.values("id"))
        ids = list(found.values_list("id", flat=True))
        order = conditions.get("sort") or "name"
        is_descending, order = order.startswith("-"), order.removeprefix("-")
        if order == "name":
            return ids[::-1] if is_descending else ids
        value_of = self._value_of(order)
        values = {pk: value for pk in ids if (value := value_of(pk)) is not None}
        return [
            *sorted(values, key=values.__getitem__, reverse=is_descending),
            *(pk for pk in ids if pk not in values),
        ]

    def _value_of(self, order: str) -> Callable[[int], Any]:
        if order == "industry":
            industries = CompanyAttribute.objects.filter(project=self.project, name=attributes.INDUSTRY)
            return dict(industries.values_list("company", "folded")).get
        if order in ("up", "down"):
            totals, place = self._totals, order == "down"
            return lambda pk: totals.get(pk, (0, 0))[place]
        holdings, nothing = _all_holdings(self._imports, self.project.documents_version), _Holding()
        return lambda pk: getattr(holdings.get(pk, nothing), order)

    def rows(self, ids: Sequence[int]) -> list[Any]:
        """Companies, each with its `documents`, `latest`, `up` and `down`, and as `attach_attributes` leaves it."""
        found = Company.objects.filter(id__among=ids).defer("keywords").in_bulk()
        rows: list[Any] = [found[pk] for pk in ids if pk in found]
        holdings = _holdings(Document.objects.filter(company__among=ids, imported_in__in=self._imports))
        for company in rows:
            company.documents, company.latest = holdings.get(company.pk, _Holding())
            company.up, company.down = self._totals.get(company.pk, (0, 0))
        attach_attributes(rows)
        return rows


def attach_attributes(companies: Sequence[Any]) -> None:
    """Give each its `industry`, its `shown_number`, and the other `attributes`, which hold that number too."""
    values = attributes.of_companies([company.pk for company in companies])
    for company in companies:
        company.attributes = dict(values.get(company.pk, {}))
        company.industry = company.attributes.pop(attributes.INDUSTRY, "")
        company.shown_number = company.attributes.get(attributes.NUMBER, "")
