"""Find documents, and give them a company or a date."""

import datetime
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import F, Prefetch, Q, QuerySet, prefetch_related_objects
from django.db.models.functions import Lower

from annotator.models import Company, CompanyAttribute, CompanyKey, Document, Project, Sentence
from annotator.services.companies.attributes import refresh_attributes
from annotator.services.companies.edit import require_code
from annotator.services.companies.listing import attach_attributes
from annotator.services.companies.lookup import matching_companies
from annotator.services.companies.moves import move_documents, refuse_during_imports, without_documents
from annotator.services.companies.names import Written, number_key
from annotator.services.companies.numbers import KnownNumbers
from annotator.services.companies.resolver import CompanyResolver
from annotator.services.corpus import attributes
from annotator.services.corpus.versions import documents_changed
from annotator.services.labelling import queue
from annotator.services.results import search
from extractor.errors import InputError
from extractor.text import titles
from extractor.text.identity import fold

LACKING = {"company": Q(company=None), "date": Q(date=None), "either": Q(company=None) | Q(date=None)}
ORDERS: dict[str, tuple[Any, ...]] = {
    "id": ("id",),
    "date": (F("date").asc(nulls_last=True), "id"),
    "-date": (F("date").desc(nulls_last=True), "-id"),
}
MAX_WORDS = 5
_LOOKUPS = {"source": "imported_in", "company": "company", "date_from": "date__gte", "date_to": "date__lte"}


class DocumentChange(TypedDict, total=False):
    company: str  # With `code`, both blank for none.
    code: str
    number: str  # A customer number that some company has.
    date: datetime.date | None


def find_documents(project: Project, **conditions: Any) -> QuerySet[Document]:
    """The conditions are the fields of `inputs.DocumentSearch`."""
    found = search.documents(project).filter(LACKING.get(conditions.get("lacking", ""), Q()))
    found = found.filter(
        **{lookup: conditions[name] for name, lookup in _LOOKUPS.items() if conditions.get(name)}
    )
    if (having := attributes.companies_with(project, conditions)) is not None:
        found = found.filter(company__in=having)
    found = found.alias(lower_title=Lower("title"), lower_name=Lower("name"))
    for word in fold(conditions.get("q", "")).split()[:MAX_WORDS]:
        found = found.filter(_having(project, word))
    return found.order_by(*ORDERS[conditions.get("sort") or "id"])


def _having(project: Project, word: str) -> Q:
    """Every document is tested, so the slower tests are left out where they could not matter."""
    prefix = "lower_" if word != word.upper() else ""
    found = Q(**{f"{prefix}title__has_text": word}) | Q(**{f"{prefix}name__has_text": word})
    companies = matching_companies(project, word)
    return found | Q(company__among=companies) if companies else found


def attach_companies(documents: Sequence[Any]) -> None:
    """Fetch those of one page, with their attributes. A join would be made for every document before the sort."""
    prefetch_related_objects(documents, Prefetch("company", Company.objects.defer("keywords")))
    attach_attributes([document.company for document in documents if document.company])


def attach_openings(documents: Sequence[Any]) -> None:
    """Give each its `opening`, from which a person can often tell the company."""
    first = Sentence.objects.filter(document__among=[document.pk for document in documents], position=0)
    texts = dict(first.values_list("document", "text"))
    for document in documents:
        document.opening = texts.get(document.pk, "")


def printed_pages(document: Document, per_part: int) -> list[tuple[int, int]]:
    """The number of each page of its file that has a sentence, with the part of the reader in which it begins."""
    parts: dict[int, int] = {}
    for index, page in enumerate(document.sentence_set.order_by("position").values_list("page", flat=True)):
        if page:
            parts.setdefault(page, index // per_part + 1)
    return list(parts.items())


@transaction.atomic
def edit_documents(*, project: Project, changes: Sequence[tuple[Document, DocumentChange]]) -> None:
    """Their fingerprints stay, so the files that they came in are still known as duplicates."""
    for document, change in changes:
        itself = Document.objects.filter(pk=document.pk)
        digests = document.sentence_set.order_by("position").values_list("digest", flat=True)
        itself.update(edited_digest=Document.digest_of(list(digests)))
        if "date" in change:
            itself.update(date=change["date"])
            documents_changed(project)
            queue.invalidate_cards(project)
        if _names_company(change):
            _move(project, document, change)
        document.refresh_from_db()
        _retitle(document)
    if any(_names_company(change) for _, change in changes):
        refresh_attributes(project)


def _names_company(change: DocumentChange) -> bool:
    return not change.keys().isdisjoint(("company", "code", "number"))


def _move(project: Project, document: Document, change: DocumentChange) -> None:
    refuse_during_imports(project)
    written = Written(
        change.get("company", ""), require_code(change.get("code", "")), change.get("number", "")
    )
    if written.number and not is_known_number(project, written.number):
        raise InputError("No company has the customer number %(number)s.", number=written.number)
    is_name_alone = written.name and not (written.code or written.number)
    if is_name_alone and KnownNumbers(project).is_shared(written.name):
        raise InputError(
            "Several clients are called %(name)s. Give the customer number instead.", name=written.name
        )
    (pk,) = CompanyResolver(project, CompanyKey.Source.OWNER).resolve([written])
    former = document.company_id
    if pk != former:
        into = Company.objects.get(pk=pk) if pk else None
        move_documents(project, Document.objects.filter(pk=document.pk), into, mention=None)
    if former and former != project.scope.get("company"):
        without_documents(project).filter(pk=former).delete()


def is_known_number(project: Project, typed: str) -> bool:
    keys = CompanyKey.objects.filter(project=project, key=number_key(typed))
    shown = CompanyAttribute.objects.filter(project=project, name=attributes.NUMBER, folded=fold(typed))
    return keys.exists() or shown.exists()


def _retitle(document: Document) -> None:
    sentences = list(document.sentence_set.order_by("position").values_list("section", "text"))
    company = document.company.name if document.company else ""
    description = titles.describe(document.name, company, document.date, document.details or {}, sentences)
    document.kind, document.period = description
    document.title = description.title(document.name, document.date)
    document.save(update_fields=["kind", "period", "title"])
