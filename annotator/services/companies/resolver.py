"""Decide which company an imported name or code means."""

from collections.abc import Sequence

from annotator.models import Company, CompanyKey, Project
from annotator.services.companies import names
from extractor.base.splits import chunks

MAX_CACHED = 100_000
KEYS_AT_ONCE = 5000


class CompanyResolver:
    """It caches the companies that an import has met lately."""

    def __init__(self, project: Project, source: CompanyKey.Source = CompanyKey.Source.IMPORT) -> None:
        self.project = project
        self.source = source  # Of the keys that it learns.
        self.forget()

    def forget(self) -> None:
        self._by_key: dict[str, Company] = {}
        self._resolved: dict[tuple[str, str], int | None] = {}

    def resolve(self, mentions: Sequence[tuple[str, str]]) -> list[int | None]:
        """The company of each (name, code), created where it is new."""
        if len(self._resolved) > MAX_CACHED:
            self.forget()
        unseen = dict.fromkeys(mention for mention in mentions if mention not in self._resolved)
        keys = {key for name, code in unseen for key in names.keys(name, code) if key}
        self._look_up(keys - self._by_key.keys())
        new_keys: dict[str, Company] = {}
        found = {(name, code): self._find(name, code, new_keys) for name, code in unseen}
        # By identity, since a company may have two keys, and an unsaved one cannot be hashed.
        unsaved = {id(company): company for company in new_keys.values() if company.pk is None}
        Company.objects.bulk_create(unsaved.values())
        CompanyKey.objects.bulk_create(
            CompanyKey(project=self.project, key=key, company=company, source=self.source)
            for key, company in new_keys.items()
        )
        self._resolved |= {mention: company.pk if company else None for mention, company in found.items()}
        return [self._resolved[mention] for mention in mentions]

    def _look_up(self, keys: set[str]) -> None:
        if not keys:
            return
        cached = {company.pk: company for company in self._by_key.values()}  # One object a company.
        stored = CompanyKey.objects.filter(project=self.project).select_related("company")
        for some in chunks(keys, KEYS_AT_ONCE):
            for found in stored.filter(key__in=some).defer("company__keywords"):
                self._by_key[found.key] = cached.setdefault(found.company_id, found.company)

    def _find(self, name: str, code: str, new_keys: dict[str, Company]) -> Company | None:
        """A code wins over a name: it finds a renamed company, and tells namesakes apart."""
        name_key, code_key = names.keys(name, code)
        if not name_key and not code_key:
            return None
        named = self._by_key.get(name_key)
        if named and code in named.former_codes:
            return named
        company = self._by_key.get(code_key)
        if company is None:
            company = named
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
