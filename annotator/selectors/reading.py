"""A company's factors over time, and a document with its marks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F, QuerySet

from annotator.models import Company, Document, Project, Sentence, User
from annotator.selectors import described, outcomes, scores, search
from extractor.sentences import FACTOR

READER_PAGE = 400  # Sentences.


def documents_of(company: Company) -> QuerySet[Document]:
    """Newest first."""
    theirs = search.documents(company.project).filter(company=company)
    return theirs.order_by(F("date").desc(nulls_last=True), "-id")


def with_factors(project: Project, viewer: User, documents: Sequence[Any]) -> None:
    """Give each document its `factors`."""
    extraction = scores.finished(project).first()
    ids = Sentence.objects.filter(document__among=[document.pk for document in documents]).values_list(
        "id", flat=True
    )
    found = outcomes.of(project, viewer, extraction, list(ids))
    factors = defaultdict(list)
    for sentence in described.with_answers(
        project, viewer, extraction, [pk for pk in found if found[pk].label == FACTOR]
    ):
        factors[sentence["document_id"]].append(sentence)
    for document in documents:
        document.factors = factors[document.pk]


def page_of(sentence: Sentence) -> int:
    """Which of the reader's pages a sentence is on."""
    return (
        Sentence.objects.filter(document=sentence.document_id, position__lt=sentence.position).count()
        // READER_PAGE
        + 1
    )
