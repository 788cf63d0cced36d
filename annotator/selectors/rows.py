"""Stored sentences as the library's sentence rows."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, F, QuerySet

from annotator.models import Document, Sentence
from annotator.models.imports import ImportQuerySet
from annotator.selectors import sampling
from extractor.sentences import Sentence as Row

Rows = dict[int, Row]
"""By sentence id. `document` is the document's id, since names can repeat between imports."""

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


def _build(values: Iterable[tuple[Any, ...]]) -> Rows:
    return {
        pk: Row(text, str(document), position, company or "", code or "", date, section, page)
        for pk, text, document, position, company, code, date, section, page in values
    }


def of(sentences: QuerySet[Sentence]) -> Rows:
    return _build(sentences.values_list(*_FIELDS))


def by_id(ids: Sequence[int]) -> Rows:
    """In the order given."""
    found = _build(sampling.fetch(Sentence.objects.values_list(*_FIELDS), ids))
    return {pk: found[pk] for pk in ids if pk in found}


def of_documents(document_ids: Sequence[int]) -> Rows:
    ordered = Sentence.objects.order_by("document", "position").values_list(*_FIELDS)
    return _build(sampling.fetch(ordered, sorted(document_ids), "document"))


def around(ids: Sequence[int], window: int) -> Rows:
    """These sentences, and their neighbours up to `window` places away."""
    if not window:
        return by_id(ids)
    centre = F("document__sentence__position")
    found: Rows = {}
    for start in range(0, len(ids), sampling.CHUNK):
        found |= of(
            Sentence.objects.filter(
                document__sentence__in=ids[start : start + sampling.CHUNK],
                position__gte=centre - window,
                position__lte=centre + window,
            )
        )
    return found


def sample(imports: ImportQuerySet, count: int, seed: int) -> Rows:
    return by_id(sampling.sample_ids(imports, count, random.Random(seed)))


def sample_documents(imports: ImportQuerySet, about: int, seed: int) -> Rows:
    """Whole documents, at random, up to about this many sentences: for methods that read a company's reports."""
    if imports.sentence_total() <= about:
        return of(Sentence.objects.filter(imported_in__in=imports).order_by("id"))
    ids = sampling.sample_ids(imports, about, random.Random(seed))
    document_of = dict(sampling.fetch(Sentence.objects.values_list("id", "document"), ids))
    documents = list(dict.fromkeys(document_of[pk] for pk in ids if pk in document_of))
    found: Rows = {}
    for start in range(0, len(documents), 100):
        found |= of_documents(documents[start : start + 100])
        if len(found) >= about:
            break
    return found


def shards(import_ids: Sequence[int], size: int) -> Iterator[Rows]:
    """Every sentence of these imports, in runs of whole documents of about `size` sentences."""
    last = 0
    documents = (
        Document.objects.filter(imported_in__in=import_ids).order_by("id").values_list("id", flat=True)
    )
    while page := list(documents.filter(id__gt=last)[:size]):
        lengths = (
            Sentence.objects.filter(document__in=page).values_list("document").annotate(total=Count("*"))
        )
        run: list[int] = []
        total = 0
        for document, length in sorted(lengths):
            run.append(document)
            total += length
            if total >= size:
                yield of_documents(run)
                run, total = [], 0
        if run:
            yield of_documents(run)
        last = page[-1]


class DocumentNames:
    """Gives the rows of one export their documents' names, numbering a name that two documents share."""

    def __init__(self) -> None:
        self._by_id: dict[str, str] = {}
        self._taken: set[str] = set()

    def apply(self, found: Rows) -> Rows:
        new = sorted({int(row.document) for row in found.values() if row.document not in self._by_id})
        for pk, name in sampling.fetch(Document.objects.order_by("id").values_list("id", "name"), new):
            self._by_id[str(pk)] = unique = f"{name} #{pk}" if name in self._taken else name
            self._taken.add(unique)
        for row in found.values():
            row.document = self._by_id[row.document]
        return found
