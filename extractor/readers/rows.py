"""From the rows of a table or of JSON to documents.

A row with a document and a position is one sentence of that document. Any other row is a document.
"""

import datetime
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from extractor.base import limits
from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import columns, fields
from extractor.readers.causes import offsets
from extractor.readers.causes.values import read_causes
from extractor.readers.documents import Document, LabelsBy, Skipped
from extractor.readers.labels import predictions
from extractor.readers.labels.unread import Unread, causes_at_fault, causes_from_model, prediction_of_several
from extractor.sentences import Prediction, Sentence
from extractor.text import garbled
from extractor.text.company import company_key
from extractor.text.dates import is_ambiguous
from extractor.text.normalise import clean
from extractor.text.prose import text_sentences

_OF_SENTENCE = ("text", "document", "position", "company", "code", "date", "label", "section", "page")
FIELDS = (
    *_OF_SENTENCE,
    "label_source",
    "p_factor",
    "causes_source",
    "causes",
    *predictions.FIELDS,
    predictions.OF_TOOL,
)
TEXT, DOCUMENT, DATE, LABEL_SOURCE, CAUSES = map(
    FIELDS.index, ("text", "document", "date", "label_source", "causes")
)

Row = tuple[int, Sequence[Any] | InputError, dict[str, str] | None]
"""A row's number, either its values in the order of FIELDS or what is wrong with it, and its company's attributes.

The values are text, but for the causes, which may also be a JSON value or a tool's spans, and a tool's predictions.
"""

_KANA_OR_KANJI = re.compile("[ぁ-ん一-鿿]")
_Numbered = tuple[int, Sentence]


def documents(
    source: str,
    rows: Callable[[Progress], Iterable[Row]],
    identifiers: Callable[[], Iterable[object]],
    progress: Progress,
    unread: Unread,
    headers: Mapping[str, str],
    dropped_columns: tuple[str, ...],
    labels_by: LabelsBy,
) -> Iterator[Document | Skipped]:
    """`identifiers` is a cheaper pass to look ahead with: the document value of row 1, of row 2 and so on.

    `unread` counts the labels that were left out, here or by `rows`, and is reported at the end.
    `headers` are those of the fields that the file has.
    """
    read_date = fields.read_month if columns.is_month(headers.get("date", "")) else fields.read_date
    separator = predictions.Separator(labels_by, headers.get("predicted", ""), unread)
    lookahead: _Lookahead | None = None
    pending: dict[str, list[_Numbered]] = {}
    described: dict[int, dict[str, str]] = {}  # The attributes in the pending rows, by their numbers.
    as_written = identifier = ""
    for number, values, attributes in rows(progress):
        if isinstance(values, InputError):
            yield Skipped(source, values, number)
            continue
        if values[DOCUMENT] != as_written:
            as_written = values[DOCUMENT]
            identifier = fields.short(as_written)
            lookahead = lookahead or _Lookahead(identifiers(), lambda: progress(0))
        try:
            sentence, placed = _sentence(values, identifier, separator)
            try:
                sentence.date = read_date(values[DATE]) if values[DATE] else None
            except InputError:
                if not is_ambiguous(values[DATE]):
                    raise
                yield Skipped(source, fields.left_undated(values[DATE]), number, is_notice=True)
            document = None
            if placed:
                pending.setdefault(identifier, []).append((number, sentence))
                if attributes:
                    described[number] = attributes
            elif identifier and lookahead and lookahead.is_only[number - 1]:
                document = _split_row(sentence, identifier)
            else:
                document = _split_row(sentence, fields.short(f"{identifier or source}:{number}"))
            if sentence.predictions and document:
                _pass_on_predictions(sentence, document, unread)
            if values[CAUSES] != "":
                if separator.is_all_from_model:
                    unread[causes_from_model] += 1
                elif fault := _add_causes(values, sentence, document, unread):
                    yield Skipped(source, fault, number, is_notice=True)
            if document:
                document.attributes, document.dropped_columns = attributes or {}, dropped_columns
                yield document
        except InputError as error:
            if any(map(str.strip, values[:CAUSES])):
                yield Skipped(source, error, number)
        if lookahead and lookahead.is_last[number - 1] and identifier in pending:
            yield from _placed_documents(source, pending.pop(identifier), described, dropped_columns)
    for unfinished in pending.values():  # Left only where the last row was unusable, or two hashes met.
        yield from _placed_documents(source, unfinished, described, dropped_columns)
    for reason, count in unread.items():
        yield Skipped(source, reason(count), is_notice=True)


class _Lookahead:
    """For each row, whether it is the last, or the only one, of its document. Keeps two bytes a row."""

    def __init__(self, identifiers: Iterable[object], heartbeat: Callable[[], None]) -> None:
        import numpy as np

        hashes = array("q")
        unread = iter(identifiers)
        while batch := list(islice(unread, 10_000)):
            texts = [value if type(value) is str else fields.as_text(value) for value in batch]
            hashes.extend(map(hash, fields.all_short(texts)))
            heartbeat()
        _, from_end, counts = np.unique(np.asarray(hashes)[::-1], return_index=True, return_counts=True)
        is_last, is_only = np.zeros((2, len(hashes)), dtype=bool)
        is_last[from_end] = True
        is_only[from_end[counts == 1]] = True
        self.is_last, self.is_only = is_last[::-1].tobytes(), is_only[::-1].tobytes()


def _sentence(
    values: Sequence[str], identifier: str, separator: predictions.Separator
) -> tuple[Sentence, bool]:
    """A row as one sentence, still without its date, and whether it has a place in a document."""
    (
        text,
        _,
        position,
        company,
        code,
        _,
        label,
        section,
        page,
        label_source,
        p_factor,
        _,
        _,
        predicted,
        _,
        _,
        of_tool,
    ) = values
    text = clean(text)
    place = fields.read_number(position) if position and identifier else None
    # A "-" or "N/A" stands for no text, unless someone has placed and labelled it as a sentence.
    doubtful = len(text) <= 8 and not (label and place is not None) and not _KANA_OR_KANJI.search(text)
    if not text or text.isspace() or (doubtful and fields.is_blank(text)):
        raise InputError("The row has no text.")
    predicted_by_models: tuple[Prediction, ...] = ()
    if label_source or p_factor or predicted or of_tool or separator.is_all_from_model:
        label, predicted_by_models = separator.separate(label, label_source, p_factor, values[CAUSES + 1 :])
    sentence = Sentence(
        text,
        identifier,
        place or 0,
        company and fields.read_name(company),
        code and fields.read_code(code),
        None,
        section and fields.read_name(section),
        fields.read_number(page) if page else None,
        fields.read_label(label) if label else None,
    )
    if predicted_by_models:
        sentence.predictions = predicted_by_models
    if place is not None and len(text) > limits.MAX_SENTENCE_CHARACTERS:
        raise limits.overlong_sentence(text)
    return sentence, place is not None


def _pass_on_predictions(row: Sentence, document: Document, unread: Unread) -> None:
    """Unlike a label, a prediction does not keep a text whole: the text must be cut as it was without one."""
    if len(document.sentences) == 1:
        document.sentences[0].predictions = row.predictions
    else:
        unread[prediction_of_several] += 1


def _add_causes(
    values: Sequence[Any], row: Sentence, document: Document | None, unread: Unread
) -> InputError | None:
    """Give the causes to a sentence row, or to the sentences cut from a row. After a fault, all stay unknown."""
    text = values[TEXT]
    label_source, p_factor, causes_source, value = values[LABEL_SOURCE : CAUSES + 1]
    if not fields.is_blank(causes_source):  # A person may confirm the causes of a model's factor.
        label_source, p_factor = causes_source, ""
    is_from_model, has_score = (
        predictions.is_from_model(label_source, p_factor),
        not fields.is_blank(p_factor),
    )
    try:
        causes = read_causes(value, text, row.label, unread, is_from_model=is_from_model, has_score=has_score)
        if document is None:
            row.causes = causes
        elif causes is not None:
            shared = offsets.by_sentence(causes, clean(text), [each.text for each in document.sentences])
            for sentence, own in zip(document.sentences, shared, strict=True):
                sentence.causes = own
    except InputError as fault:
        unread[causes_at_fault] += 1
        return fault
    return None


def _split_row(row: Sentence, name: str) -> Document:
    identifier = row.document
    if garbled.is_garbled(row.text):
        raise garbled.error(row.text)
    if row.label:  # A label judges the whole text, so the text stays whole.
        row.text = row.text.strip()
        sentences = [row]
    elif not (sentences := text_sentences(row.text)):
        raise InputError("The row's text holds no sentence: “%(text)s”.", text=fields.short(row.text[:40]))
    for position, sentence in enumerate(sentences):
        if len(sentence.text) > limits.MAX_SENTENCE_CHARACTERS:
            raise limits.overlong_sentence(sentence.text)
        sentence.document = name
        sentence.position = position
        sentence.company = row.company
        sentence.code = row.code
        sentence.date = row.date
        sentence.section = sentence.section or row.section
        sentence.page = row.page
    return Document(name, sentences, row.company, row.code, row.date, identifier)


def _placed_documents(
    source: str, rows: list[_Numbered], described: dict[int, dict[str, str]], dropped_columns: tuple[str, ...]
) -> Iterator[Document | Skipped]:
    """The document of some sentence rows, or the several where companies or days share an identifier."""
    _, first = rows[0]
    identifier = first.document
    uniform = len({(sentence.company, sentence.code, sentence.date) for _, sentence in rows}) == 1
    groups = [rows] if uniform else _by_company_and_date(rows)
    for group in groups:
        by_position: dict[int, Sentence] = {}
        for number, sentence in group:
            if by_position.setdefault(sentence.position, sentence) is not sentence:
                error = InputError(
                    "Document “%(document)s” already has a sentence at position %(position)s.",
                    document=identifier,
                    position=sentence.position,
                )
                yield Skipped(source, error, number)
        _, first = group[0]
        sentences = [by_position[position] for position in sorted(by_position)]
        document = Document(first.document, sentences, first.company, first.code, first.date, identifier)
        document.dropped_columns = dropped_columns
        for number, _ in group if described else ():
            document.attributes |= described.pop(number, {})
        yield document


def _by_company_and_date(rows: list[_Numbered]) -> list[list[_Numbered]]:
    """A row that leaves the company or the date empty belongs with the row above it, and takes its values."""
    company = next((sentence.company for _, sentence in rows if sentence.company), "")
    date = next((sentence.date for _, sentence in rows if sentence.date), None)
    groups: dict[tuple[str, datetime.date | None], list[_Numbered]] = {}
    for number, sentence in rows:
        company, date = sentence.company or company, sentence.date or date
        sentence.company, sentence.date = company, date
        groups.setdefault((company_key(company), date), []).append((number, sentence))
    for group in groups.values():
        number, first = group[0]
        name = first.document if len(groups) == 1 else fields.short(f"{first.document}:{number}")
        code = next((sentence.code for _, sentence in group if sentence.code), "")
        for _, sentence in group:
            sentence.document, sentence.company, sentence.code = name, first.company, code
    return list(groups.values())
