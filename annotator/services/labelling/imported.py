"""The labels that come in a file."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import connection
from django.utils import timezone

from annotator.db import bulk
from annotator.models import Import, Label, Sentence, Strategy

LABEL_FIELDS = (
    "sentence",
    "digest",
    "value",
    "project",
    "imported_in",
    "created_at",
    "is_current",
    "strategy",
    "suggestion",
)


def add_labels(source: Import, labelled: Sequence[tuple[int, list[str | None]]]) -> int:
    """From documents' ids, each with a label or None for each sentence. One that a sentence has already is left out."""
    if not labelled:
        return 0
    sentences = Sentence.objects.filter(document__among={pk for pk, _ in labelled}).order_by(
        "document", "position"
    )
    stored = list(sentences.values_list("document", "id", "digest"))
    sentences_of = defaultdict(list)
    for document_id, pk, text_digest in stored:
        sentences_of[document_id].append((pk, text_digest))
    given = []
    for document_id, labels in labelled:
        for (pk, text_digest), label in zip(sentences_of[document_id], labels, strict=True):
            if label:
                given.append((pk, text_digest, label))
    current = Label.objects.filter(is_current=True, sentence__among=[pk for _, pk, _ in stored])
    known = set(current.values_list("sentence", "digest", "value"))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    shared = (source.project_id, source.pk, now, True, Strategy.IMPORTED.value, "")
    rows = [(*label, *shared) for label in dict.fromkeys(given) if label not in known]
    bulk.insert(Label, LABEL_FIELDS, rows)
    return len(rows)
