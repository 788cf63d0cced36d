"""A document on its way from a reader to the database."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from annotator.services.companies import names
from extractor import readers
from extractor.sentences import FACTOR
from extractor.sentences import Sentence as Row
from extractor.text import titles
from extractor.text.attributes import NUMBER
from extractor.text.identity import digest, fold

POSITION, TEXT, DIGEST = 0, 1, -1  # Their places among a sentence's values.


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
    kind: str = ""
    period: str = ""
    title: str = ""
    number: str = ""
    attributes: dict[str, str] | None = None  # Its company's, but for the number.
    is_published: bool = False  # For a row of a list of companies, which has no sentences.
    # For each sentence, a list of [source, label, score, reason], or None.
    predictions: list[Any] | None = None

    @property
    def written(self) -> names.Written:
        return names.Written(self.company, self.code, self.number)

    @property
    def digests(self) -> list[int]:
        return [values[DIGEST] for values in self.sentences]


class Destination(NamedTuple):
    project_id: int
    purpose: str  # An `Import.Purpose`.


def lists_for(purpose: str) -> readers.Lists:
    if purpose == "companies":
        return "all"
    return "recognised" if purpose == "corpus" else "none"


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
    number, attributes = document.attributes.get(NUMBER, ""), document.attributes
    if number:
        attributes = {name: value for name, value in attributes.items() if name != NUMBER}
    company = spelling_of(document.company, document.code, number)
    date = document.date.isoformat() if document.date else None
    texts = [(sentence.section, sentence.text) for sentence in document.sentences]
    description = titles.describe(document.name, company, document.date, document.details, texts)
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
        kind=description.kind,
        period=description.period,
        title=description.title(document.name, document.date),
        number=number,
        attributes=attributes if attributes and incoming.purpose != "reference" else None,
        is_published=isinstance(document, readers.ListedCompany) and document.is_published,
        predictions=_predictions(document) if incoming.purpose == "corpus" else None,
    )


def _predictions(document: readers.Document) -> list[Any] | None:
    if not any(sentence.predictions for sentence in document.sentences):
        return None
    return [
        [(each.source, each.label, each.score, each.reason) for each in sentence.predictions] or None
        for sentence in document.sentences
    ]


def spelling_of(name: str, code: str, number: str) -> str:
    """What stands for the company in a fingerprint."""
    return code or names.number_key(number) or names.name_key(name)


def fingerprint(
    incoming: Destination, identifier: str, company: str, date: str | None, digests: list[int]
) -> int:
    """Blind to the file's name and encoding. It holds the project, so one index serves every project.

    `company` is a `spelling_of` it.
    """
    return digest(f"{incoming.project_id} {incoming.purpose}\n{identifier}\n{company}\n{date}\n{digests}")


def is_filing(details: Mapping[str, str]) -> bool:
    """By what only a filing's cover gives. A note's details are who went, and where."""
    return not details.keys().isdisjoint(("period", "title", "edinet_code"))
