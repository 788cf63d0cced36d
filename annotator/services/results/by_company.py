"""A search's results as a list of companies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, TypedDict

from django.db.models import Q

from annotator.models import Sentence
from annotator.services.results.search import MAX_BATCH, Results
from annotator.services.results.sentence_details import SentenceDetails
from extractor.base.splits import chunks

SHOWN = 3
FIRST_BATCH = 500


class Group(TypedDict):
    company_id: int | None  # None gathers the documents that have no company.
    company: str
    code: str
    count: int
    sentences: list[SentenceDetails]  # The first few.


class Groups(Sequence):
    """In the order of each company's first sentence, so that a page needs no pass over the corpus.

    `up_to` is as for `Results`.
    """

    def __init__(self, results: Results, up_to: int | None = None) -> None:
        self.results = results
        self.up_to = up_to

    @cached_property
    def _companies(self) -> list[int | None]:
        return list(islice(self._met(), self.up_to))

    def _met(self) -> Iterator[int | None]:
        ids, size, seen = self.results.ids(FIRST_BATCH), FIRST_BATCH, set()
        while batch := list(islice(ids, size)):
            for _, company in _with_companies(batch):
                if company not in seen:
                    seen.add(company)
                    yield company
            size = min(3 * size, MAX_BATCH)

    @property
    def is_counted(self) -> bool:
        return len(self) != self.up_to

    def __len__(self) -> int:
        return len(self._companies)

    def __getitem__(self, page: Any) -> Any:
        companies = self._companies[page]
        counts = defaultdict[int | None, int](int)
        shown = []
        for batch in chunks(self._matches_of(companies), MAX_BATCH):
            for pk, company in _with_companies(batch):
                counts[company] += 1
                if counts[company] <= SHOWN:
                    shown.append(pk)
        groups: dict[int | None, Group] = {}
        for row in self.results.details(shown):
            company = row["company_id"]
            empty = Group(
                company_id=company,
                company=row["company"],
                code=row["code"],
                count=counts[company],
                sentences=[],
            )
            groups.setdefault(company, empty)["sentences"].append(row)
        return [groups[pk] for pk in companies if pk in groups]

    def _matches_of(self, companies: list[int | None]) -> Iterator[int]:
        theirs = Q(company__among=[pk for pk in companies if pk])
        if None in companies:
            theirs |= Q(company=None)
        return self.results.in_documents(self.results.conditions.documents().filter(theirs))


def _with_companies(ids: list[int]) -> list[tuple[int, int | None]]:
    found = dict(Sentence.objects.filter(id__among=ids).values_list("id", "document__company"))
    return [(pk, found[pk]) for pk in ids if pk in found]
