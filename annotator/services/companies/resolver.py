"""Decide which company an imported name, code or customer number means."""

from collections.abc import Sequence
from functools import cached_property

from annotator.models import Company, CompanyKey, Project
from annotator.services.companies import names
from annotator.services.companies.names import Written
from annotator.services.companies.numbers import KnownNumbers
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
        self._by_id: dict[int, Company] = {}  # One object a company.
        self._resolved: dict[Written, int | None] = {}

    @cached_property
    def numbers(self) -> KnownNumbers:
        return KnownNumbers(self.project)

    def resolve(self, mentions: Sequence[Written]) -> list[int | None]:
        """The company of each, created where it is new."""
        if len(self._resolved) > MAX_CACHED:
            self.forget()
        unseen = dict.fromkeys(mention for mention in mentions if mention not in self._resolved)
        self._look_up(list(unseen))
        new_keys: dict[str, Company] = {}
        found = {mention: self._find(mention, new_keys) for mention in unseen}
        # By identity, since a company may have two keys, and an unsaved one cannot be hashed.
        unsaved = {id(company): company for company in new_keys.values() if company.pk is None}
        self._by_id |= {company.pk: company for company in Company.objects.bulk_create(unsaved.values())}
        CompanyKey.objects.bulk_create(
            CompanyKey(project=self.project, key=key, company=company, source=self.source)
            for key, company in new_keys.items()
        )
        self._resolved |= {mention: company.pk if company else None for mention, company in found.items()}
        return [self._resolved[mention] for mention in mentions]

    def _look_up(self, mentions: list[Written]) -> None:
        keys = {key for mention in mentions for key in names.all_keys(*mention)}
        keys |= {names.namesake_key(name, "") for name, _, number in mentions if name and not number}
        stored = CompanyKey.objects.filter(project=self.project).select_related("company")
        for some in chunks(keys - self._by_key.keys(), KEYS_AT_ONCE):
            for found in stored.filter(key__in=some).defer("company__keywords"):
                self._by_key[found.key] = self._by_id.setdefault(found.company_id, found.company)
        numbered = [(name, names.number_key(number)) for name, _, number in mentions if number]
        if listed := {self.numbers.listed.get(key, 0) for _, key in numbered} - {0, *self._by_id}:
            self._by_id |= Company.objects.defer("keywords").in_bulk(listed)
        # All before any is decided, so that the order of the rows does not matter.
        for name, key in numbered:
            holder = self._by_key.get(key)
            self.numbers.add(name, key, holder.pk if holder else None)

    def _find(self, mention: Written, new_keys: dict[str, Company]) -> Company | None:
        """A number wins over a code, and a code over a name: they find a renamed company, and tell namesakes apart."""
        name, code, number = mention
        name_key, code_key, number_key = names.keys(*mention)
        if not (name_key or code_key or number_key):
            return None
        named, keys = self._by_key.get(name_key), names.all_keys(*mention)
        company = self._by_number(name, number) if number_key else None
        if company is None and named and code in named.former_codes:
            company, code, keys = named, "", names.all_keys(name, "", number)
        company = company or self._by_key.get(code_key)
        if company is None and self.numbers.is_shared(name):
            # Text that does not say which of them it is about is kept apart, for an owner to place.
            keys = [key for key in keys if key != name_key]
            if not (number_key or code_key):
                keys = [names.namesake_key(name, "")]
                company = self._by_key.get(keys[0])
                if company is None and named and not self.numbers.has_number(named):
                    company = named
        elif company is None:
            named = named or self._by_key.get(names.namesake_key(name, ""))
            company = named if named and self._fits(named, code, number_key) else None
        company = company or Company(project=self.project, name=name or code or number)
        self._complete(company, name, code, number)
        for key in keys:
            if key not in self._by_key:
                self._by_key[key] = new_keys[key] = company
        return company

    def _by_number(self, name: str, number: str) -> Company | None:
        """Name and number together come first, since an owner may have split that name off."""
        key = names.number_key(number)
        known = self._by_key.get(names.namesake_key(name, number)) or self._by_key.get(key)
        return known or self._by_id.get(self.numbers.listed.get(key, 0))

    def _fits(self, company: Company, code: str, number: str) -> bool:
        """Whether a company of the same name can be the one with this code and number, which lead to no other."""
        return not (code and company.code) and not (number and self.numbers.has_number(company))

    def _complete(self, company: Company, name: str, code: str, number: str) -> None:
        """A company first met by only its name, its code or its number learns the others."""
        known = (company.name, company.code, company.number)
        if self._by_key.get(f"code:{code}", company) is company:
            company.code = company.code or code
        if self._by_key.get(names.number_key(number), company) is company:
            company.number = company.number or number
        if name and company.name in (company.code, company.number):
            company.name = name
        if company.pk and known != (company.name, company.code, company.number):
            company.save(update_fields=["name", "code", "number"])
