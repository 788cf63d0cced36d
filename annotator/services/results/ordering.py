"""Sentences in the order of their documents' dates. Those of a document stay together, and undated ones come last."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice

import numpy as np
from django.db.models import F, QuerySet

from annotator.models import Document, Sentence

NEWEST, OLDEST = SORTS = ("newest", "oldest")
FIRST_DOCUMENTS = 5000  # The database picks these out without sorting the rest.
FIRST_BATCH = 2000
MAX_BATCH = 50_000


def in_order(ids: list[int], sort: str) -> list[int]:
    day, document = F("document__date"), F("document")
    order = (
        [day.desc(nulls_last=True), document.desc()]
        if sort == NEWEST
        else [day.asc(nulls_last=True), document]
    )
    return list(Sentence.objects.filter(id__among=ids).order_by(*order, "id").values_list("id", flat=True))


def walk(documents: QuerySet[Document], sort: str) -> Iterator[list[int]]:
    """The ids of all their sentences, in growing batches. With no sort, in the order of import."""
    waiting = chain.from_iterable(map(_ids_of, _sorted(documents, sort)))
    count, wanted = 8, FIRST_BATCH
    while batch := list(islice(waiting, count)):
        by_document = defaultdict(list)
        sentences = Sentence.objects.filter(document__among=batch)
        for document, pk in sentences.values_list("document", "id"):
            by_document[document].append(pk)
        ids = [pk for document in batch for pk in sorted(by_document[document])]
        yield ids
        # Documents hold from one sentence to thousands, so the last batch is the guide to the next.
        count, wanted = 1 + wanted * len(batch) // max(len(ids), len(batch)), min(3 * wanted, MAX_BATCH)


def _sorted(documents: QuerySet[Document], sort: str) -> list[QuerySet[Document]]:
    """The undated ones come apart, so that both databases can read the index of dates in either direction."""
    if not sort:
        return [documents.order_by("id")]
    order = ["-date", "-id"] if sort == NEWEST else ["date", "id"]
    return [
        part.order_by(*order) for part in (documents.filter(date__gte=date.min), documents.filter(date=None))
    ]


def _ids_of(ordered: QuerySet[Document]) -> Iterator[int]:
    ids = ordered.values_list("id", flat=True)
    first = list(ids[:FIRST_DOCUMENTS])
    yield from first
    if len(first) == FIRST_DOCUMENTS:
        rest = np.fromiter(ids.iterator(MAX_BATCH), np.int64)
        yield from map(int, rest[~np.isin(rest, first)])
