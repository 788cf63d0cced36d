"""Write one batch of documents: leave out duplicates, then insert documents, sentences and labels."""

from collections.abc import Sequence
from typing import Any

import orjson
from django.db import connection
from django.utils import timezone

from annotator.models import Document, Import, ImportedFile, Label, Sentence, Strategy
from annotator.services import bulk
from annotator.services.companies import Directory
from annotator.services.jobs import Run
from extractor import readers
from extractor.sentences import Sentence as Row
from extractor.text.identity import digest, fold

SENTENCE_FIELDS = ("imported_in", "document", "position", "text", "section", "page", "folded", "digest")
DOCUMENT_FIELDS = ("imported_in", "company", "name", "date", "details", "fingerprint")
LABEL_FIELDS = (
    *("sentence", "digest", "value"),
    *("project", "imported_in", "created_at", "is_current", "strategy", "suggestion"),
)


def _columns(sentence: Row) -> tuple[Any, ...]:
    text, folded = sentence.text, fold(sentence.text)
    return (
        sentence.position,
        text,
        sentence.section,
        sentence.page,
        None if folded == text else folded,
        digest(folded),
    )


class Writer:
    def __init__(self, run: Run, incoming: Import) -> None:
        self.run = run
        self.incoming = incoming
        self.companies = Directory(run.project)
        self._scope = f"{run.project.pk} {incoming.purpose}"

    def write(self, batch: Sequence[readers.Document], report: ImportedFile) -> None:
        columns = [list(map(_columns, document.sentences)) for document in batch]
        prints = list(map(self._fingerprint, batch, columns))
        ids = dict(Document.objects.filter(fingerprint__among=prints).values_list("fingerprint", "id"))
        new: dict[int, int] = {}  # Fingerprint -> its first place in the batch.
        for place, fingerprint in enumerate(prints):
            if fingerprint not in ids:
                new.setdefault(fingerprint, place)

        with self.run.writing():
            ids |= self._insert_documents({fingerprint: batch[place] for fingerprint, place in new.items()})
            source = self.incoming.pk
            sentences = [
                (source, ids[fingerprint], *row)
                for fingerprint, place in new.items()
                for row in columns[place]
            ]
            bulk.insert(Sentence, SENTENCE_FIELDS, sentences)
            if self.incoming.purpose == Import.Purpose.CORPUS:
                report.labels += self._insert_labels([ids[fingerprint] for fingerprint in prints], batch)
        report.documents += len(new)
        report.sentences += len(sentences)
        report.duplicates += len(batch) - len(new)

    def _fingerprint(self, document: readers.Document, columns: list[tuple[Any, ...]]) -> int:
        """Blind to the file's name and encoding. It holds the project, so one index serves every project."""
        company = document.code or self.companies.name_key(document.company)
        texts = [row[-1] for row in columns]
        return digest(f"{self._scope}\n{document.identifier}\n{company}\n{document.date}\n{texts}")

    def _insert_documents(self, documents: dict[int, readers.Document]) -> dict[int, int]:
        """Fingerprint -> id."""
        companies = self.companies.resolve([(d.company, d.code) for d in documents.values()])
        source, before = self.incoming.pk, bulk.newest_id(Document)
        rows = (
            (
                source,
                company,
                document.name,
                document.date and document.date.isoformat(),
                orjson.dumps(document.details).decode() if document.details else None,
                fingerprint,
            )
            for (fingerprint, document), company in zip(documents.items(), companies, strict=True)
        )
        bulk.insert(Document, DOCUMENT_FIELDS, rows)
        added = Document.objects.filter(id__gt=before, id__lte=bulk.newest_id(Document))
        return dict(added.values_list("fingerprint", "id"))

    def _insert_labels(self, document_ids: list[int], batch: Sequence[readers.Document]) -> int:
        """Also for a duplicate, since the same text may come back with its labels filled in."""
        labelled = [
            (pk, document)
            for pk, document in zip(document_ids, batch, strict=True)
            if any(sentence.label for sentence in document.sentences)
        ]
        if not labelled:
            return 0
        ids = {pk for pk, _ in labelled}
        stored: dict[int, list[tuple[int, int]]] = {}
        in_order = Sentence.objects.order_by("document", "position").values_list("document", "id", "digest")
        for document_id, pk, text_digest in in_order.filter(document__among=ids):
            stored.setdefault(document_id, []).append((pk, text_digest))
        current = Label.objects.filter(is_current=True).values_list("sentence", "digest", "value")
        known = set(current.filter(sentence__among=[pk for held in stored.values() for pk, _ in held]))

        given = dict.fromkeys(
            (*place, sentence.label)
            for pk, document in labelled
            for place, sentence in zip(stored[pk], document.sentences, strict=True)
            if sentence.label
        )
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        shared = (self.run.project.pk, self.incoming.pk, now, True, Strategy.IMPORTED.value, "")
        rows = [(*label, *shared) for label in given if label not in known]
        bulk.insert(Label, LABEL_FIELDS, rows)
        return len(rows)
