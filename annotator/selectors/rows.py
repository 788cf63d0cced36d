"""Stored sentences as the library's sentence rows."""

import random
from collections.abc import Iterator, Sequence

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


def of(sentences: QuerySet[Sentence]) -> Rows:
    return {
        pk: Row(text, str(document), position, company or "", code or "", date, section, page)
        for pk, text, document, position, company, code, date, section, page in sentences.values_list(
            *_FIELDS
        )
    }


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


def neighbours(ids: Sequence[int], window: int) -> dict[int, tuple[Row, list[str], list[str]]]:
    """Each sentence, with the texts before and after it."""
    nearby = around(ids, window)
    text_at = {(row.document, row.position): row.text for row in nearby.values()}

    def texts(row: Row, steps: range) -> list[str]:
        return [text for step in steps if (text := text_at.get((row.document, row.position + step)))]

    before, after = range(-window, 0), range(1, window + 1)
    return {pk: (row, texts(row, before), texts(row, after)) for pk in ids if (row := nearby.get(pk))}


def digests(ids: Sequence[int]) -> dict[int, int]:
    return dict(Sentence.objects.filter(id__among=ids).values_list("id", "digest"))


def sample(imports: ImportQuerySet, count: int, seed: int) -> Rows:
    return by_id(sampling.sample_ids(imports, count, random.Random(seed)))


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


def shards(import_ids: Sequence[int], size: int) -> Iterator[Rows]:
    """Every sentence of these imports, in runs of whole documents of about `size` sentences."""
    last = 0
    documents = (
        Document.objects.filter(imported_in__in=import_ids).order_by("id").values_list("id", flat=True)
    )
    while page := list(documents.filter(id__gt=last)[:size]):
        lengths = (
            Sentence.objects.filter(document__among=page).values_list("document").annotate(total=Count("*"))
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
        for pk, name in Document.objects.filter(id__among=new).order_by("id").values_list("id", "name"):
            self._by_id[str(pk)] = unique = f"{name} #{pk}" if name in self._taken else name
            self._taken.add(unique)
        for row in found.values():
            row.document = self._by_id[row.document]
        return found
