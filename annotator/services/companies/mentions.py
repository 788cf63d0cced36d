"""What imports have taught about companies: where a code has joined names, and how to unlearn it all."""

from collections import defaultdict
from typing import TypedDict

from django.db.models import Exists, F, OuterRef

from annotator.models import Company, CompanyKey, Document, Import, Mention, Project
from annotator.services.companies import names
from annotator.services.companies.attributes import refresh_attributes
from annotator.services.companies.moves import move_documents
from annotator.services.companies.names import Written
from annotator.services.companies.resolver import CompanyResolver
from extractor.text.attributes import NUMBER

MAX_JOINED = 1000


class Joined(TypedDict):
    """Names that were taken for a company only because they came with its code or its customer number."""

    company: int
    name: str
    code: str
    number: str
    others: list[str]


def joined_by_code(source: Import) -> list[Joined]:
    other_names = (
        source.mention_set.exclude(code="", number="").exclude(name="").exclude(name=F("company__name"))
    )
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
                company.pk,
                Joined(
                    company=company.pk, name=company.name, code=mention.code, number=mention.number, others=[]
                ),
            )
            joined["others"] = list(dict.fromkeys([*joined["others"], mention.name]))
    return list(found.values())


def unlearn(project: Project, mentions: list[Mention]) -> None:
    """Delete these, and make their companies what the remaining mentions and the owners' corrections give."""
    touched = {mention.company_id for mention in mentions}
    Mention.objects.filter(id__among=[mention.pk for mention in mentions]).delete()
    left = list(Mention.objects.filter(company__among=touched).order_by("id"))
    repeated = {(m.company_id, written(m)) for m in left}
    taught = {m.company_id for m in mentions if (m.company_id, written(m)) not in repeated}
    remaining = [mention for mention in left if mention.company_id in taught]
    CompanyKey.objects.filter(company__among=taught, source=CompanyKey.Source.IMPORT).delete()
    _forget_numbers(taught, remaining)
    in_use = Exists(Document.objects.filter(company=OuterRef("pk")))
    _reset(list(Company.objects.filter(in_use, id__among=taught).defer("keywords")), remaining)
    resolved = CompanyResolver(project).resolve([written(mention) for mention in remaining])
    for mention, pk in zip(remaining, resolved, strict=True):
        if pk and pk != mention.company_id:
            documents = Document.objects.filter(company=mention.company_id, mention=mention)
            move_documents(project, documents, Company.objects.get(pk=pk))
            Mention.objects.filter(pk=mention.pk).update(company=pk)
    refresh_attributes(project, [*touched, *filter(None, resolved)], rematch=False)


def written(mention: Mention) -> Written:
    return Written(mention.name, mention.code, mention.number)


def _forget_numbers(companies: set[int], mentions: list[Mention]) -> None:
    """A merge makes every key an owner's, but a number that only the erased files gave must go all the same."""
    given = {(mention.company_id, names.number_key(mention.number)) for mention in mentions}
    typed = Company.objects.filter(id__among=companies, own_attributes__isnull=False)
    given |= {
        (pk, names.number_key((own or {}).get(NUMBER, "")))
        for pk, own in typed.values_list("id", "own_attributes")
    }
    keys = CompanyKey.objects.filter(company__among=companies).values_list("id", "company", "key")
    gone = [
        pk for pk, company, key in keys if (number := names.number_in(key)) and (company, number) not in given
    ]
    CompanyKey.objects.filter(id__among=gone).delete()


def _reset(companies: list[Company], mentions: list[Mention]) -> None:
    """One with no key left takes those of one mention, so that it keeps its id and its split."""
    before = {company.pk: (company.name, company.code, company.number) for company in companies}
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
    numbers = set(keys.filter(key__startswith="number:").values_list("company", "key"))
    for company in companies:
        possible = (company.number, *(mention.number for mention in by_company[company.pk]))
        company.number = next(
            (each for each in possible if (company.pk, names.number_key(each)) in numbers), ""
        )
        if company.code not in codes[company.pk]:
            company.code = next(iter(codes[company.pk]), "")
    changed = [
        company for company in companies if before[company.pk] != (company.name, company.code, company.number)
    ]
    Company.objects.bulk_update(changed, ["name", "code", "number"])


def _start_again(company: Company, mentions: list[Mention]) -> list[CompanyKey]:
    """Name the company after one of its mentions, and return the keys of that."""
    named = [m for m in mentions if names.name_key(m.name) == names.name_key(company.name)]
    best = min(named or mentions, key=lambda mention: not mention.number, default=None)
    name, code, number = written(best) if best else Written(company.name)
    company.name = company.name if named else name or code or number
    return [
        CompanyKey(project_id=company.project_id, company=company, key=key, source=CompanyKey.Source.IMPORT)
        for key in names.all_keys(name, code, number)
    ]
