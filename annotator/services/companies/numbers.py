"""What customer numbers say of a project's names: which are shared by several clients."""

from collections import defaultdict

from django.db.models import QuerySet

from annotator.models import Company, ListEntry, Project
from annotator.services.companies import names


def standing_entries(project: Project) -> QuerySet[ListEntry]:
    """The rows of the project's lists of companies."""
    return ListEntry.objects.filter(imported_in__in=list(project.import_set.standing()))


def _are_several(numbers: dict[str, int | None]) -> bool:
    """Two numbers of one company, as after a merge, count once."""
    return len(numbers) > 1 and len({company or number for number, company in numbers.items()}) > 1


class KnownNumbers:
    """Those of the companies, and of the lists. Numbers are given and kept as their `names.number_key`."""

    def __init__(self, project: Project) -> None:
        self.listed: dict[str, int] = {}  # The company that each number of a list was matched to.
        self._by_name = defaultdict[str, dict[str, int | None]](dict)  # Its numbers, each with its company.
        entries = standing_entries(project).exclude(number="")
        for name, number, company in entries.values_list("name", "number", "company"):
            self.add(name, names.number_key(number), company)
            if company:
                self.listed[names.number_key(number)] = company
        self.listed_companies = set(self.listed.values())
        numbered = Company.objects.filter(project=project).exclude(number="")
        for name, number, company in numbered.values_list("name", "number", "id"):
            self.add(name, names.number_key(number), company)

    def add(self, name: str, number: str, company: int | None) -> None:
        if name and number:
            numbers = self._by_name[names.name_key(name)]
            numbers[number] = company or numbers.get(number)

    def is_shared(self, name: str) -> bool:
        return _are_several(self._by_name.get(names.name_key(name), {}))

    def sharing(self, name: str) -> list[str]:
        """The numbers of the clients that share a name, if several do."""
        return list(self._by_name[names.name_key(name)]) if self.is_shared(name) else []

    def has_shared_names(self) -> bool:
        return any(map(_are_several, self._by_name.values()))

    def has_number(self, company: Company) -> bool:
        return bool(company.number) or company.pk in self.listed_companies
