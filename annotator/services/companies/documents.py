"""Find the documents that lack a company or a date, and give them one."""

import datetime
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.models import Company, CompanyKey, Document, Project, Sentence
from annotator.services.companies.edit import require_code
from annotator.services.companies.moves import move_documents, refuse_during_imports, without_documents
from annotator.services.companies.resolver import CompanyResolver
from annotator.services.corpus.versions import documents_changed
from annotator.services.labelling import queue
from annotator.services.results import search

LACKING = {"company": Q(company=None), "date": Q(date=None), "either": Q(company=None) | Q(date=None)}


class DocumentChange(TypedDict, total=False):
    company: str  # With `code`, both blank for none.
    code: str
    date: datetime.date | None


def find_documents(
    project: Project, *, source: int | None = None, company: int | None = None, lacking: str = ""
) -> QuerySet[Document]:
    found = search.documents(project).filter(LACKING.get(lacking, Q()))
    if source:
        found = found.filter(imported_in=source)
    if company:
        found = found.filter(company=company)
    return found.select_related("company").order_by("id")


def attach_openings(documents: Sequence[Any]) -> None:
    """Give each its `opening`, from which a person can often tell the company."""
    first = Sentence.objects.filter(document__among=[document.pk for document in documents], position=0)
    texts = dict(first.values_list("document", "text"))
    for document in documents:
        document.opening = texts.get(document.pk, "")


@transaction.atomic
def edit_document(*, project: Project, document: Document, change: DocumentChange) -> None:
    """Its fingerprint stays, so the file that it came in is still known as a duplicate."""
    itself = Document.objects.filter(pk=document.pk)
    digests = document.sentence_set.order_by("position").values_list("digest", flat=True)
    itself.update(edited_digest=Document.digest_of(list(digests)))
    if "date" in change:
        itself.update(date=change["date"])
        documents_changed(project)
        queue.invalidate_cards(project)
    if "company" in change or "code" in change:
        refuse_during_imports(project)
        mention = (change.get("company", ""), require_code(change.get("code", "")))
        (pk,) = CompanyResolver(project, CompanyKey.Source.OWNER).resolve([mention])
        former = document.company_id
        if pk != former:
            move_documents(project, itself, Company.objects.get(pk=pk) if pk else None, mention=None)
        if former and former != project.scope.get("company"):
            without_documents(project).filter(pk=former).delete()
    document.refresh_from_db()
