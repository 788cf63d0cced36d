"""A document on its way from a reader to the database."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from annotator.services.companies import names
from extractor import readers
from extractor.sentences import FACTOR
from extractor.sentences import Sentence as Row
from extractor.text.identity import digest, fold

TEXT, DIGEST = 1, -1  # Their places among a sentence's values.


def _sentence_values(sentence: Row) -> tuple[Any, ...]:
    """For `write.SENTENCE_FIELDS`, from `position` on. A plain tuple, since there are millions."""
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
    identifier: str = ""
    causes: list[Any] | None = None  # For each sentence, a list of `Cause.as_row`, or None.

    @property
    def digests(self) -> list[int]:
        return [values[DIGEST] for values in self.sentences]


class Destination(NamedTuple):
    project_id: int
    purpose: str  # An `Import.Purpose`.


def prepare_document(incoming: Destination, document: readers.Document) -> PreparedDocument:
    sentences = [_sentence_values(sentence) for sentence in document.sentences]
    digests = [values[DIGEST] for values in sentences]
    # To point to a cause is to say that the sentence is a factor, here as in the editor.
    labels = [sentence.label or (FACTOR if sentence.causes else None) for sentence in document.sentences]
    causes = [
        None if sentence.causes is None else [cause.as_row() for cause in sentence.causes]
        for sentence in document.sentences
    ]
    has_causes = any(own is not None for own in causes)
    company = document.code or names.name_key(document.company)
    date = document.date.isoformat() if document.date else None
    return PreparedDocument(
        fingerprint=fingerprint(incoming, document.identifier, company, date, digests),
        company=document.company,
        code=document.code,
        name=document.name,
        date=date,
        details=orjson.dumps(document.details).decode() if document.details else None,
        sentences=sentences,
        labels=labels if any(labels) and incoming.purpose == "corpus" else None,
        identifier=document.identifier,
        causes=causes if has_causes and incoming.purpose == "corpus" else None,
    )


def fingerprint(
    incoming: Destination, identifier: str, company: str, date: str | None, digests: list[int]
) -> int:
    """Blind to the file's name and encoding. It holds the project, so one index serves every project.

    `company` is a code, or else a name's key.
    """
    return digest(f"{incoming.project_id} {incoming.purpose}\n{identifier}\n{company}\n{date}\n{digests}")


def is_filing(details: Mapping[str, str]) -> bool:
    """By what only a filing's cover gives. A note's details are who went, and where."""
    return not details.keys().isdisjoint(("period", "title", "edinet_code"))
