"""Find the stored sentences that a file of predictions or labels is about.

Such a file seldom holds whole documents, and may give nothing but the text, so fingerprints would not find them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotator.models import Document, Import, ImportedFile, Sentence
from annotator.services.erasure.batches import Watermark
from annotator.services.imports.documents import POSITION, PreparedDocument


class _Stored(NamedTuple):
    id: int
    position: int
    document: str  # Its name.
    company: int | None
    date: str | None


Matches = list[list[int]]
"""For each sentence of a document, the ids of the stored sentences that it stands for."""


class SentenceMatcher:
    """For one batch. Digests have no index, so make it before the transaction: it scans the project's sentences."""

    def __init__(self, file: ImportedFile, batch: Sequence[PreparedDocument]) -> None:
        self._by_digest: defaultdict[int, list[_Stored]] = defaultdict(list)
        self._by_name: defaultdict[tuple[int, str], list[_Stored]] = defaultdict(list)  # And by digest.
        incoming = file.imported_in
        self._has_predictions = bool(
            incoming.is_by_model or file.predictions or any(each.predictions for each in batch)
        )
        has_answers = file.labels or any(each.labels or each.causes for each in batch)
        if (self._has_predictions or has_answers) and incoming.purpose == Import.Purpose.CORPUS:
            self._read(file, {digest for each in batch for digest in each.digests})

    def _read(self, file: ImportedFile, digests: set[int]) -> None:
        ready = Import.objects.filter(project=file.imported_in.project_id).corpus()
        earlier = Sentence.objects.filter(
            imported_in__in=[*ready, file.imported_in],
            id__lte=Watermark(*file.mark or ()).sentence,
            digest__among=digests,
        )
        found = sorted(earlier.values_list("id", "position", "digest", "document"))
        documents = Document.objects.filter(id__among={document for *_, document in found})
        described = {
            pk: (name, company, date.isoformat() if date else None)
            for pk, name, company, date in documents.values_list("id", "name", "company", "date")
        }
        for pk, position, digest, document in found:
            stored = _Stored(pk, position, *described[document])
            self._by_digest[digest].append(stored)
            self._by_name[digest, stored.document].append(stored)

    def match(self, document: PreparedDocument, company: int | None, is_duplicate: bool) -> Matches | None:
        """None where it is a document of its own. The company and the date must agree wherever both sides have one."""
        # A duplicate keeps its text alive once the import that brought it is erased. Predictions must not.
        holds_text = document.labels or document.causes or not self._has_predictions
        if not self._by_digest or (is_duplicate and holds_text):
            return None

        def agreeing(candidates: Iterable[_Stored]) -> list[_Stored]:
            return [
                each
                for each in candidates
                if _agree(company, each.company) and _agree(document.date, each.date)
            ]

        named = [agreeing(self._by_name.get((digest, document.name), ())) for digest in document.digests]
        if not self._has_predictions and not (document.identifier and all(named)):
            return None  # People's labels go only to a document that the file names, as a download does.
        if not any(named):
            alike = [agreeing(self._by_digest.get(digest, ())) for digest in document.digests]
            return [[stored.id for stored in own] for own in alike] if all(alike) else None
        return [
            [stored.id for stored in own if stored.position == values[POSITION]]
            or [stored.id for stored in own]
            for values, own in zip(document.sentences, named, strict=True)
        ]


def _agree(given: object, stored: object) -> bool:
    return given is None or stored is None or given == stored
