"""Work out companies' attributes from everything that gives them, so that each value can go with its source.

From the weakest to the strongest: JPX's and EDINET's lists, the latest document, the latest client list, an owner.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotator.db import bulk
from annotator.db.locks import lock_project
from annotator.models import Company, CompanyAttribute, Import, ListEntry, Mention, Project
from annotator.services.companies import names
from annotator.services.companies.lists import match_lists
from annotator.services.companies.moves import refuse_during_imports
from annotator.services.corpus.attributes import names_in, title_of, values_by_name
from annotator.services.corpus.versions import documents_changed
from extractor.errors import InputError
from extractor.readers.attribute_columns import MAX_ATTRIBUTES, attribute_name
from extractor.text.attributes import INDUSTRY, NUMBER
from extractor.text.identity import fold


class Given(NamedTuple):
    value: str
    source: int | None  # An import.


class Editable(NamedTuple):
    name: str
    title: str
    value: str
    is_typed: bool
    in_files: str
    source: Import | None  # Of `in_files`.


class _Source(IntEnum):
    """From the weakest to the strongest."""

    PUBLISHED_LIST = 0
    DOCUMENT = 1
    CLIENT_LIST = 2
    OWN_NUMBER = 3


class _Claim(NamedTuple):
    """One source's value. Of several, the last by `rank` counts."""

    rank: tuple[_Source, str, tuple[int, ...]]  # Then by the document's date, then by the order of import.
    company: int
    name: str
    given: Given


def from_files(project: Project, companies: Collection[int]) -> defaultdict[int, dict[str, Given]]:
    sources = list(project.import_set.standing().filter(status=Import.Status.READY))
    entries = ListEntry.objects.filter(company__among=companies, imported_in__in=sources)
    mentions = Mention.objects.filter(company__among=companies, imported_in__in=sources)
    found = defaultdict[int, dict[str, Given]](dict)
    for claim in sorted([*_from_lists(entries), *_from_documents(mentions), *_own_numbers(mentions)]):
        found[claim.company][claim.name] = claim.given
    return found


def _from_lists(entries: QuerySet[ListEntry]) -> Iterator[_Claim]:
    """Where one list has a row for each half of a merged company, that of its own number counts."""
    rows = entries.values_list("id", "company", "imported_in", "is_published", "number", "attributes")
    numbers = dict(entries.values_list("company", "company__number"))
    for pk, company, source, is_published, number, values in rows:
        is_own = names.number_key(number) == names.number_key(numbers[company])
        rank = (_Source.PUBLISHED_LIST if is_published else _Source.CLIENT_LIST, "", (source, is_own, pk))
        for name, value in (values | {NUMBER: number}).items():
            if value:
                yield _Claim(rank, company, name, Given(value, source))


def _from_documents(mentions: QuerySet[Mention]) -> Iterator[_Claim]:
    rows = mentions.filter(attributes__isnull=False).values_list("id", "company", "imported_in", "attributes")
    for pk, company, source, dated in rows:
        for name, (date, value) in (dated or {}).items():
            yield _Claim((_Source.DOCUMENT, date, (pk,)), company, name, Given(value, source))


def _own_numbers(mentions: QuerySet[Mention]) -> Iterator[_Claim]:
    """A merged company has had several numbers. It goes by its own, as that was first written."""
    rows = mentions.exclude(number="").values_list(
        "id", "company", "imported_in", "number", "company__number"
    )
    for pk, company, source, number, own in rows:
        if names.number_key(number) == names.number_key(own):
            yield _Claim((_Source.OWN_NUMBER, "", (-pk,)), company, NUMBER, Given(number, source))


def refresh_attributes(project: Project, companies: Iterable[int] = (), *, rematch: bool = True) -> None:
    """Inside the transaction that has changed these companies, or what is said of them.

    Matching reads every list, so work that goes in batches asks for it only at the end.
    """
    lock_project(project)
    ids = {*companies, *(match_lists(project) if rematch else ())}
    given = from_files(project, ids)
    wanted: dict[tuple[int, str], Given] = {}
    for pk, typed in Company.objects.filter(id__among=ids, erasure=None).values_list("id", "own_attributes"):
        values = given[pk] | {name: Given(value, None) for name, value in (typed or {}).items()}
        wanted |= {(pk, name): each for name, each in values.items() if each.value}
    stored = CompanyAttribute.objects.filter(company__among=ids).values_list(
        "id", "company", "name", "value", "source"
    )
    outdated = []
    for pk, company, name, value, source in stored:
        if wanted.get((company, name)) == (value, source):
            del wanted[company, name]
        else:
            outdated.append(pk)
    if outdated or wanted:
        CompanyAttribute.objects.filter(id__among=outdated).delete()
        rows = ((project.pk, *key, value, fold(value), source) for key, (value, source) in wanted.items())
        bulk.insert(CompanyAttribute, ("project", "company", "name", "value", "folded", "source"), rows)
        documents_changed(project)


def editable_attributes(company: Company) -> list[Editable]:
    """The industry, every other attribute that the project has, and those that an owner has hidden."""
    in_files, typed = from_files(company.project, [company.pk])[company.pk], company.own_attributes or {}
    sources = Import.objects.in_bulk([given.source for given in in_files.values()])
    found = []
    for name in dict.fromkeys([INDUSTRY, *values_by_name(company.project), *in_files, *typed]):
        value, source = in_files.get(name, Given("", None))
        if name != NUMBER:
            shown = typed.get(name, value)
            found.append(Editable(name, title_of(name), shown, name in typed, value, sources.get(source)))
    return found


def companies_described_by(source: Import) -> set[int]:
    listed = source.listentry_set.exclude(company=None).values_list("company", flat=True)
    return {*listed, *source.mention_set.values_list("company", flat=True)}


@transaction.atomic
def edit_attributes(*, company: Company, values: Mapping[str, str | None]) -> None:
    """An owner's value stands whatever files say later, and a blank one hides theirs. None goes back to theirs."""
    refuse_during_imports(company.project)
    lock_project(company.project)
    company.refresh_from_db(fields=["own_attributes"])
    typed = dict(company.own_attributes or {})
    in_files = from_files(company.project, [company.pk])[company.pk]
    existing = {*typed, *in_files, *names_in(company.project)}
    for written, value in values.items():
        # A second column of industries goes by its own header, which would otherwise mean the industry.
        name = written if written in existing else attribute_name(written)
        if not name or name == NUMBER:
            raise InputError("An attribute needs a name. The customer number has a field of its own.")
        if value is None or value == (in_files[name].value if name in in_files else ""):
            typed.pop(name, None)
        else:
            typed[name] = value
    if len(typed) > MAX_ATTRIBUTES:
        raise InputError("Up to %(limit)s attributes can be typed in for a company.", limit=MAX_ATTRIBUTES)
    company.own_attributes = typed or None
    company.save(update_fields=["own_attributes"])
    refresh_attributes(company.project, [company.pk])
