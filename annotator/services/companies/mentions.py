"""What imports have taught about companies: where a code has joined names, and how to unlearn it all."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Exists, F, OuterRef

from annotator.models import Company, CompanyKey, Document, Import, Mention, Project
from annotator.services.companies import names
from annotator.services.companies.moves import move_documents
from annotator.services.companies.resolver import CompanyResolver

MAX_JOINED = 1000


class Joined(TypedDict):
    """Names that were taken for a company only because they came with its code."""

    company: int
    name: str
    code: str
    others: list[str]


def joined_by_code(source: Import) -> list[Joined]:
    other_names = source.mention_set.exclude(code="").exclude(name="").exclude(name=F("company__name"))
    unlike = [
        m
        for m in other_names.select_related("company").order_by("id")[:MAX_JOINED]
        if not names.are_alike(m.name, m.company.name)
    ]
    by_owner = CompanyKey.objects.filter(company__in={mention.company_id for mention in unlike}).exclude(
        source=CompanyKey.Source.IMPORT
    )
    confirmed = set(by_owner.values_list("company", "key"))
    found: dict[int, Joined] = {}
    for mention in unlike:
        company = mention.company
        if (company.pk, names.name_key(mention.name)) not in confirmed:
            joined = found.setdefault(
                company.pk, Joined(company=company.pk, name=company.name, code=mention.code, others=[])
            )
            joined["others"] = list(dict.fromkeys([*joined["others"], mention.name]))
    return list(found.values())


def unlearn(project: Project, mentions: list[Mention]) -> None:
    """Delete these, and make their companies what the remaining mentions and the owners' corrections give."""
    touched = {mention.company_id for mention in mentions}
    Mention.objects.filter(id__among=[mention.pk for mention in mentions]).delete()
    left = list(Mention.objects.filter(company__among=touched).order_by("id"))
    repeated = {(m.company_id, m.name, m.code) for m in left}
    taught = {m.company_id for m in mentions if (m.company_id, m.name, m.code) not in repeated}
    remaining = [mention for mention in left if mention.company_id in taught]
    CompanyKey.objects.filter(company__among=taught, source=CompanyKey.Source.IMPORT).delete()
    in_use = Exists(Document.objects.filter(company=OuterRef("pk")))
    _reset(list(Company.objects.filter(in_use, id__among=taught).defer("keywords")), remaining)
    resolved = CompanyResolver(project).resolve([(mention.name, mention.code) for mention in remaining])
    for mention, pk in zip(remaining, resolved, strict=True):
        if pk and pk != mention.company_id:
            documents = Document.objects.filter(company=mention.company_id, mention=mention)
            move_documents(project, documents, Company.objects.get(pk=pk))
            Mention.objects.filter(pk=mention.pk).update(company=pk)


def _reset(companies: list[Company], mentions: list[Mention]) -> None:
    """One with no key left takes those of one mention, so that it keeps its id and its split."""
    before = {company.pk: (company.name, company.code) for company in companies}
    keys = CompanyKey.objects.filter(company__among=list(before))
    keyed = set(keys.values_list("company", flat=True))
    by_company = defaultdict(list)
    for mention in mentions:
        by_company[mention.company_id].append(mention)
    keyless = [company for company in companies if company.pk not in keyed]
    learnt = [key for company in keyless for key in _start_again(company, by_company[company.pk])]
    CompanyKey.objects.bulk_create(learnt, ignore_conflicts=True)
    codes = defaultdict(list)
    for pk, key in keys.filter(key__startswith="code:").order_by("id").values_list("company", "key"):
        codes[pk].append(key.removeprefix("code:"))
    for company in companies:
        if company.code not in codes[company.pk]:
            company.code = next(iter(codes[company.pk]), "")
    changed = [company for company in companies if before[company.pk] != (company.name, company.code)]
    Company.objects.bulk_update(changed, ["name", "code"])


def _start_again(company: Company, mentions: list[Mention]) -> list[CompanyKey]:
    """Name the company after one of its mentions, and return the keys of that."""
    named = [m for m in mentions if names.name_key(m.name) == names.name_key(company.name)]
    name, code = next(((m.name, m.code) for m in named or mentions), (company.name, ""))
    company.name = company.name if named else name or code
    return [
        CompanyKey(project_id=company.project_id, company=company, key=key, source=CompanyKey.Source.IMPORT)
        for key in names.keys(name, code)
        if key
    ]
