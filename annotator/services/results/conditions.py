"""The conditions of a search, as queries of sentences."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypedDict

import numpy as np
from django.db.models import Q, QuerySet

from annotator.models import Document, ExtractedSentence, Extraction, Import, Label, Project, Sentence, User
from annotator.services.corpus import attributes, id_windows, search_index
from annotator.services.results import blindness, cause_table, outcomes, scores
from extractor.sentences import FACTOR, LABELS
from extractor.text import query
from extractor.text.identity import fold

UNLABELLED = "none"
FOR_REVIEWERS = ("annotator", "extracted", "extraction", "score_from", "score_to")
"""The conditions that tell who labelled, or how a model scored."""
FEW_DOCUMENTS, FEW_SENTENCES = 1000, 20_000

_DOCUMENT_LOOKUPS = {
    "company": "company",
    "no_company": "company__isnull",
    "document": "pk",
    "date_from": "date__gte",
    "date_to": "date__lte",
}
_ONE_WIDTH = re.compile("[ぁ-ん一-鿿]+")


class Scope(TypedDict, total=False):
    """The conditions of a search, as `inputs.Scope` gives and describes them."""

    q: str
    driver: str
    direction: str
    company: int
    no_company: bool
    industry: str
    attribute: list[str]
    document: int
    date_from: str
    date_to: str
    section: str
    label: str
    counts_as: str
    annotator: str
    factors: bool
    extracted: bool
    score_from: float
    score_to: float
    extraction: int


def extraction_of(project: Project, scope: Scope) -> Extraction | None:
    finished = scores.finished_extractions(project)
    return (finished.filter(pk=scope["extraction"]) if "extraction" in scope else finished).first()


class Conditions:
    """What a sentence counts as is not stored. So where `needs_check`, the queries give a shortlist for `checked`.

    The shortlist for `factors` is exact for unlabelled sentences, which is all that the queue needs.
    """

    def __init__(self, project: Project, viewer: User | None, scope: Scope) -> None:
        self.project = project
        self.viewer = viewer
        self.scope = scope
        self.imports = list(Import.objects.filter(project=project).corpus())
        self.are_all_on_documents = scope.keys() <= {*_DOCUMENT_LOOKUPS, "industry", "attribute"}
        self.needs_check = (
            bool(scope.keys() & {"factors", "counts_as"}) or scope.get("label", UNLABELLED) != UNLABELLED
        )
        # Of a shortlist of factors, the check rejects only those that people have overruled.
        self.check_rejects_few = "label" not in scope and scope.get("counts_as", FACTOR) == FACTOR

    @cached_property
    def extraction(self) -> Extraction | None:
        return extraction_of(self.project, self.scope)

    def documents(self) -> QuerySet[Document]:
        """Those that may hold a match."""
        return Document.objects.filter(imported_in__in=self.imports, **self._of_documents)

    def in_window(self, window: range) -> QuerySet[Sentence]:
        """In order of id."""
        known = [self._in_few_documents]
        if "q" in self.scope:
            known.append(search_index.candidate_ids(self.imports, window, self.scope["q"]))
        listed = self._listed(window, known)
        found = self._exact(window, listed)
        place = _place("sentence", window, listed if listed and len(listed) < FEW_SENTENCES else None)
        label, counts_as = self.scope.get("label"), self.scope.get("counts_as")
        if label == outcomes.CONFLICT:
            found = found.filter(pk__in=outcomes.labelled_twice(self.project))
        elif label in LABELS:
            found = found.filter(pk__in=outcomes.candidates(self.project, str(label), place=place))
        if "factors" in self.scope or counts_as == FACTOR:
            found = found.filter(
                pk__in=outcomes.candidates(self.project, FACTOR, self._extracted, place=place)
            )
        elif counts_as and self.extraction is None:
            found = found.filter(pk__in=outcomes.candidates(self.project, counts_as, place=place))
        return found

    def among(self, ids: list[int]) -> list[int]:
        """Those of these sentences that match, checked, and in the order given. They must be from `documents`."""
        if self.are_all_on_documents:
            return ids
        given, found = np.array(ids, np.int64), set()
        for window in id_windows.covering(self.imports):
            if len(inside := _inside(given, window)):
                span = range(inside.min(), inside.max() + 1)
                matching = self._exact(span, self._listed(span, [inside]))
                found.update(self.checked(list(matching.values_list("id", flat=True))))
        return [pk for pk in ids if pk in found]

    def checked(self, ids: list[int]) -> list[int]:
        return list(self.outcomes_of_matches(ids)) if self.needs_check else ids

    def outcomes_of_matches(self, ids: list[int]) -> dict[int, outcomes.Outcome]:
        """For some of a shortlist, in the order given."""
        found = outcomes.for_sentences(self.project, self.viewer, self.extraction, ids)
        return {pk: outcome for pk, outcome in found.items() if self._is_wanted(outcome)}

    def _is_wanted(self, outcome: outcomes.Outcome) -> bool:
        if "factors" in self.scope and outcome.label != FACTOR:
            return False
        if self.scope.get("counts_as", outcome.label) != outcome.label:
            return False
        label = self.scope.get("label")
        if label == outcomes.CONFLICT:
            return outcome.label_source == outcomes.CONFLICT
        return label not in LABELS or (outcome.label_source == "person" and outcome.label == label)

    def _exact(self, window: range, listed: list[int] | None) -> QuerySet[Sentence]:
        """Every condition that needs no check."""
        scope = self.scope
        found = Sentence.objects.filter(_place("id", window, listed), imported_in__in=self.imports)
        found = found.filter(**{f"document__{lookup}": value for lookup, value in self._of_documents.items()})
        if "section" in scope:
            found = found.filter(_section_filter(found, fold(scope["section"])))
        if "q" in scope:
            found = found.filter(search_index.text_filter(scope["q"]))
        if "annotator" in scope:
            labels = blindness.visible_to(Label.objects.counted(self.project), self.project, self.viewer)
            theirs = labels.filter(user__in=_people_called(scope["annotator"]))
            found = found.filter(pk__in=theirs.values("sentence"))
        if scope.get("label") == UNLABELLED:
            found = found.filter(~outcomes.is_answered(self.project))
        if "extracted" in scope:
            extracted = self._extracted.filter(_place("sentence", window, listed))
            found = found.filter(pk__in=extracted.values("sentence"))
        return found.order_by("id")

    @cached_property
    def _of_documents(self) -> Mapping[str, Any]:
        lookups = {
            _DOCUMENT_LOOKUPS[name]: value for name, value in self.scope.items() if name in _DOCUMENT_LOOKUPS
        }
        if (companies := attributes.companies_with(self.project, self.scope)) is not None:
            lookups["company__in"] = companies.values("pk")
        return lookups

    @cached_property
    def _in_few_documents(self) -> np.ndarray | None:
        """Their sentences. A scan would go a long way to meet a page of these."""
        if not self._of_documents:
            return None
        documents = list(self.documents().values_list("id", flat=True)[:FEW_DOCUMENTS])
        if len(documents) == FEW_DOCUMENTS:
            return None
        theirs = Sentence.objects.filter(document__among=documents).values_list("id", flat=True)
        ids = np.fromiter(theirs[:FEW_SENTENCES], np.int64)
        return ids if len(ids) < FEW_SENTENCES else None

    def _listed(self, window: range, known: list[np.ndarray | None]) -> list[int] | None:
        """The window's ids that are in each known list, and pass what is tested outside the database."""
        lists = [ids for ids in known if ids is not None]
        if self.scope.keys() & {"driver", "direction"}:
            lists.append(self._with_cause)
        if self.scope.keys() & {"score_from", "score_to"}:
            low, high = self.scope.get("score_from", 0), self.scope.get("score_to", 1)
            lists.append(np.array(scores.ids_between(self.extraction, window, low, high), np.int64))
        return reduce(np.intersect1d, (_inside(ids, window) for ids in lists)).tolist() if lists else None

    @cached_property
    def _with_cause(self) -> np.ndarray:
        causes = cause_table.visible_to(self.project, self.viewer, self.extraction)
        wanted = causes.where(driver=self.scope.get("driver"), direction=self.scope.get("direction"))
        return np.unique(wanted["sentence"])

    @property
    def _extracted(self) -> QuerySet[ExtractedSentence]:
        return ExtractedSentence.objects.filter(extraction=self.extraction)


def _place(field: str, window: range, listed: list[int] | None) -> Q:
    """Never both: SQLite would scan the window rather than look the list up."""
    if listed is not None:
        return Q((f"{field}__among", listed))
    if window == id_windows.EVERYTHING:
        return Q()
    return Q((f"{field}__gte", window.start), (f"{field}__lt", window.stop))


def _inside(ids: np.ndarray, window: range) -> np.ndarray:
    return ids[(ids >= window.start) & (ids < window.stop)]


def _section_filter(sentences: QuerySet[Sentence], wanted: str) -> Q:
    """Headings are stored only as written, so this first finds the ways in which they spell what is wanted."""
    if _ONE_WIDTH.fullmatch(wanted):
        return Q(section__has_text=wanted)
    if parts := _ONE_WIDTH.findall(wanted):
        sentences = sentences.filter(section__has_text=max(parts, key=len))
    headings = sentences.order_by().values_list("section", flat=True).distinct()
    spellings = {
        heading[start:end]
        for heading in headings
        if wanted in fold(heading)
        for start, end in query.find([wanted], heading)[:1]
    }
    return reduce(or_, (Q(section__has_text=spelling) for spelling in spellings), Q(pk__in=[]))


def _people_called(typed: str) -> Collection[int]:
    """The one with exactly that name, or else those whose name differs in width or case."""
    ids = dict(User.objects.values_list("username", "id"))
    return [ids[typed]] if typed in ids else [pk for name, pk in ids.items() if fold(name) == fold(typed)]
