"""From the rows of a table or of JSON to documents.

A row with a document and a position is one sentence of that document. Any other row is a document.
"""

import datetime
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import fields, limits
from extractor.readers.documents import Document, Skipped
from extractor.sentences import Sentence
from extractor.text.company import company_key
from extractor.text.normalise import clean
from extractor.text.prose import text_sentences

FIELDS = ("text", "document", "position", "company", "code", "date", "label", "section", "page")

Row = tuple[int, Sequence[str] | InputError]
"""A row's number, and either its values in the order of FIELDS or what is wrong with it."""

_Numbered = tuple[int, Sentence]


def documents(
    source: str,
    rows: Callable[[Progress], Iterable[Row]],
    identifiers: Callable[[], Iterable[str]],
    progress: Progress,
) -> Iterator[Document | Skipped]:
    """`identifiers` gives the document value of each of the `rows` again, as a cheaper pass to look ahead."""
    ahead: _Lookahead | None = None
    pending: dict[str, list[_Numbered]] = {}
    for index, (number, values) in enumerate(rows(progress)):
        if isinstance(values, InputError):
            yield Skipped(source, values, number)
            continue
        identifier = values[1] and fields.short(values[1])
        if identifier and ahead is None:
            ahead = _Lookahead(identifiers(), lambda: progress(0))
        try:
            sentence, placed = _sentence(values, identifier)
            if placed:
                pending.setdefault(identifier, []).append((number, sentence))
            elif not identifier:
                yield _split_row(sentence, fields.short(f"{source}:{number}"))
            else:
                alone = ahead and ahead.only[index]
                yield _split_row(sentence, identifier if alone else fields.short(f"{identifier}:{number}"))
        except InputError as error:
            if any(map(str.strip, values)):
                yield Skipped(source, error, number)
        if ahead and identifier in pending and ahead.last[index]:
            yield from _gather(source, pending.pop(identifier))
    for unfinished in pending.values():  # Left only where two identifiers share a hash.
        yield from _gather(source, unfinished)


class _Lookahead:
    """For each row, whether it is the last, or the only one, of its document. Keeps two bytes a row."""

    def __init__(self, identifiers: Iterable[str], still_working: Callable[[], None]) -> None:
        import numpy as np

        hashes = array("q")
        previous, key = None, 0
        for identifier in identifiers:
            if identifier != previous:
                previous, key = identifier, hash(fields.short(identifier))
            hashes.append(key)
            if not len(hashes) % 10_000:
                still_working()
        _, from_end, counts = np.unique(np.asarray(hashes)[::-1], return_index=True, return_counts=True)
        last, only = np.zeros((2, len(hashes)), dtype=bool)
        last[from_end] = True
        only[from_end[counts == 1]] = True
        self.last, self.only = last[::-1].tobytes(), only[::-1].tobytes()


def _sentence(values: Sequence[str], identifier: str) -> tuple[Sentence, bool]:
    """A row as one sentence, and whether it has a place in a document."""
    text, _, position, company, code, date, label, section, page = values
    text = clean(text)
    if len(text) <= 12 and fields.is_blank(text) and not text.strip().startswith(("なし", "不明", "未")):
        raise InputError("The row has no text.")
    place = fields.read_number(position) if position and identifier else None
    sentence = Sentence(
        text,
        identifier,
        place or 0,
        company and fields.read_name(company),
        code and fields.read_code(code),
        fields.read_date(date) if date else None,
        section and fields.read_name(section),
        fields.read_number(page) if page else None,
        fields.read_label(label) if label else None,
    )
    if place is not None:
        _check(text)
    return sentence, place is not None


def _check(text: str) -> None:
    if len(text) > limits.MAX_SENTENCE_CHARACTERS:
        raise limits.overlong_sentence(text)
    if text.isspace():
        raise InputError("The row has no text.")


def _split_row(row: Sentence, name: str) -> Document:
    identifier = row.document
    if row.label:  # A label judges the whole text, so the text stays whole.
        row.text = row.text.strip() or row.text
        sentences = [row]
    elif not (sentences := text_sentences(row.text)):
        raise InputError("The row's text holds no sentence: “%(text)s”.", text=fields.short(row.text[:40]))
    for position, sentence in enumerate(sentences):
        _check(sentence.text)
        sentence.document = name
        sentence.position = position
        sentence.company = row.company
        sentence.code = row.code
        sentence.date = row.date
        sentence.section = sentence.section or row.section
        sentence.page = row.page
    return Document(name, sentences, row.company, row.code, row.date, identifier)


def _gather(source: str, rows: list[_Numbered]) -> Iterator[Document | Skipped]:
    """The document of some sentence rows, or the several where companies or days share an identifier."""
    identifier = rows[0][1].document
    groups = _by_company_and_date(rows)
    for group in groups:
        name = identifier if len(groups) == 1 else fields.short(f"{identifier}:{group[0][0]}")
        by_position: dict[int, Sentence] = {}
        company, code, date = "", "", None
        for number, sentence in group:
            company, code, date = company or sentence.company, code or sentence.code, date or sentence.date
            if by_position.setdefault(sentence.position, sentence) is not sentence:
                error = InputError(
                    "Document “%(document)s” already has a sentence at position %(position)s.",
                    document=identifier,
                    position=sentence.position,
                )
                yield Skipped(source, error, number)
        sentences = sorted(by_position.values(), key=attrgetter("position"))
        for sentence in sentences:
            sentence.document, sentence.company, sentence.code, sentence.date = name, company, code, date
        yield Document(name, sentences, company, code, date, identifier)


def _by_company_and_date(rows: list[_Numbered]) -> list[list[_Numbered]]:
    """A row that leaves the company or the date empty belongs with the row above it."""
    company = next((sentence.company for _, sentence in rows if sentence.company), "")
    date = next((sentence.date for _, sentence in rows if sentence.date), None)
    if all(sentence.company in (company, "") and sentence.date in (date, None) for _, sentence in rows):
        return [rows]
    groups: dict[tuple[str, datetime.date | None], list[_Numbered]] = {}
    for row in rows:
        company, date = row[1].company or company, row[1].date or date
        groups.setdefault((company_key(company), date), []).append(row)
    return list(groups.values())
