"""An owner's corrections to companies: renaming, setting a code or a customer number, merging and splitting."""

from collections import Counter
from typing import TypedDict

from django.db import transaction
from django.db.models import Count

from annotator.errors import Conflict
from annotator.models import Company, CompanyKey, Event, Mention, Project, User
from annotator.services import events
from annotator.services.companies import names
from annotator.services.companies.attributes import refresh_attributes
from annotator.services.companies.mentions import written
from annotator.services.companies.moves import move_documents, refuse_during_imports
from annotator.services.corpus.versions import documents_changed
from annotator.services.labelling import queue
from extractor.errors import InputError
from extractor.text.attributes import NUMBER
from extractor.text.company import securities_code

Source = CompanyKey.Source


class Spelling(TypedDict):
    """Another name, code or customer number that leads to a company."""

    key: str
    text: str
    documents: int


@transaction.atomic
def edit_company(
    *, company: Company, name: str | None = None, code: str | None = None, number: str | None = None
) -> None:
    """None leaves a field as it is."""
    refuse_during_imports(company.project)
    if code is not None:
        _set_code(company, code)
    if number is not None and names.number_key(number) != names.number_key(company.number):
        _set_number(company, number)
    if name is not None and name != company.name:
        _rename(company, name)
    company.save(update_fields=["name", "code", "former_codes", "number", "own_attributes"])
    refresh_attributes(company.project, [company.pk])
    documents_changed(company.project)
    queue.invalidate_cards(company.project)


def _rename(company: Company, name: str) -> None:
    """The old name still leads to the company in later imports."""
    key, _ = CompanyKey.objects.get_or_create(
        project=company.project, key=names.name_key(name), defaults={"company": company}
    )
    are_told_apart = (company.code and key.company.code) or (company.number and key.company.number)
    if key.company != company and not are_told_apart:
        raise Conflict("Another company has this name. Merge the two instead.")
    both = [key.key, names.name_key(company.name)]
    company.companykey_set.filter(key__in=both, source=Source.IMPORT).update(source=Source.OWNER)
    company.name = name
    _learn_namesake_key(company)


def _set_code(company: Company, typed: str) -> None:
    """The old code was wrong, so it leads here no longer."""
    code = require_code(typed)
    if code == company.code:
        return
    company.companykey_set.filter(key=f"code:{company.code}").delete()
    if code:
        key, _ = CompanyKey.objects.get_or_create(
            project=company.project, key=f"code:{code}", defaults={"company": company}
        )
        if key.company != company:
            raise Conflict("%(name)s has this code. Merge the two instead.", name=key.company.name)
        company.companykey_set.filter(pk=key.pk).update(source=Source.OWNER)
    company.mention_set.filter(code=company.code).exclude(name="").update(code=code)
    company.former_codes = sorted({*company.former_codes, company.code} - {code, ""})
    company.companykey_set.filter(key=names.name_key(company.name)).update(source=Source.OWNER)
    company.code = code


def _set_number(company: Company, number: str) -> None:
    """The old number was wrong, so it leads here no longer."""
    old, new = names.number_key(company.number), names.number_key(number)
    keys = company.companykey_set.values_list("id", "key")
    with_old = [pk for pk, key in keys if old and names.number_in(key) == old]
    company.companykey_set.filter(pk__in=with_old).delete()
    if new:
        key, _ = CompanyKey.objects.get_or_create(
            project=company.project, key=new, defaults={"company": company}
        )
        if key.company != company:
            raise Conflict("%(name)s has this customer number. Merge the two instead.", name=key.company.name)
        company.companykey_set.filter(pk=key.pk).update(source=Source.OWNER)
        company.companykey_set.filter(key=names.namesake_key(company.name, "")).delete()
    wrong = [
        each.pk for each in company.mention_set.exclude(number="") if names.number_key(each.number) == old
    ]
    company.number = number if new else ""
    Mention.objects.filter(id__among=wrong).update(number=company.number)
    company.companykey_set.filter(key=names.name_key(company.name)).update(source=Source.OWNER)
    typed = _typed_but_number(company)
    if new:
        typed[NUMBER] = number
    company.own_attributes = typed or None
    _learn_namesake_key(company)


def _typed_but_number(company: Company) -> dict[str, str]:
    return {name: value for name, value in (company.own_attributes or {}).items() if name != NUMBER}


def _learn_namesake_key(company: Company) -> None:
    """Its name may lead to another company, and yet a search for the name must find it."""
    if company.number:
        key = names.namesake_key(company.name, company.number)
        CompanyKey.objects.get_or_create(project=company.project, key=key, defaults={"company": company})


def require_code(typed: str) -> str:
    if typed and not securities_code(typed):
        raise InputError("A securities code has four characters, such as 7203 or 130A.")
    return securities_code(typed)


@transaction.atomic
def merge_companies(*, company: Company, into: Company, user: User) -> None:
    project = company.project
    refuse_during_imports(project)
    if company == into or company.project_id != into.project_id:
        raise InputError("Choose another company of the same project.")
    move_documents(project, company.document_set.all(), into)
    company.mention_set.update(company=into)
    company.listentry_set.update(company=into)
    CompanyKey.objects.filter(company__in=[company, into]).update(company=into, source=Source.OWNER)
    into.code = into.code or company.code
    into.former_codes = sorted({*into.former_codes, *company.former_codes} - {into.code})
    typed = _typed_but_number(company) if into.number else company.own_attributes or {}
    into.own_attributes = (typed | (into.own_attributes or {})) or None
    into.number = into.number or company.number
    into.save(update_fields=["code", "former_codes", "number", "own_attributes"])
    events.record(
        project=project,
        user=user,
        action=Event.Action.MERGE_COMPANIES,
        subject=f"{company.name} → {into.name}",
    )
    if project.scope.get("company") == company.pk:
        Project.objects.filter(pk=project.pk).update(scope=project.scope | {"company": into.pk})
    company.delete()
    refresh_attributes(project, [into.pk])


def other_spellings(company: Company) -> list[Spelling]:
    """What could be split off. Documents from the first release do not record their spelling, and count for none."""
    sizes = dict(company.document_set.values_list("mention").annotate(total=Count("*")))
    texts, documents = {}, Counter[str]()
    for mention in company.mention_set.all():
        for key, text in zip(names.keys(*written(mention)), written(mention), strict=True):
            texts[key] = text
            documents[key] += sizes.get(mention.pk, 0)
    others = company.companykey_set.exclude(
        key__in=names.keys(company.name, company.code, company.number)
    ).order_by("id")
    return [
        Spelling(key=key, text=texts.get(key, key.partition(":")[2]), documents=documents[key])
        for key in others.values_list("key", flat=True)
        if not names.is_namesake_key(key)
    ]


@transaction.atomic
def split_company(*, company: Company, key: str, user: User) -> Company:
    """Make a company of one of `other_spellings`, with its documents and whatever only they were called."""
    project = company.project
    refuse_during_imports(project)
    spelling = next((each for each in other_spellings(company) if each["key"] == key), None)
    if spelling is None:
        raise Conflict("This name or code no longer leads to this company.")
    mentions = list(company.mention_set.order_by("id"))
    moving = [mention for mention in mentions if key in _keys_of([mention])]
    staying = _keys_of([mention for mention in mentions if mention not in moving])
    keys = ({key} | _keys_of(moving)) - staying - {names.name_key(company.name)}
    leaving = company.companykey_set.filter(key__in=keys)
    leaving_keys = set(leaving.values_list("key", flat=True))
    codes = sorted(each.removeprefix("code:") for each in leaving_keys if each.startswith("code:"))
    numbers = [mention.number for mention in moving if names.number_key(mention.number) in leaving_keys]
    name = next((mention.name for mention in moving if mention.name), spelling["text"])
    former_codes = sorted({company.code, *(mention.code for mention in moving)} - {*codes, ""})
    new = Company.objects.create(
        project=project,
        name=name,
        code=codes[0] if codes else "",
        number=numbers[0] if numbers else "",
        former_codes=former_codes,
    )
    leaving.update(company=new, source=Source.OWNER)
    Mention.objects.filter(pk__in=[mention.pk for mention in moving]).update(company=new)
    moved = move_documents(project, company.document_set.filter(mention__in=moving), new)
    if company.code in codes:
        company.code = ""
    if names.number_key(company.number) in leaving_keys:
        company.number = ""
        company.own_attributes = _typed_but_number(company) or None
    company.save(update_fields=["code", "number", "own_attributes"])
    refresh_attributes(project, [company.pk, new.pk])
    subject = f"{company.name} → {new.name}"
    events.record(
        project=project, user=user, action=Event.Action.SPLIT_COMPANY, subject=subject, documents=moved
    )
    return new


def _keys_of(mentions: list[Mention]) -> set[str]:
    return {key for mention in mentions for key in names.all_keys(*written(mention))}
