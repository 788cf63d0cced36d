"""A company's factors over time, and where a sentence lies in its document."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F, QuerySet

from annotator.models import Company, Document, Project, Sentence, User
from annotator.services.results import outcomes, scores, search, sentence_details
from extractor.sentences import FACTOR

READER_PAGE = 400  # Sentences.


def documents_of(company: Company) -> QuerySet[Document]:
    """Newest first."""
    theirs = search.documents(company.project).filter(company=company)
    return theirs.order_by(F("date").desc(nulls_last=True), "-id")


def attach_factors(project: Project, viewer: User, documents: Sequence[Any]) -> None:
    """Give each document its `factors`."""
    extraction = scores.finished_extractions(project).first()
    sentences = Sentence.objects.filter(document__among=[document.pk for document in documents])
    found = outcomes.for_sentences(project, viewer, extraction, list(sentences.values_list("id", flat=True)))
    factor_ids = [pk for pk, outcome in found.items() if outcome.label == FACTOR]
    factors = defaultdict(list)
    for sentence in sentence_details.with_answers(project, viewer, extraction, factor_ids):
        factors[sentence["document_id"]].append(sentence)
    for document in documents:
        document.factors = factors[document.pk]


def page_of(sentence: Sentence) -> int:
    """Which of the reader's pages a sentence is on."""
    earlier = Sentence.objects.filter(document=sentence.document_id, position__lt=sentence.position)
    return earlier.count() // READER_PAGE + 1
