"""Decide which company a name or a code means; rename and merge companies."""

import functools
from collections.abc import Sequence

from django.db import transaction

from annotator.errors import Conflict
from annotator.models import Company, CompanyKey, Document, Event, Job, Project, SplitAssignment, User
from annotator.services import events, jobs, queue
from extractor.base.splits import chunks
from extractor.errors import InputError
from extractor.text.company import company_key

REMEMBERED = 100_000
KEYS_AT_ONCE = 5000


class Directory:
    """The companies that an import has met lately."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.forget()

    def forget(self) -> None:
        self._by_key: dict[str, Company] = {}
        self._resolved: dict[tuple[str, str], int | None] = {}

    @staticmethod
    @functools.lru_cache(maxsize=100_000)
    def name_key(name: str) -> str:
        return f"name:{key}" if (key := company_key(name)) else ""

    def resolve(self, mentions: Sequence[tuple[str, str]]) -> list[int | None]:
        """The company of each (name, code), created where it is new."""
        if len(self._resolved) > REMEMBERED:
            self.forget()
        new_keys: dict[str, Company] = {}
        unseen = dict.fromkeys(mention for mention in mentions if mention not in self._resolved)
        self._look_up(
            {key for mention in unseen for key in self._keys(*mention) if key} - self._by_key.keys()
        )
        found = {mention: self._find(*mention, new_keys) for mention in unseen}
        Company.objects.bulk_create({id(c): c for c in new_keys.values() if c.pk is None}.values())
        CompanyKey.objects.bulk_create(
            CompanyKey(project=self.project, key=key, company=company) for key, company in new_keys.items()
        )
        self._resolved |= {mention: company.pk if company else None for mention, company in found.items()}
        return [self._resolved[mention] for mention in mentions]

    def _keys(self, name: str, code: str) -> tuple[str, str]:
        return self.name_key(name), code and f"code:{code}"

    def _look_up(self, keys: set[str]) -> None:
        met = {company.pk: company for company in self._by_key.values()} if keys else {}
        stored = CompanyKey.objects.filter(project=self.project).select_related("company")
        for some in chunks(keys, KEYS_AT_ONCE):
            for found in stored.filter(key__in=some).defer("company__keywords"):
                self._by_key[found.key] = met.setdefault(found.company_id, found.company)

    def _find(self, name: str, code: str, new_keys: dict[str, Company]) -> Company | None:
        """A code wins over a name: it finds a renamed company, and tells namesakes apart."""
        name_key, code_key = self._keys(name, code)
        if not name_key and not code_key:
            return None
        company = self._by_key.get(code_key)
        if company is None:
            company = self._by_key.get(name_key)
            if company is None or (code and company.code):
                company = Company(project=self.project, name=name or code, code=code)
        self._complete(company, name, code)
        for key in filter(None, (name_key, code_key)):
            if key not in self._by_key:
                self._by_key[key] = new_keys[key] = company
        return company

    @staticmethod
    def _complete(company: Company, name: str, code: str) -> None:
        """A company first met by only its name, or only its code, learns the other."""
        known = (company.name, company.code)
        company.code = company.code or code
        if name and company.name == company.code:
            company.name = name
        if company.pk and known != (company.name, company.code):
            company.save(update_fields=["name", "code"])


def _refuse_during_imports(project: Project) -> None:
    if jobs.active().filter(project=project, lane=Job.Lane.FILES).exclude(kind=Job.Kind.INDEX).exists():
        raise Conflict("Companies cannot be changed while an import or an erasure is under way.")


@transaction.atomic
def rename(*, company: Company, name: str) -> None:
    """The old name still leads to the company in later imports."""
    _refuse_during_imports(company.project)
    key, _ = CompanyKey.objects.get_or_create(
        project=company.project, key=Directory.name_key(name), defaults={"company": company}
    )
    if key.company != company and not (company.code and key.company.code):
        raise Conflict("Another company has this name. Merge the two instead.")
    company.name = name
    company.save(update_fields=["name"])
    queue.redraw_cards(company.project)


@transaction.atomic
def merge(*, company: Company, into: Company, user: User) -> None:
    _refuse_during_imports(company.project)
    if company == into or company.project_id != into.project_id:
        raise InputError("Choose another company of the same project.")
    Document.objects.filter(company=company).update(company=into)
    CompanyKey.objects.filter(company=company).update(company=into)
    _merge_splits(company, into)
    into.code, into.keywords = into.code or company.code, None
    into.save(update_fields=["code", "keywords"])
    events.record(
        project=into.project,
        user=user,
        action=Event.Action.MERGE_COMPANIES,
        subject=f"{company.name} → {into.name}",
    )
    if into.project.scope.get("company") == company.pk:
        Project.objects.filter(pk=into.project_id).update(scope=into.project.scope | {"company": into.pk})
    company.delete()
    queue.redraw_cards(into.project)


def _merge_splits(company: Company, into: Company) -> None:
    """The merged company keeps a split that one of the two had; train if either did, so that nothing leaks."""
    groups = [SplitAssignment.group_of(into.pk), SplitAssignment.group_of(company.pk)]
    had = dict(
        SplitAssignment.objects.filter(project=into.project, group__in=groups).values_list("group", "split")
    )
    if splits := [had[group] for group in groups if group in had]:
        split = "train" if "train" in splits else splits[0]
        SplitAssignment.objects.update_or_create(
            project=into.project, group=groups[0], defaults={"split": split}
        )
