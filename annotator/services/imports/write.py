"""Write one batch of documents: leave out duplicates, then insert documents, sentences, labels and causes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from annotator.db import bulk
from annotator.models import Company, CompanyKey, Document, Duplicate, Import, ImportedFile, Mention, Sentence
from annotator.services.companies import names
from annotator.services.companies.resolver import MAX_CACHED, CompanyResolver
from annotator.services.imports.documents import Destination, PreparedDocument, fingerprint
from annotator.services.imports.filings import MAX_REPORTED_COPIES, FilingMatcher
from annotator.services.jobs.runner import Run
from annotator.services.labelling import imported

SENTENCE_FIELDS = ("imported_in", "document", "position", "text", "section", "page", "folded", "digest")
DOCUMENT_FIELDS = ("imported_in", "company", "mention", "name", "date", "details", "fingerprint")
DUPLICATE_FIELDS = ("imported_in", "document", "mention", "labels", "causes")


class Naming(NamedTuple):
    company: int | None = None
    mention: int | None = None


def _as_json(answers: Sequence[object] | None) -> str | None:
    return orjson.dumps(answers).decode() if answers else None


class BatchWriter:
    def __init__(self, run: Run, incoming: Import) -> None:
        self.run = run
        self.incoming = incoming
        self.forget_companies()

    def forget_companies(self) -> None:
        self._resolver = CompanyResolver(self.run.project)
        self._namings: dict[tuple[str, str], Naming] = {}

    def write(self, batch: Sequence[PreparedDocument], report: ImportedFile) -> None:
        with self.run.writing():
            namings = self._name_companies(batch)
            ids, new, originals = self._sort_out(batch, namings, report)
            older = set(
                Document.objects.filter(id__among=ids.values())
                .exclude(imported_in=self.incoming)
                .values_list("id", flat=True)
            )
            ids |= self._insert_documents([(batch[place], namings[place]) for place in new])
            source = self.incoming.pk
            sentences = [
                (source, ids[batch[place].fingerprint], *row)
                for place in new
                for row in batch[place].sentences
            ]
            bulk.insert(Sentence, SENTENCE_FIELDS, sentences)
            placed = [
                (ids[key], each, naming)
                for key, each, naming in zip(originals, batch, namings, strict=True)
                if key is not None
            ]
            # Also for a duplicate, since the same text may come back with its labels filled in.
            report.labels += imported.add_labels(
                self.incoming, [(pk, each.labels) for pk, each, _ in placed if each.labels]
            )
            report.confirmations += imported.add_causes(
                self.incoming, [(pk, each.causes) for pk, each, _ in placed if each.causes]
            )
            held = (
                (source, pk, naming.mention, _as_json(each.labels), _as_json(each.causes))
                for pk, each, naming in placed
                if pk in older
            )
            bulk.insert(Duplicate, DUPLICATE_FIELDS, held)
            report.documents += len(new)
            report.sentences += len(sentences)
            report.duplicates += len(batch) - len(new)
            report.save(
                update_fields=["labels", "confirmations", "documents", "sentences", "duplicates", "copies"]
            )

    def _name_companies(self, batch: Sequence[PreparedDocument]) -> list[Naming]:
        if len(self._namings) > MAX_CACHED:
            self.forget_companies()
        written = [(each.company, each.code) for each in batch]
        unseen = [pair for pair in dict.fromkeys(written) if pair not in self._namings]
        found = {pair: pk for pair, pk in zip(unseen, self._resolver.resolve(unseen), strict=True) if pk}
        before = bulk.newest_id(Mention)
        bulk.insert(
            Mention,
            ("imported_in", "company", "name", "code"),
            ((self.incoming.pk, pk, *pair) for pair, pk in found.items()),
        )
        added = Mention.objects.filter(id__gt=before, imported_in=self.incoming)
        self._namings |= dict.fromkeys(unseen, Naming())
        for pk, company, name, code in added.values_list("id", "company", "name", "code"):
            self._namings[name, code] = Naming(company, pk)
        return [self._namings[pair] for pair in written]

    def _sort_out(
        self, batch: Sequence[PreparedDocument], namings: list[Naming], report: ImportedFile
    ) -> tuple[dict[int, int], list[int], list[int | None]]:
        """The stored documents' ids by fingerprint; the places of the new ones; and the fingerprint that each goes by.

        A filing that is only nearly the same goes by none: this import does not hold the other one's text.
        """
        possible = self._possible_fingerprints(batch, namings)
        stored = Document.objects.filter(fingerprint__among=[key for keys in possible for key in keys])
        ids = dict(stored.values_list("fingerprint", "id"))
        known = set(ids)
        filings = FilingMatcher(self.incoming)
        new = []
        originals: list[int | None] = []
        for place, (each, keys) in enumerate(zip(batch, possible, strict=True)):
            original = next(filter(known.__contains__, keys), None)
            if original is None and (copy := filings.match(each, namings[place].company)):
                if len(report.copies) < MAX_REPORTED_COPIES:
                    report.copies.append(copy)
            elif original is None:
                original = each.fingerprint
                known.add(original)
                new.append(place)
            originals.append(original)
        return ids, new, originals

    def _possible_fingerprints(
        self, batch: Sequence[PreparedDocument], namings: list[Naming]
    ) -> list[list[int]]:
        """Each document's own, those under its company's other names and codes, and that of one edited to be like it."""
        spellings = self._spellings({naming.company for naming in namings if naming.company})
        edited = self._edited()
        destination = Destination(self.incoming.project_id, self.incoming.purpose)
        possible = []
        for each, naming in zip(batch, namings, strict=True):
            own = each.code or names.name_key(each.company)
            others = [
                fingerprint(destination, each.identifier, spelling, each.date, each.digests)
                for spelling in spellings[naming.company]
                if spelling != own
            ]
            if edited and (
                original := edited.get((naming.company, each.date, Document.digest_of(each.digests)))
            ):
                others.append(original)
            possible.append([each.fingerprint, *others])
        return possible

    @staticmethod
    def _spellings(companies: set[int]) -> defaultdict[int | None, list[str]]:
        spellings: defaultdict[int | None, list[str]] = defaultdict(list)
        for company, key in CompanyKey.objects.filter(company__among=companies).values_list("company", "key"):
            spellings[company].append(key.removeprefix("code:"))
        corrected = Company.objects.filter(id__among=companies).exclude(former_codes=[])
        for company, codes in corrected.values_list("id", "former_codes"):
            spellings[company] += codes
        return spellings

    def _edited(self) -> dict[tuple[int | None, str | None, int | None], int]:
        """Fingerprints by company, date and text. People edit one at a time, so there are few."""
        sources = Import.objects.filter(project=self.run.project, purpose=self.incoming.purpose)
        found = Document.objects.filter(imported_in__in=list(sources), edited_digest__isnull=False)
        return {
            (
                each.company_id,
                each.date.isoformat() if each.date else None,
                each.edited_digest,
            ): each.fingerprint
            for each in found
        }

    def _insert_documents(self, documents: list[tuple[PreparedDocument, Naming]]) -> dict[int, int]:
        """Fingerprint -> id."""
        source = self.incoming.pk
        before = bulk.newest_id(Document)
        rows = (
            (source, *naming, each.name, each.date, each.details, each.fingerprint)
            for each, naming in documents
        )
        bulk.insert(Document, DOCUMENT_FIELDS, rows)
        added = Document.objects.filter(id__gt=before, id__lte=bulk.newest_id(Document))
        return dict(added.values_list("fingerprint", "id"))
