"""Stored sentences as the library's sentence rows."""

import random
from collections.abc import Sequence

import numpy as np
from django.db.models import F, QuerySet

from annotator.models import Document, Sentence
from annotator.models.imports import ImportQuerySet
from annotator.selectors import sampling
from extractor.sentences import Sentence as Row
from extractor.text.identity import digest

Rows = dict[int, Row]
"""By sentence id. `document` is the document's id, since names can repeat between imports."""

RUN = 9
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


def of(sentences: QuerySet[Sentence]) -> Rows:
    return {
        pk: Row(text, str(document), position, company or "", code or "", date, section, page)
        for pk, text, document, position, company, code, date, section, page in sentences.values_list(
            *_FIELDS
        )
    }


def bare(sentences: QuerySet[Sentence]) -> Rows:
    """With only what a model reads, and no join."""
    found = list(sentences.values_list("id", "text", "document", "position"))
    documents = Document.objects.filter(id__among={document for _, _, document, _ in found})
    company = dict(documents.values_list("id", "company__name"))
    return {pk: Row(text, str(held), position, company.get(held) or "") for pk, text, held, position in found}


def by_id(ids: Sequence[int]) -> Rows:
    """In the order given."""
    found = of(Sentence.objects.filter(id__among=ids))
    return {pk: found[pk] for pk in ids if pk in found}


def of_documents(document_ids: Sequence[int]) -> Rows:
    return of(Sentence.objects.filter(document__among=document_ids).order_by("document", "position"))


def around(ids: Sequence[int], window: int) -> Rows:
    """These sentences, and their neighbours up to `window` places away."""
    if not window:
        return by_id(ids)
    centre = F("document__sentence__position")
    nearby = {"position__gte": centre - window, "position__lte": centre + window}
    return of(Sentence.objects.filter(document__sentence__id__among=ids, **nearby))


def digests(ids: Sequence[int]) -> dict[int, int]:
    return dict(Sentence.objects.filter(id__among=ids).values_list("id", "digest"))


def sample(imports: ImportQuerySet, count: int, seed: int) -> Rows:
    return by_id(sampling.sample_ids(imports, count, random.Random(seed)))


def sample_runs(imports: ImportQuerySet, about: int, seed: int) -> Rows:
    """Short runs of sentences, in order. Each sentence is as likely as any other, however long its document."""
    sentences = Sentence.objects.filter(imported_in__in=list(imports)).order_by("id")
    if imports.sentence_total() > about:
        runs = {pk // RUN for pk in sampling.sample_ids(imports, -(-about // RUN), random.Random(seed))}
        sentences = sentences.filter(id__among=[run * RUN + step for run in runs for step in range(RUN)])
    return bare(sentences)


def sample_documents(imports: ImportQuerySet, about: int, seed: int) -> Rows:
    """Whole documents, at random, up to about this many sentences: for methods that read a company's reports."""
    if imports.sentence_total() <= about:
        return of(Sentence.objects.filter(imported_in__in=imports).order_by("id"))
    ids = sampling.sample_ids(imports, about, random.Random(seed))
    document_of = dict(Sentence.objects.filter(id__among=ids).values_list("id", "document"))
    documents = list(dict.fromkeys(document_of[pk] for pk in ids if pk in document_of))
    found: Rows = {}
    for start in range(0, len(documents), 100):
        found |= of_documents(documents[start : start + 100])
        if len(found) >= about:
            break
    return found


class DocumentNames:
    """Gives the rows of one export their documents' names, numbering a name that two documents share.

    It takes them a page at a time in order of id, and keeps only eight bytes for each name.
    """

    def __init__(self) -> None:
        self._last_page: dict[str, str] = {}
        self._taken = np.array([np.iinfo(np.int64).max])

    def apply(self, found: Rows) -> Rows:
        documents = {row.document for row in found.values()}
        names = {pk: name for pk, name in self._last_page.items() if pk in documents}
        new = Document.objects.filter(id__among=documents - names.keys()).order_by("id")
        named = list(new.values_list("id", "name"))
        digests = np.array([digest(name) for _, name in named], np.int64)
        distinct, firsts = np.unique(digests, return_index=True)
        places = self._taken.searchsorted(distinct)
        is_free = self._taken[places] != distinct
        self._taken = np.insert(self._taken, places[is_free], distinct[is_free])
        plain = set(firsts[is_free].tolist())
        names |= {str(pk): name if n in plain else f"{name} #{pk}" for n, (pk, name) in enumerate(named)}
        for row in found.values():
            row.document = names[row.document]
        self._last_page = names
        return found
