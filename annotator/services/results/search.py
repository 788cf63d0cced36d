"""Search a project's sentences."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

from django.db.models import QuerySet

from annotator.models import Document, Import, Project, Sentence, User
from annotator.services.corpus import id_windows
from annotator.services.results import ordering, sentence_details
from annotator.services.results.conditions import UNLABELLED, Conditions, Scope, extraction_of
from annotator.services.results.outcomes import Outcome
from extractor.base.splits import chunks

__all__ = ["UNLABELLED", "Results", "Scope", "documents", "extraction_of", "sentences"]

FIRST_BATCH = 300
MAX_BATCH = 100_000
CHECKED_AT_ONCE = 5000
FEW = 4000  # So many matches are sorted. More are met soon enough by reading the documents in order.


def sentences(
    project: Project, scope: Scope, viewer: User | None = None, window: range = id_windows.EVERYTHING
) -> QuerySet[Sentence]:
    """As `Conditions.in_window`."""
    return Conditions(project, viewer, scope).in_window(window)


def documents(project: Project) -> QuerySet[Document]:
    return Document.objects.filter(imported_in__in=list(Import.objects.filter(project=project).corpus()))


class Results(Sequence):
    """A search, ready to be paged: each sentence comes with its answers and what it counts as.

    Counting a common word takes a pass over the corpus. With `up_to`, the length is only known to reach that far.
    """

    def __init__(
        self, project: Project, viewer: User, scope: Scope, up_to: int | None = None, *, sort: str = ""
    ) -> None:
        self.project = project
        self.viewer = viewer
        self.scope = scope
        self.up_to = up_to
        self.sort = sort
        self.conditions = Conditions(project, viewer, scope)
        self.extraction = self.conditions.extraction
        self._limit = max(FIRST_BATCH, up_to or 0)

    def ids(self, wanted: int = MAX_BATCH) -> Iterator[int]:
        """All of them, in the order of the sort, or else of id. `wanted` is how many are likely to be read."""
        if not self.sort:
            return self._by_id(wanted)
        return self.in_documents(self.conditions.documents()) if self._few is None else iter(self._few)

    def in_documents(self, documents: QuerySet[Document]) -> Iterator[int]:
        return chain.from_iterable(map(self.conditions.among, ordering.walk(documents, self.sort)))

    @cached_property
    def _few(self) -> list[int] | None:
        if self.conditions.are_all_on_documents:
            return None
        if self.conditions.check_rejects_few:
            listed = list(islice(chain.from_iterable(ids[:FEW] for ids in self._shortlists()), FEW))
            return (
                ordering.in_order(self.conditions.checked(listed), self.sort) if len(listed) < FEW else None
            )
        found = list(islice(self._by_id(FEW), FEW))
        return ordering.in_order(found, self.sort) if len(found) < FEW else None

    def _shortlists(self) -> Iterator[Any]:
        for window in id_windows.covering(self.conditions.imports):
            yield self.conditions.in_window(window).values_list("id", flat=True)

    def outcome_pages(self) -> Iterator[dict[int, Outcome]]:
        """All of them, in order, each with what it counts as."""
        pages = chunks(self.ids(), CHECKED_AT_ONCE) if self.sort else self._unchecked(MAX_BATCH)
        return map(self.conditions.outcomes_of_matches, pages)

    def _by_id(self, wanted: int) -> Iterator[int]:
        if self.conditions.needs_check:
            wanted *= 2  # The check will reject some.
        return chain.from_iterable(map(self.conditions.checked, self._unchecked(min(wanted, MAX_BATCH))))

    def _unchecked(self, first_size: int) -> Iterator[list[int]]:
        """Read in growing steps, so that the first page costs little."""
        for shortlist in self._shortlists():
            size, ids = first_size, list(shortlist[:first_size])
            yield from chunks(ids, CHECKED_AT_ONCE)
            while len(ids) == size:
                size = min(20 * size, MAX_BATCH)
                ids = list(shortlist.filter(id__gt=ids[-1])[:size])
                yield from chunks(ids, CHECKED_AT_ONCE)

    @cached_property
    def _first_ids(self) -> list[int]:
        return list(islice(self.ids(self._limit), self._limit))

    @property
    def is_counted(self) -> bool:
        """Whether the length is the whole count."""
        if not self.scope or not self.up_to:
            return True
        return len(self._first_ids) < self._limit

    def __len__(self) -> int:
        if not self.scope:
            return sum(source.sentence_count for source in self.conditions.imports)
        if self.up_to or len(self._first_ids) < self._limit:
            return len(self._first_ids)
        if self.conditions.needs_check:
            return sum(1 for _ in self._by_id(MAX_BATCH))
        return sum(shortlist.count() for shortlist in self._shortlists())

    def __getitem__(self, page: Any) -> Any:
        found = self._first_ids if page.stop <= self._limit else self.ids(page.stop)
        return self.details(list(islice(found, page.start, page.stop)))

    def details(self, ids: list[int]) -> list[sentence_details.SentenceDetails]:
        """In the order given."""
        found = sentence_details.with_answers(self.project, self.viewer, self.extraction, ids)
        place = {pk: index for index, pk in enumerate(ids)}
        return sorted(found, key=lambda row: place[row["id"]])
