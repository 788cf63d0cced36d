"""Find companies by name or code."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Substr

from annotator.models import Company, CompanyKey, Document, Import, Project
from annotator.services.results.search import documents
from extractor.text.company import company_key
from extractor.text.identity import fold


def find_companies(project: Project, query: str = "") -> QuerySet[Company]:
    """By any spelling of the name that has been seen, or by code."""
    found = Company.objects.filter(project=project, erasure=None)
    unseen = Import.objects.filter(project=project).exclude(pk__in=Import.objects.corpus())
    if Document.objects.filter(imported_in__in=list(unseen), company__isnull=False).exists():
        found = found.filter(Exists(documents(project).filter(company=OuterRef("pk"))))
    if query:
        keys = CompanyKey.objects.filter(project=project).alias(
            spelling=Substr("key", len("name:") + 1, output_field=TextField())
        )
        keys = keys.filter(spelling__has_text=company_key(query))
        found = found.filter(Q(pk__in=keys.values("company")) | Q(code=fold(query).upper()))
    return found.defer("keywords").order_by("name", "id")


def count_documents(project: Project, listed: Sequence[Any]) -> None:
    """Give each of a page of companies its number of `documents`."""
    theirs = documents(project).filter(company__among=[company.pk for company in listed])
    counts = dict(theirs.values_list("company").annotate(total=Count("*")))
    for company in listed:
        company.documents = counts.get(company.pk, 0)


def find_one_company(project: Project, typed: str) -> Company | None:
    """The company that a name, a part of one, or a code picks out."""
    found = list(find_companies(project, typed)[:50])
    candidates = [company for company in found if typed in (company.name, company.code)] or found
    return candidates[0] if len(candidates) == 1 else None
