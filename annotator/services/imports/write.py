"""Write one batch of documents: leave out duplicates, then insert documents, sentences and labels."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson
from django.db import connection
from django.utils import timezone

from annotator.db import bulk
from annotator.models import Document, Import, ImportedFile, Label, Sentence, Strategy
from annotator.services.companies.resolver import CompanyResolver
from annotator.services.jobs.runner import Run
from extractor import readers
from extractor.sentences import Sentence as Row
from extractor.text.identity import digest, fold

SENTENCE_FIELDS = ("imported_in", "document", "position", "text", "section", "page", "folded", "digest")
DOCUMENT_FIELDS = ("imported_in", "company", "name", "date", "details", "fingerprint")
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


DIGEST = -1  # Its place among a sentence's values.


def _sentence_values(sentence: Row) -> tuple[Any, ...]:
    """For `SENTENCE_FIELDS`, from `position` on. A plain tuple, since there are millions."""
    text = sentence.text
    folded = fold(text)
    return (
        sentence.position,
        text,
        sentence.section,
        sentence.page,
        None if folded == text else folded,
        digest(folded),
    )


class PreparedDocument(NamedTuple):
    """A document with everything worked out that needs no database. It holds only JSON values."""

    fingerprint: int
    company: str
    code: str
    name: str
    date: str | None
    details: str | None
    sentences: list[tuple[Any, ...]]
    labels: list[str | None] | None


def prepare_document(incoming: Import, document: readers.Document) -> PreparedDocument:
    sentences = [_sentence_values(sentence) for sentence in document.sentences]
    digests = [values[DIGEST] for values in sentences]
    labels = [sentence.label for sentence in document.sentences]
    return PreparedDocument(
        fingerprint=_fingerprint(incoming, document, digests),
        company=document.company,
        code=document.code,
        name=document.name,
        date=document.date.isoformat() if document.date else None,
        details=orjson.dumps(document.details).decode() if document.details else None,
        sentences=sentences,
        labels=labels if any(labels) and incoming.purpose == Import.Purpose.CORPUS else None,
    )


def _fingerprint(incoming: Import, document: readers.Document, digests: list[int]) -> int:
    """Blind to the file's name and encoding. It holds the project, so one index serves every project."""
    scope = f"{incoming.project_id} {incoming.purpose}"
    company = document.code or CompanyResolver.name_key(document.company)
    return digest(f"{scope}\n{document.identifier}\n{company}\n{document.date}\n{digests}")


class BatchWriter:
    def __init__(self, run: Run, incoming: Import) -> None:
        self.run = run
        self.incoming = incoming
        self.companies = CompanyResolver(run.project)

    def write(self, batch: Sequence[PreparedDocument], report: ImportedFile) -> None:
        fingerprints = [each.fingerprint for each in batch]
        ids = dict(Document.objects.filter(fingerprint__among=fingerprints).values_list("fingerprint", "id"))
        new: dict[int, PreparedDocument] = {}
        for each in batch:
            if each.fingerprint not in ids:
                new.setdefault(each.fingerprint, each)

        with self.run.writing():
            ids |= self._insert_documents(list(new.values()))
            source = self.incoming.pk
            sentences = [(source, ids[key], *row) for key, each in new.items() for row in each.sentences]
            bulk.insert(Sentence, SENTENCE_FIELDS, sentences)
            labelled = [(ids[each.fingerprint], each.labels) for each in batch if each.labels]
            report.labels += self._insert_labels(labelled)
            report.documents += len(new)
            report.sentences += len(sentences)
            report.duplicates += len(batch) - len(new)
            report.save(update_fields=["labels", "documents", "sentences", "duplicates"])

    def _insert_documents(self, documents: list[PreparedDocument]) -> dict[int, int]:
        """Fingerprint -> id."""
        companies = self.companies.resolve([(each.company, each.code) for each in documents])
        source = self.incoming.pk
        before = bulk.newest_id(Document)
        rows = (
            (source, company, each.name, each.date, each.details, each.fingerprint)
            for each, company in zip(documents, companies, strict=True)
        )
        bulk.insert(Document, DOCUMENT_FIELDS, rows)
        added = Document.objects.filter(id__gt=before, id__lte=bulk.newest_id(Document))
        return dict(added.values_list("fingerprint", "id"))

    def _insert_labels(self, labelled: list[tuple[int, list[str | None]]]) -> int:
        """Also for a duplicate, since the same text may come back with its labels filled in."""
        if not labelled:
            return 0
        document_ids = {pk for pk, _ in labelled}
        sentences = Sentence.objects.filter(document__among=document_ids).order_by("document", "position")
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
        shared = (self.run.project.pk, self.incoming.pk, now, True, Strategy.IMPORTED.value, "")
        rows = [(*label, *shared) for label in dict.fromkeys(given) if label not in known]
        bulk.insert(Label, LABEL_FIELDS, rows)
        return len(rows)
