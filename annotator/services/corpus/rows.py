"""Stored sentences as the library's sentence rows."""

import math
import random
from collections.abc import Collection, Sequence

import numpy as np
from django.db.models import F, QuerySet

from annotator.models import Document, Sentence
from annotator.models.imports import ImportQuerySet
from annotator.services.corpus import sampling
from extractor.base.splits import chunks
from extractor.sentences import Sentence as Row
from extractor.text.identity import digest

Rows = dict[int, Row]
"""By sentence id. `document` is the document's id, since names can repeat between imports."""

RUN_LENGTH = 9
FEW = 3000
_FIELDS = (
    "id",
    "text",
    "document",
    "position",
    "document__company__name",
    "document__company__code",
    "document__date",
    "section",
    "page",
)


def from_query(sentences: QuerySet[Sentence]) -> Rows:
    found = sentences.values_list(*_FIELDS)
    return {
        pk: Row(text, str(document), position, company or "", code or "", date, section, page)
        for pk, text, document, position, company, code, date, section, page in found
    }


def for_scoring(sentences: QuerySet[Sentence]) -> Rows:
    """With only what a model reads, and no join."""
    found = list(sentences.values_list("id", "text", "document", "position"))
    documents = Document.objects.filter(id__among={document for _, _, document, _ in found})
    company_of = dict(documents.values_list("id", "company__name"))
    return {
        pk: Row(text, str(document), position, company_of.get(document) or "")
        for pk, text, document, position in found
    }


def by_id(ids: Collection[int]) -> Rows:
    """In the order given."""
    found = from_query(Sentence.objects.filter(id__among=ids))
    return {pk: found[pk] for pk in ids if pk in found}


def in_documents(document_ids: Sequence[int]) -> Rows:
    return from_query(Sentence.objects.filter(document__among=document_ids).order_by("document", "position"))


def with_neighbours(ids: Sequence[int], window: int) -> Rows:
    """These sentences, and their neighbours up to `window` places away."""
    if not window:
        return by_id(ids)
    centre = F("document__sentence__position")
    nearby = {"position__gte": centre - window, "position__lte": centre + window}
    return from_query(Sentence.objects.filter(document__sentence__id__among=ids, **nearby))


def digests(ids: Sequence[int]) -> dict[int, int]:
    return dict(Sentence.objects.filter(id__among=ids).values_list("id", "digest"))


def includes_any(sentences: QuerySet[Sentence], ids: np.ndarray) -> bool:
    """A few sentences are read and compared here. Among many, the first ids that are tried often settle it."""
    few = list(sentences.values_list("id", flat=True)[:FEW])
    if len(few) < FEW:
        return bool(np.isin(few, ids).any())
    return any(sentences.filter(id__among=part.tolist()).exists() for part in np.split(ids, [FEW]))


def sample(imports: ImportQuerySet, count: int, seed: int) -> Rows:
    return by_id(sampling.sample_ids(imports, count, random.Random(seed)))


def sample_runs(imports: ImportQuerySet, about: int, seed: int) -> Rows:
    """Short runs of sentences, in order. Each sentence is as likely as any other, however long its document."""
    sentences = Sentence.objects.filter(imported_in__in=list(imports)).order_by("id")
    if imports.sentence_total() > about:
        sampled = sampling.sample_ids(imports, math.ceil(about / RUN_LENGTH), random.Random(seed))
        starts = {pk - pk % RUN_LENGTH for pk in sampled}
        sentences = sentences.filter(
            id__among=[start + step for start in starts for step in range(RUN_LENGTH)]
        )
    return for_scoring(sentences)


def sample_documents(imports: ImportQuerySet, about: int, seed: int) -> Rows:
    """Whole documents, at random, up to about this many sentences: for methods that read a company's reports."""
    if imports.sentence_total() <= about:
        return from_query(Sentence.objects.filter(imported_in__in=imports).order_by("id"))
    ids = sampling.sample_ids(imports, about, random.Random(seed))
    document_of = dict(Sentence.objects.filter(id__among=ids).values_list("id", "document"))
    documents = list(dict.fromkeys(document_of[pk] for pk in ids if pk in document_of))
    found: Rows = {}
    for batch in chunks(documents, 100):
        found |= in_documents(batch)
        if len(found) >= about:
            break
    return found


class DocumentNames:
    """Gives the rows of one export their documents' names, numbering a name that two documents share.

    It takes them a page at a time in order of id, and keeps only eight bytes for each name.
    """

    def __init__(self) -> None:
        self._last_page: dict[str, str] = {}
        self._used = np.array([np.iinfo(np.int64).max])  # Digests, sorted. This one keeps searches in bounds.

    def apply(self, found: Rows) -> Rows:
        documents = {row.document for row in found.values()}
        names = {pk: name for pk, name in self._last_page.items() if pk in documents}
        unnamed = Document.objects.filter(id__among=documents - names.keys()).order_by("id")
        new = list(unnamed.values_list("id", "name"))
        first_uses = self._use([name for _, name in new])
        for index, (pk, name) in enumerate(new):
            names[str(pk)] = name if index in first_uses else f"{name} #{pk}"
        for row in found.values():
            row.document = names[row.document]
        self._last_page = names
        return found

    def _use(self, names: list[str]) -> set[int]:
        """Note these names. Returns the index of each that has not been used before."""
        distinct, first_indexes = np.unique(
            np.array([digest(name) for name in names], np.int64), return_index=True
        )
        places = self._used.searchsorted(distinct)
        is_unused = self._used[places] != distinct
        self._used = np.insert(self._used, places[is_unused], distinct[is_unused])
        return set(first_indexes[is_unused].tolist())
