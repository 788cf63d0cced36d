"""Match the rows of lists of companies to the project's companies. Every change to either matches them again."""

from collections import Counter, defaultdict
from typing import NamedTuple, TypedDict

from django.db.models import Count

from annotator.db import bulk
from annotator.models import Company, CompanyKey, Import, ListEntry, Project
from annotator.services.companies import names
from annotator.services.companies.numbers import standing_entries

Match = ListEntry.Match
MAX_REPORTED = 200


class AmbiguousRow(TypedDict):
    name: str
    code: str
    number: str


class ListReport(TypedDict):
    """How an import's rows stand now. A new row is matched once a document brings its company."""

    matched: int
    by_number: int
    by_code: int
    by_name: int
    new: int
    ambiguous: int
    ambiguous_rows: list[AmbiguousRow]


class _Row(NamedTuple):
    id: int
    source: int
    name: str  # This and the next two are keys.
    code: str
    number: str
    company: int | None
    match: str


def _bare(name_key: str) -> str:
    """JPX leaves 株式会社 out, as some filings do."""
    return name_key.replace("株式会社", "")


def _may_be_one(name_key: str, other: str) -> bool:
    return name_key == other or _bare(name_key) == other or name_key == _bare(other)


class _Matcher:
    def __init__(self, project: Project, rows: list[_Row]) -> None:
        self._by_key = dict(CompanyKey.objects.filter(project=project).values_list("key", "company"))
        companies = list(Company.objects.filter(project=project).values_list("id", "name", "code", "number"))
        self._identifiers = {pk: names.keys("", code, number)[1:] for pk, _, code, number in companies}
        # By bare name: each spelling, with its company.
        self._named = defaultdict[str, set[tuple[str, int]]](set)
        spellings = [
            (key.partition(" ")[0], pk) for key, pk in self._by_key.items() if key.startswith("name:")
        ]
        for key, pk in [*spellings, *((names.name_key(name), pk) for pk, name, _, _ in companies)]:
            self._named[_bare(key)].add((key, pk))
        self._rows = defaultdict[str, list[_Row]](list)
        for row in rows:
            self._rows[_bare(row.name)].append(row)

    def match(self, row: _Row) -> tuple[int | None, str]:
        if company := self._by_key.get(row.number):
            return company, Match.NUMBER
        if company := self._by_key.get(row.code):
            return company, Match.CODE
        alike = self._named.get(_bare(row.name), ()) if row.name else ()
        namesakes = {pk for key, pk in alike if key == row.name}
        namesakes = namesakes or {pk for key, pk in alike if _may_be_one(key, row.name)}
        possible = [pk for pk in namesakes if not self._contradicts(row, pk)]
        if not possible:
            return None, Match.NEW
        if row.company in possible:  # A namesake that comes later takes nothing from it.
            return row.company, Match.NAME
        if len(namesakes) > 1 or self._has_rival(row, possible[0]):
            return None, Match.AMBIGUOUS
        return possible[0], Match.NAME

    def _contradicts(self, row: _Row, company: int) -> bool:
        """For a row whose own code and number lead nowhere."""
        code, number = self._identifiers[company]
        return bool((row.code and code) or (row.number and number))

    def _has_rival(self, row: _Row, company: int) -> bool:
        """Whether another row of its list, or a row of any list with another number, could be that company too."""
        known = {key for key, pk in self._named[_bare(row.name)] if pk == company}
        for other in self._rows[_bare(row.name)]:
            has_other_number = row.number and other.number and row.number != other.number
            if other is row or not (other.source == row.source or has_other_number):
                continue
            is_repeat = (row.code or row.number) and (row.code, row.number) == (other.code, other.number)
            is_worse_spelt = other.name != row.name and (
                row.name in known or not _may_be_one(other.name, min(known))
            )
            if not (is_repeat or is_worse_spelt):
                return True
        return False


def match_lists(project: Project) -> set[int]:
    """Returns the companies that have gained or lost a row."""
    stored = standing_entries(project).values_list(
        "id", "imported_in", "name", "code", "number", "company", "match"
    )
    rows = [
        _Row(pk, source, *names.keys(name, code, number), company, match)
        for pk, source, name, code, number, company, match in stored
    ]
    if not rows:
        return set()
    matcher = _Matcher(project, rows)
    changes = [(row, found) for row in rows if (found := matcher.match(row)) != (row.company, row.match)]
    updated = [(company, str(match), row.id) for row, (company, match) in changes]
    bulk.update(ListEntry, ("company", "match"), updated)
    return {pk for row, (company, _) in changes for pk in (row.company, company) if pk}


def list_report(source: Import) -> ListReport | None:
    counts = Counter(dict(source.listentry_set.values_list("match").annotate(Count("id"))))
    if not counts or source.shown_status != Import.Status.READY:
        return None
    ambiguous = source.listentry_set.filter(match=Match.AMBIGUOUS).order_by("id")[:MAX_REPORTED]
    return ListReport(
        matched=counts[Match.NUMBER] + counts[Match.CODE] + counts[Match.NAME],
        by_number=counts[Match.NUMBER],
        by_code=counts[Match.CODE],
        by_name=counts[Match.NAME],
        new=counts[Match.NEW],
        ambiguous=counts[Match.AMBIGUOUS],
        ambiguous_rows=[AmbiguousRow(name=row.name, code=row.code, number=row.number) for row in ambiguous],
    )
