"""What imports have taught about companies: where a code has joined names, and how to unlearn it all."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Exists, F, OuterRef, QuerySet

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


def unlearn(project: Project, mentions: QuerySet[Mention]) -> None:
    """Delete these, and make their companies what the remaining mentions and the owners' corrections give."""
    same = {field: OuterRef(field) for field in ("company", "name", "code")}
    repeated = Mention.objects.filter(**same).exclude(pk__in=mentions.values("id"))
    taught = set(mentions.filter(~Exists(repeated)).values_list("company", flat=True))
    Mention.objects.filter(id__among=list(mentions.values_list("id", flat=True))).delete()
    in_use = Exists(Document.objects.filter(company=OuterRef("pk")))
    companies = list(Company.objects.filter(in_use, id__among=taught).defer("keywords"))
    remaining = list(Mention.objects.filter(company__among=taught).order_by("id"))
    by_company = defaultdict(list)
    for mention in remaining:
        by_company[mention.company_id].append(mention)
    CompanyKey.objects.filter(company__among=taught, source=CompanyKey.Source.IMPORT).delete()
    for company in companies:
        _reset(company, by_company[company.pk])
    resolved = CompanyResolver(project).resolve([(mention.name, mention.code) for mention in remaining])
    for mention, pk in zip(remaining, resolved, strict=True):
        if pk and pk != mention.company_id:
            documents = Document.objects.filter(company=mention.company_id, mention=mention)
            move_documents(project, documents, Company.objects.get(pk=pk))
            Mention.objects.filter(pk=mention.pk).update(company=pk)


def _reset(company: Company, mentions: list[Mention]) -> None:
    """With no key left, it takes those of one mention, so that it keeps its id and its split."""
    if not company.companykey_set.exists():
        named = [m for m in mentions if names.name_key(m.name) == names.name_key(company.name)]
        name, code = next(((m.name, m.code) for m in named or mentions), (company.name, ""))
        company.name = company.name if named else name or code
        keys = [key for key in names.keys(name, code) if key]
        learnt = (
            CompanyKey(
                project_id=company.project_id, company=company, key=key, source=CompanyKey.Source.IMPORT
            )
            for key in keys
        )
        CompanyKey.objects.bulk_create(learnt, ignore_conflicts=True)
    keys = list(company.companykey_set.order_by("id").values_list("key", flat=True))
    codes = [key.removeprefix("code:") for key in keys if key.startswith("code:")]
    if company.code not in codes:
        company.code = codes[0] if codes else ""
    company.save(update_fields=["name", "code"])
