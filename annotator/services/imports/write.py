"""Write one batch of documents: leave out duplicates, then insert documents, sentences, and what is said of them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from annotator.db import bulk
from annotator.models import Company, CompanyKey, Document, Duplicate, Import, ImportedFile, Sentence
from annotator.services.companies import names
from annotator.services.imports.documents import Destination, PreparedDocument, fingerprint, spelling_of
from annotator.services.imports.filings import MAX_REPORTED_COPIES, FilingMatcher
from annotator.services.imports.matching import Matches, SentenceMatcher
from annotator.services.imports.mentions import MentionWriter, Naming
from annotator.services.imports.predictions import add_predictions
from annotator.services.jobs.runner import Run
from annotator.services.labelling import imported

SENTENCE_FIELDS = ("imported_in", "document", "position", "text", "section", "page", "folded", "digest")
DOCUMENT_FIELDS = ("imported_in", "company", "mention", "name", "date", "details", "fingerprint")
TITLE_FIELDS = ("kind", "period", "title")
DUPLICATE_FIELDS = ("imported_in", "document", "mention", "labels", "causes")
COUNTED = (
    "labels",
    "confirmations",
    "documents",
    "sentences",
    "duplicates",
    "copies",
    "listed",
    "predictions",
    "unmatched",
)

Matched = tuple[PreparedDocument, Matches]


class _Sorted(NamedTuple):
    """What is to become of a batch's documents."""

    ids: dict[int, int]  # Of the stored ones, by fingerprint.
    new: list[int]  # Their places in the batch.
    # The fingerprint that each goes by. None where this import does not hold the stored text: for a filing
    # that is only nearly the same, and for the matched ones.
    originals: list[int | None]
    matched: list[Matched]


def _as_json(answers: Sequence[object] | None) -> str | None:
    return orjson.dumps(answers).decode() if answers else None


def _count(batch: Sequence[PreparedDocument], files: Sequence[ImportedFile], new: set[int]) -> None:
    for place, (document, file) in enumerate(zip(batch, files, strict=True)):
        if place in new:
            file.documents += 1
            file.sentences += len(document.sentences)
        else:
            file.duplicates += 1


class BatchWriter:
    def __init__(self, run: Run, incoming: Import) -> None:
        self.run = run
        self.incoming = incoming
        self.forget_companies()

    def forget_companies(self) -> None:
        self.mentions = MentionWriter(self.incoming)

    def write(self, batch: Sequence[PreparedDocument], report: ImportedFile) -> None:
        listed = [each for each in batch if not each.sentences]
        batch = [each for each in batch if each.sentences]
        matcher = SentenceMatcher(report, batch)
        with self.run.writing():
            self.mentions.add_entries(listed)
            report.listed += len(listed)
            placed, matched = self.write_text(batch, [report] * len(batch), matcher)
            # Also for a duplicate, since the same text may come back with its labels filled in.
            self._add_answers(placed, matched, report)
            report.save(update_fields=COUNTED)

    def write_text(
        self,
        batch: Sequence[PreparedDocument],
        files: Sequence[ImportedFile],
        matcher: SentenceMatcher | None = None,
    ) -> tuple[list[tuple[int, PreparedDocument]], list[Matched]]:
        """Inside a transaction. `files` has each document's, which the caller saves with its new counts.

        Returns the documents that this import holds, each with its id, and those that the matcher found.
        """
        namings = self.mentions.name_companies(batch)
        ids, new, originals, matched = self._sort_out(batch, namings, matcher, files)
        older = set(
            Document.objects.filter(id__among=ids.values())
            .exclude(imported_in=self.incoming)
            .values_list("id", flat=True)
        )
        ids |= self._insert_documents([(batch[place], namings[place]) for place in new])
        source = self.incoming.pk
        sentences = (
            (source, ids[batch[place].fingerprint], *row) for place in new for row in batch[place].sentences
        )
        bulk.insert(Sentence, SENTENCE_FIELDS, sentences)
        placed = [
            (ids[key], each, naming)
            for key, each, naming in zip(originals, batch, namings, strict=True)
            if key is not None
        ]
        held = (
            (source, pk, naming.mention, _as_json(each.labels), _as_json(each.causes))
            for pk, each, naming in placed
            if pk in older
        )
        bulk.insert(Duplicate, DUPLICATE_FIELDS, held)
        _count(batch, files, set(new))
        return [(pk, each) for pk, each, _ in placed], matched

    def _add_answers(
        self, placed: list[tuple[int, PreparedDocument]], matched: list[Matched], report: ImportedFile
    ) -> None:
        """Of several sentences that a row stands for, each gets its predictions, and the first a person's answer."""
        labels = imported.by_sentence((pk, each.labels) for pk, each in placed)
        causes = imported.by_sentence((pk, each.causes) for pk, each in placed)
        predictions = imported.by_sentence((pk, each.predictions) for pk, each in placed)
        for each, matches in matched:
            for place, (digest, ids) in enumerate(zip(each.digests, matches, strict=True)):
                if not ids:
                    report.unmatched += 1
                    continue
                if each.labels and (label := each.labels[place]):
                    labels.append((ids[0], digest, label))
                if each.causes and each.causes[place] is not None:
                    causes.append((ids[0], digest, each.causes[place]))
                if each.predictions and each.predictions[place]:
                    predictions += [(pk, digest, each.predictions[place]) for pk in ids]
        report.labels += imported.add_labels(self.incoming, labels)
        report.confirmations += imported.add_causes(self.incoming, causes)
        report.predictions += add_predictions(report, predictions)

    def _sort_out(
        self,
        batch: Sequence[PreparedDocument],
        namings: list[Naming],
        matcher: SentenceMatcher | None,
        files: Sequence[ImportedFile],
    ) -> _Sorted:
        possible = self._possible_fingerprints(batch, namings)
        stored = Document.objects.filter(fingerprint__among=[key for keys in possible for key in keys])
        found = _Sorted(dict(stored.values_list("fingerprint", "id")), [], [], [])
        known = set(found.ids)
        filings = FilingMatcher(self.incoming)
        for place, (each, keys) in enumerate(zip(batch, possible, strict=True)):
            original, company = next(filter(known.__contains__, keys), None), namings[place].company
            if matcher and (matches := matcher.match(each, company, is_duplicate=original is not None)):
                original = None
                found.matched.append((each, matches))
            elif original is None and (copy := filings.match(each, company)):
                if len(files[place].copies) < MAX_REPORTED_COPIES:
                    files[place].copies.append(copy)
            elif original is None:
                original = each.fingerprint
                known.add(original)
                found.new.append(place)
            found.originals.append(original)
        return found

    def _possible_fingerprints(
        self, batch: Sequence[PreparedDocument], namings: list[Naming]
    ) -> list[list[int]]:
        """Each document's own, those under its company's other names and codes, and that of one edited to be like it."""
        spellings = self._spellings({naming.company for naming in namings if naming.company})
        edited = self._edited()
        destination = Destination(self.incoming.project_id, self.incoming.purpose)
        possible = []
        for each, naming in zip(batch, namings, strict=True):
            own, known = spelling_of(*each.written), spellings[naming.company]
            # The file may have been imported before, without its numbers or with them.
            if each.company and each.number:
                known = list(dict.fromkeys([*known, names.name_key(each.company)]))
            elif each.company and not each.code:
                known = [*known, *self.mentions.resolver.numbers.sharing(each.company)]
            others = [
                fingerprint(destination, each.identifier, spelling, each.date, each.digests)
                for spelling in known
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
            if not names.is_namesake_key(key):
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
            (
                source,
                *naming,
                each.name,
                each.date,
                each.details,
                each.fingerprint,
                each.kind,
                each.period,
                each.title or each.name,
            )
            for each, naming in documents
        )
        bulk.insert(Document, DOCUMENT_FIELDS + TITLE_FIELDS, rows)
        added = Document.objects.filter(id__gt=before, id__lte=bulk.newest_id(Document))
        return dict(added.values_list("fingerprint", "id"))
