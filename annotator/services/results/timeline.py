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


class FactorPages(Sequence):
    """A company's factor sentences, ready to be paged: newest document first, and each text once."""

    def __init__(self, company: Company, viewer: User) -> None:
        self._results = search.Results(company.project, viewer, {"company": company.pk, "factors": True})
        factors = Sentence.objects.filter(id__among=self._results.ids())
        in_order = factors.order_by(F("document__date").desc(nulls_last=True), "-document", "position")
        by_text = defaultdict[int, list[int]](list)
        for pk, digest in in_order.values_list("id", "digest"):
            by_text[digest].append(pk)
        self._copies = list(by_text.values())
        self.total = sum(map(len, self._copies))

    def __len__(self) -> int:
        return len(self._copies)

    def __getitem__(self, page: Any) -> Any:
        """`SentenceDetails`, each with its `repeats`."""
        repeated = {first: others for first, *others in self._copies[page]}
        results = self._results
        details = sentence_details.with_answers(
            results.project, results.viewer, results.extraction, list(repeated)
        )
        by_id = {sentence["id"]: sentence for sentence in details}
        sources = sentence_details.sources([pk for others in repeated.values() for pk in others])
        return [
            {**by_id[pk], "repeats": [sources[other] for other in others if other in sources]}
            for pk, others in repeated.items()
            if pk in by_id
        ]


def page_of(sentence: Sentence) -> int:
    """Which of the reader's pages a sentence is on."""
    earlier = Sentence.objects.filter(document=sentence.document_id, position__lt=sentence.position)
    return earlier.count() // READER_PAGE + 1
