"""Write one batch of documents: leave out duplicates, then insert documents, sentences and labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


class Entry(NamedTuple):
    """A document with everything worked out that needs no database. It holds only JSON values."""

    fingerprint: int
    company: str
    code: str
    name: str
    date: str | None
    details: str | None
    sentences: list[tuple[Any, ...]]
    labels: list[str | None] | None


def entry(incoming: Import, document: readers.Document) -> Entry:
    columns = list(map(_columns, document.sentences))
    labels = [sentence.label for sentence in document.sentences]
    return Entry(
        _fingerprint(incoming, document, [row[-1] for row in columns]),
        document.company,
        document.code,
        document.name,
        document.date.isoformat() if document.date else None,
        orjson.dumps(document.details).decode() if document.details else None,
        columns,
        labels if any(labels) and incoming.purpose == Import.Purpose.CORPUS else None,
    )


def _fingerprint(incoming: Import, document: readers.Document, digests: list[int]) -> int:
    """Blind to the file's name and encoding. It holds the project, so one index serves every project."""
    scope = f"{incoming.project_id} {incoming.purpose}"
    company = document.code or Directory.name_key(document.company)
    return digest(f"{scope}\n{document.identifier}\n{company}\n{document.date}\n{digests}")


class Writer:
    def __init__(self, run: Run, incoming: Import) -> None:
        self.run = run
        self.incoming = incoming
        self.companies = Directory(run.project)

    def write(self, batch: Sequence[Entry], report: ImportedFile) -> None:
        prints = [each.fingerprint for each in batch]
        ids = dict(Document.objects.filter(fingerprint__among=prints).values_list("fingerprint", "id"))
        new: dict[int, Entry] = {}
        for each in batch:
            if each.fingerprint not in ids:
                new.setdefault(each.fingerprint, each)

        with self.run.writing():
            ids |= self._insert_documents(list(new.values()))
            source = self.incoming.pk
            sentences = [(source, ids[key], *row) for key, each in new.items() for row in each.sentences]
            bulk.insert(Sentence, SENTENCE_FIELDS, sentences)
            report.labels += self._insert_labels([(ids[e.fingerprint], e.labels) for e in batch if e.labels])
            report.documents += len(new)
            report.sentences += len(sentences)
            report.duplicates += len(batch) - len(new)
            report.save(update_fields=["labels", "documents", "sentences", "duplicates"])

    def _insert_documents(self, entries: list[Entry]) -> dict[int, int]:
        """Fingerprint -> id."""
        companies = self.companies.resolve([(each.company, each.code) for each in entries])
        source, before = self.incoming.pk, bulk.newest_id(Document)
        rows = (
            (source, company, each.name, each.date, each.details, each.fingerprint)
            for each, company in zip(entries, companies, strict=True)
        )
        bulk.insert(Document, DOCUMENT_FIELDS, rows)
        added = Document.objects.filter(id__gt=before, id__lte=bulk.newest_id(Document))
        return dict(added.values_list("fingerprint", "id"))

    def _insert_labels(self, labelled: list[tuple[int, list[str | None]]]) -> int:
        """Also for a duplicate, since the same text may come back with its labels filled in."""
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
            (*place, label)
            for pk, labels in labelled
            for place, label in zip(stored[pk], labels, strict=True)
            if label
        )
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        shared = (self.run.project.pk, self.incoming.pk, now, True, Strategy.IMPORTED.value, "")
        rows = [(*label, *shared) for label in given if label not in known]
        bulk.insert(Label, LABEL_FIELDS, rows)
        return len(rows)
