"""Clients that share a name, and the text that came without a number to say which of them it is about."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Count, Exists, F, OuterRef, Q

from annotator.models import Company, CompanyKey, Document, Duplicate, Import, Mention
from annotator.services.companies import names
from annotator.services.companies.moves import move_documents, unwanted
from annotator.services.companies.numbers import KnownNumbers

MAX_REPORTED = 200


class Unnumbered(TypedDict):
    """Documents that have a name which several clients share, and no customer number."""

    company: int
    name: str
    number: str  # Of the company that has them, if they came before the name was known to be shared.
    documents: int


def tell_apart(incoming: Import) -> None:
    """Documents that come again, now with a customer number, go to the company of that number."""
    # The first release kept no mentions. Nor has a document that an owner has moved, and that one stays.
    had_none = Q(document__mention__number="") | Q(document__mention=None, document__edited_digest=None)
    numbered = incoming.duplicate_set.filter(had_none, mention__number__gt="")
    misplaced = numbered.exclude(document__company=F("mention__company"))
    moves, former = defaultdict[int, list[int]](list), set()
    for pk, document, company in misplaced.values_list("mention", "document", "document__company"):
        moves[pk].append(document)
        former.add(company)
    project = incoming.project
    for mention in Mention.objects.filter(id__among=moves).select_related("company"):
        documents = Document.objects.filter(id__among=moves[mention.pk])
        move_documents(project, documents, mention.company, mention=mention)
    unwanted(project).filter(id__among=former - {None, project.scope.get("company")}).delete()


def unnumbered_documents(source: Import) -> list[Unnumbered]:
    """Those of the whole project, under the names that this import has."""
    project, numbers = source.project, KnownNumbers(source.project)
    if not numbers.has_shared_names():
        return []
    own = [
        *source.mention_set.values_list("name", flat=True),
        *source.listentry_set.values_list("name", flat=True),
    ]
    shared = {names.name_key(name) for name in own if numbers.is_shared(name)}
    plain = Mention.objects.filter(imported_in__project=project, number="", code="")
    by_owner = project.companykey_set.filter(key__endswith=" ", source=CompanyKey.Source.OWNER)
    placed = set(by_owner.values_list("company", "key"))
    doubtful = [
        (pk, company)
        for pk, company, name in plain.values_list("id", "company", "name")
        if names.name_key(name) in shared and (company, names.namesake_key(name, "")) not in placed
    ]
    documents = Document.objects.filter(
        company__among={company for _, company in doubtful}, mention__among=[pk for pk, _ in doubtful]
    )
    told_since = Duplicate.objects.filter(document=OuterRef("pk"), mention__number__gt="")
    counts = dict(documents.filter(~Exists(told_since)).values_list("company").annotate(Count("id")))
    companies = Company.objects.filter(id__among=counts, erasure=None).order_by("name", "id")
    return [
        Unnumbered(company=company.pk, name=company.name, number=company.number, documents=counts[company.pk])
        for company in companies[:MAX_REPORTED]
    ]
