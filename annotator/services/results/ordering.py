"""Sentences in the order of their documents' dates. Those of a document stay together, and undated ones come last."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import F, QuerySet

from annotator.models import Document, Sentence

NEWEST, OLDEST = SORTS = ("newest", "oldest")
FIRST_DOCUMENTS = 5000  # The database picks these out without sorting the rest.
FIRST_BATCH = 2000
MAX_BATCH = 50_000


def _order(sort: str, prefix: str = "") -> list[Any]:
    date, pk = F(f"{prefix}date"), F(f"{prefix}id")
    if sort == NEWEST:
        return [date.desc(nulls_last=True), pk.desc()]
    return [date.asc(nulls_last=True), pk] if sort == OLDEST else [pk]


def in_order(ids: list[int], sort: str) -> list[int]:
    found = Sentence.objects.filter(id__among=ids).order_by(*_order(sort, "document__"), "id")
    return list(found.values_list("id", flat=True))


def walk(documents: QuerySet[Document], sort: str) -> Iterator[list[int]]:
    """The ids of all their sentences, in growing batches. With no sort, in the order of import."""
    waiting = _document_ids(documents.order_by(*_order(sort)))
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


def _document_ids(ordered: QuerySet[Document]) -> Iterator[int]:
    ids = ordered.values_list("id", flat=True)
    first = list(ids[:FIRST_DOCUMENTS])
    yield from first
    if len(first) == FIRST_DOCUMENTS:
        rest = np.fromiter(ids.iterator(MAX_BATCH), np.int64)
        yield from map(int, rest[~np.isin(rest, first)])
