"""The labels and the causes that come in a file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import orjson
from django.db import connection
from django.utils import timezone

from annotator.db import bulk
from annotator.models import Confirmation, Import, Label, Sentence, Strategy
from annotator.services.results import causes
from annotator.services.results.causes import CauseRow
from extractor.sentences import FACTOR

T = TypeVar("T")

_ANSWER_FIELDS = ("project", "imported_in", "created_at", "is_current", "sentence", "digest", "value")


def add_labels(source: Import, given: Sequence[tuple[int, int, str]]) -> int:
    """From sentences' ids and digests, each with a label. One that a sentence has already is left out."""
    if not given:
        return 0
    current = Label.objects.filter(is_current=True, sentence__among=[pk for pk, _, _ in given])
    known = set(current.values_list("sentence", "digest", "value"))
    shared = _shared_values(source)
    rows = [
        (*shared, *label, Strategy.IMPORTED.value, "") for label in dict.fromkeys(given) if label not in known
    ]
    bulk.insert(Label, (*_ANSWER_FIELDS, "strategy", "suggestion"), rows)
    return len(rows)


def add_causes(source: Import, marked: Sequence[tuple[int, int, list[CauseRow]]]) -> int:
    """As `add_labels`. Causes are left out if they hold already, or are what the last file gave."""
    if not marked:
        return 0
    given = {pk: (digest, causes.from_rows(rows)) for pk, digest, rows in marked}
    current = Confirmation.objects.filter(is_current=True, sentence__among=given)
    known = {
        (pk, causes.from_rows(rows))
        for among in (current, current.filter(imported_in__isnull=False))
        for pk, rows in causes.confirmed(among).items()
    }
    shared, authority = _shared_values(source), Confirmation.Authority.IMPORTED.value
    new = [
        (*shared, pk, digest, FACTOR, orjson.dumps(causes.as_rows(own)).decode(), authority)
        for pk, (digest, own) in given.items()
        if (pk, own) not in known
    ]
    bulk.insert(Confirmation, (*_ANSWER_FIELDS, "causes", "authority"), new)
    return len(new)


def _shared_values(source: Import) -> tuple[object, ...]:
    return source.project_id, source.pk, connection.ops.adapt_datetimefield_value(timezone.now()), True


def by_sentence(given: Iterable[tuple[int, Sequence[T | None] | None]]) -> list[tuple[int, int, T]]:
    """From documents' ids, each with its sentences' answers, to the id, digest and answer of each that has one."""
    documents = [(pk, answers) for pk, answers in given if answers]
    if not documents:
        return []
    stored = Sentence.objects.filter(document__among={pk for pk, _ in documents}).order_by(
        "document", "position"
    )
    sentences_of = defaultdict(list)
    for document_id, pk, digest in stored.values_list("document", "id", "digest"):
        sentences_of[document_id].append((pk, digest))
    return [
        (pk, digest, answer)
        for document_id, answers in documents
        for (pk, digest), answer in zip(sentences_of[document_id], answers, strict=True)
        if answer is not None
    ]
