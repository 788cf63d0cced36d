"""Find sentences and companies."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.models import (
    Company,
    CompanyKey,
    Document,
    ExtractedSentence,
    Extraction,
    Import,
    Label,
    Project,
    Sentence,
    User,
)
from annotator.selectors import blindness, described, outcomes, rows, scores, text_search, windows
from extractor.base.splits import chunks
from extractor.sentences import FACTOR, LABELS
from extractor.text.company import company_key
from extractor.text.identity import fold

UNLABELLED = "none"
LOOKUPS = {
    "company": "document__company",
    "document": "document",
    "date_from": "document__date__gte",
    "date_to": "document__date__lte",
    "section": "section__has_text",
}
FIRST = 300
LONGEST_STEP = 100_000
EXPORT_PAGE = 5000
EXPORT_COLUMNS = [
    *("company", "code", "date", "section", "text", "label", "label_source", "p_factor", "p_related"),
    *("document", "position", "page"),
]


def sentences(
    project: Project, viewer: User | None = None, window: range = windows.EVERYTHING, **scope: Any
) -> QuerySet[Sentence]:
    """In the order of their documents. The conditions are those of `inputs.Scope`.

    For `label` and `factors` this is a shortlist, which `Results` checks. It is exact for unlabelled sentences.
    """
    visible = list(Import.objects.filter(project=project).corpus())
    found = Sentence.objects.filter(imported_in__in=visible).order_by("id")
    if window != windows.EVERYTHING:
        found = found.filter(id__gte=window.start, id__lt=window.stop)
    found = found.filter(**{lookup: scope[name] for name, lookup in LOOKUPS.items() if name in scope})
    if "q" in scope:
        found = found.containing(scope["q"]).filter(text_search.within(visible, window, scope["q"]))
    if "annotator" in scope:
        labels = blindness.in_view(Label.objects.standing(project), project, viewer)
        found = found.filter(pk__in=labels.filter(user__username=scope["annotator"]).values("sentence"))
    if scope.get("label") == UNLABELLED:
        found = found.filter(~Exists(Label.objects.filter(sentence=OuterRef("pk"), is_current=True)))
    elif "label" in scope:
        found = found.filter(pk__in=outcomes.candidates(project, scope["label"]))
    if "factors" in scope:
        found = found.filter(pk__in=outcomes.candidates(project, FACTOR, _extracted(project, window, scope)))
    if scope.keys() & {"score_from", "score_to"}:
        bounds = scope.get("score_from", 0), scope.get("score_to", 1)
        found = found.filter(id__among=scores.between(extraction_of(project, scope), window, *bounds))
    return found


def _extracted(project: Project, window: range, scope: dict[str, Any]) -> QuerySet[ExtractedSentence]:
    return ExtractedSentence.objects.filter(
        extraction=extraction_of(project, scope), sentence__gte=window.start, sentence__lt=window.stop
    )


def extraction_of(project: Project, scope: dict[str, Any]) -> Extraction | None:
    finished = scores.finished(project)
    return (finished.filter(pk=scope["extraction"]) if "extraction" in scope else finished).first()


class Results(Sequence):
    """A search, ready to be paged: each sentence comes with its answers and what it counts as.

    Counting a common word takes a pass over the corpus. With `up_to`, the length is only known to reach that far.
    """

    def __init__(
        self, project: Project, viewer: User, scope: dict[str, Any], up_to: int | None = None
    ) -> None:
        self.project, self.viewer, self.scope, self.up_to = project, viewer, scope, up_to
        self.extraction = extraction_of(project, scope)
        self._imports = list(Import.objects.filter(project=project).corpus())
        self._needs_check = "factors" in scope or scope.get("label") in LABELS
        self._limit = max(FIRST, up_to or 0)

    def _shortlists(self) -> Iterator[Any]:
        for window in windows.over(self._imports):
            yield sentences(self.project, self.viewer, window, **self.scope).values_list("id", flat=True)

    def _matches(self, shortlist: Any, size: int) -> Iterator[int]:
        """Read in growing steps, so that the first page costs little."""
        last = 0
        while True:
            ids = list(shortlist.filter(id__gt=last)[:size])
            yield from self._checked(ids) if self._needs_check else ids
            if len(ids) < size:
                return
            last, size = ids[-1], min(20 * size, LONGEST_STEP)

    def _all(self, wanted: int = LONGEST_STEP) -> Iterator[int]:
        step = min(wanted * (2 if self._needs_check else 1), LONGEST_STEP)
        return chain.from_iterable(self._matches(shortlist, step) for shortlist in self._shortlists())

    def _checked(self, ids: list[int]) -> Iterator[int]:
        decided = self.scope.get("label")
        for page in chunks(ids, EXPORT_PAGE):
            for pk, found in outcomes.of(self.project, self.viewer, self.extraction, page).items():
                by_people = found.label if found.label_source == "person" else None
                is_as_decided = decided not in LABELS or by_people == decided
                if is_as_decided and (found.label == FACTOR or "factors" not in self.scope):
                    yield pk

    @cached_property
    def _first(self) -> list[int]:
        return list(islice(self._all(self._limit), self._limit))

    @property
    def is_counted(self) -> bool:
        return not (self.scope and self.up_to and len(self._first) == self._limit)

    def __len__(self) -> int:
        if not self.scope:
            return sum(source.sentence_count for source in self._imports)
        if self.up_to or len(self._first) < self._limit:
            return len(self._first)
        if self._needs_check:
            return sum(1 for _ in self._all())
        return sum(shortlist.count() for shortlist in self._shortlists())

    def __getitem__(self, places: Any) -> Any:
        found = self._first if places.stop <= self._limit else self._all(places.stop)
        ids = list(islice(found, places.start, places.stop))
        return described.with_answers(self.project, self.viewer, self.extraction, ids)

    def export(self) -> Iterator[dict[str, Any]]:
        """Sentence rows, read a page at a time."""
        names = rows.DocumentNames()
        for ids in chunks(self._all(), EXPORT_PAGE):
            page = names.apply(rows.by_id(ids))
            for pk, outcome in outcomes.of(self.project, self.viewer, self.extraction, page).items():
                yield page[pk].as_row() | {
                    name: value for name, value in outcome._asdict().items() if value is not None
                }


def documents(project: Project) -> QuerySet[Document]:
    return Document.objects.filter(imported_in__in=list(Import.objects.filter(project=project).corpus()))


def companies(project: Project, query: str = "") -> QuerySet[Company]:
    """By any spelling of the name that has been seen, or by code."""
    found = Company.objects.filter(project=project)
    unseen = Import.objects.filter(project=project).exclude(pk__in=Import.objects.corpus())
    if Document.objects.filter(imported_in__in=list(unseen), company__isnull=False).exists():
        found = found.filter(Exists(documents(project).filter(company=OuterRef("pk"))))
    if query:
        keys = CompanyKey.objects.filter(project=project, key__has_text=company_key(query))
        found = found.filter(Q(pk__in=keys.values("company")) | Q(code=fold(query).upper()))
    return found.defer("keywords").order_by("name", "id")


def count_documents(project: Project, listed: Sequence[Any]) -> None:
    """Give each of a page of companies its number of `documents`."""
    theirs = documents(project).filter(company__among=[company.pk for company in listed])
    counts = dict(theirs.values_list("company").annotate(total=Count("*")))
    for company in listed:
        company.documents = counts.get(company.pk, 0)


def one_company(project: Project, typed: str) -> Company | None:
    """The company that a name, a part of one, or a code picks out."""
    found = list(companies(project, typed)[:50])
    candidates = [company for company in found if typed in (company.name, company.code)] or found
    return candidates[0] if len(candidates) == 1 else None


def labels_by(project: Project, user: User) -> QuerySet[Label]:
    """A person's current labels, newest first."""
    mine = Label.objects.standing(project).filter(user=user)
    return mine.select_related("sentence").order_by("-id")
