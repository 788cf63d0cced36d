"""Search a project's sentences."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypedDict

from django.db.models import QuerySet

from annotator.models import Document, ExtractedSentence, Extraction, Import, Label, Project, Sentence, User
from annotator.services.corpus import id_windows, rows, search_index
from annotator.services.results import blindness, causes, outcomes, scores, sentence_details
from extractor.base.splits import chunks
from extractor.sentences import FACTOR, LABELS

UNLABELLED = "none"
LOOKUPS = {
    "company": "document__company",
    "document": "document",
    "date_from": "document__date__gte",
    "date_to": "document__date__lte",
    "section": "section__has_text",
}
FIRST_BATCH = 300
MAX_BATCH = 100_000
EXPORT_PAGE = 5000


class Scope(TypedDict, total=False):
    """The conditions of a search, as `inputs.Scope` gives and describes them."""

    q: str
    company: int
    document: int
    date_from: str
    date_to: str
    section: str
    label: str
    annotator: str
    factors: bool
    extracted: bool
    score_from: float
    score_to: float
    extraction: int


def sentences(
    project: Project, scope: Scope, viewer: User | None = None, window: range = id_windows.EVERYTHING
) -> QuerySet[Sentence]:
    """In the order of their documents.

    For `label` and `factors` this is a shortlist, which `Results` checks. It is exact for unlabelled sentences.
    """
    visible = list(Import.objects.filter(project=project).corpus())
    found = Sentence.objects.filter(imported_in__in=visible).order_by("id")
    if window != id_windows.EVERYTHING:
        found = found.filter(id__gte=window.start, id__lt=window.stop)
    found = found.filter(**{LOOKUPS[name]: value for name, value in scope.items() if name in LOOKUPS})
    if "q" in scope:
        found = found.containing(scope["q"]).filter(
            search_index.candidate_filter(visible, window, scope["q"])
        )
    if "annotator" in scope:
        labels = blindness.visible_to(Label.objects.counted(project), project, viewer)
        found = found.filter(pk__in=labels.filter(user__username=scope["annotator"]).values("sentence"))
    if scope.get("label") == UNLABELLED:
        found = found.filter(~outcomes.is_answered(project))
    elif scope.get("label") == outcomes.CONFLICT:
        found = found.filter(pk__in=outcomes.labelled_twice(project))
    elif "label" in scope:
        found = found.filter(pk__in=outcomes.candidates(project, scope["label"]))
    if "factors" in scope:
        found = found.filter(pk__in=outcomes.candidates(project, FACTOR, _extracted(project, window, scope)))
    if "extracted" in scope:
        found = found.filter(pk__in=_extracted(project, window, scope).values("sentence"))
    if "score_from" in scope or "score_to" in scope:
        low, high = scope.get("score_from", 0), scope.get("score_to", 1)
        found = found.filter(id__among=scores.ids_between(extraction_of(project, scope), window, low, high))
    return found


def _extracted(project: Project, window: range, scope: Scope) -> QuerySet[ExtractedSentence]:
    return ExtractedSentence.objects.filter(
        extraction=extraction_of(project, scope), sentence__gte=window.start, sentence__lt=window.stop
    )


def extraction_of(project: Project, scope: Scope) -> Extraction | None:
    finished = scores.finished_extractions(project)
    return (finished.filter(pk=scope["extraction"]) if "extraction" in scope else finished).first()


class Results(Sequence):
    """A search, ready to be paged: each sentence comes with its answers and what it counts as.

    Counting a common word takes a pass over the corpus. With `up_to`, the length is only known to reach that far.
    """

    def __init__(self, project: Project, viewer: User, scope: Scope, up_to: int | None = None) -> None:
        self.project = project
        self.viewer = viewer
        self.scope = scope
        self.up_to = up_to
        self.extraction = extraction_of(project, scope)
        self._imports = list(Import.objects.filter(project=project).corpus())
        self._needs_check = "factors" in scope or scope.get("label", UNLABELLED) != UNLABELLED
        self._limit = max(FIRST_BATCH, up_to or 0)

    def _shortlists(self) -> Iterator[Any]:
        for window in id_windows.covering(self._imports):
            yield sentences(self.project, self.scope, self.viewer, window).values_list("id", flat=True)

    def _matches(self, shortlist: Any, size: int) -> Iterator[int]:
        """Read in growing steps, so that the first page costs little."""
        last = 0
        while True:
            ids = list(shortlist.filter(id__gt=last)[:size])
            yield from self._checked(ids) if self._needs_check else ids
            if len(ids) < size:
                return
            last, size = ids[-1], min(20 * size, MAX_BATCH)

    def _ids(self, wanted: int = MAX_BATCH) -> Iterator[int]:
        if self._needs_check:
            wanted *= 2  # The check will reject some.
        step = min(wanted, MAX_BATCH)
        return chain.from_iterable(self._matches(shortlist, step) for shortlist in self._shortlists())

    def _checked(self, ids: list[int]) -> Iterator[int]:
        for page in chunks(ids, EXPORT_PAGE):
            for pk, outcome in outcomes.for_sentences(
                self.project, self.viewer, self.extraction, page
            ).items():
                if self._is_wanted(outcome):
                    yield pk

    def _is_wanted(self, outcome: outcomes.Outcome) -> bool:
        if "factors" in self.scope and outcome.label != FACTOR:
            return False
        label = self.scope.get("label")
        if label == outcomes.CONFLICT:
            return outcome.label_source == outcomes.CONFLICT
        return label not in LABELS or (outcome.label_source == "person" and outcome.label == label)

    @cached_property
    def _first_ids(self) -> list[int]:
        return list(islice(self._ids(self._limit), self._limit))

    @property
    def is_counted(self) -> bool:
        """Whether the length is the whole count."""
        if not self.scope or not self.up_to:
            return True
        return len(self._first_ids) < self._limit

    def __len__(self) -> int:
        if not self.scope:
            return sum(source.sentence_count for source in self._imports)
        if self.up_to or len(self._first_ids) < self._limit:
            return len(self._first_ids)
        if self._needs_check:
            return sum(1 for _ in self._ids())
        return sum(shortlist.count() for shortlist in self._shortlists())

    def __getitem__(self, page: Any) -> Any:
        found = self._first_ids if page.stop <= self._limit else self._ids(page.stop)
        ids = list(islice(found, page.start, page.stop))
        return sentence_details.with_answers(self.project, self.viewer, self.extraction, ids)

    def export(self) -> Iterator[dict[str, Any]]:
        """Sentence rows, read a page at a time."""
        names = rows.DocumentNames()
        for ids in chunks(self._ids(), EXPORT_PAGE):
            page = names.apply(rows.by_id(ids))
            found = outcomes.for_sentences(self.project, self.viewer, self.extraction, page)
            known_causes = causes.for_sentences(self.project, self.viewer, self.extraction, found)
            for pk, outcome in found.items():
                known = {name: value for name, value in outcome._asdict().items() if value is not None}
                yield {**page[pk].as_row(), **known, **causes.for_export(outcome, known_causes.get(pk))}


def documents(project: Project) -> QuerySet[Document]:
    return Document.objects.filter(imported_in__in=list(Import.objects.filter(project=project).corpus()))
