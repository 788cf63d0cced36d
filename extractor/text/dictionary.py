"""Reading an uploaded user dictionary."""

import csv
import io
import re
from collections.abc import Iterator

from extractor.base.limits import MEGABYTE
from extractor.errors import InputError
from extractor.text.decoding import decode
from extractor.text.normalise import normalise

MAX_BYTES = 10 * MEGABYTE
MAX_WORDS = 50_000
MAX_WORD_LENGTH = 50

# A word or two of EUC-JP may be valid in another encoding too: 営業損失 as ｱﾄｶﾈﾂｻｼｺ, and 物流 as ʪή.
_FEW_WORDS = 5
_GARBLED = re.compile("[｡-ﾟ]|[\x80-\u07ff]{2}")
_LEGIBLE = re.compile("[ぁ-ヶ]|^[一-鿿]+\\r?$", re.MULTILINE)


def read_words(data: bytes) -> list[str]:
    """The words of a list, normalised, once each: one a line, or the first column of a CSV or TSV."""
    if len(data) > MAX_BYTES:
        raise InputError("A word list may be %(limit)s MB at most.", limit=MAX_BYTES // MEGABYTE)
    words: dict[str, None] = {}
    text = decode(data)
    for row, word in enumerate(_first_column(text), 1):
        if len(word) > MAX_WORD_LENGTH or not word.isprintable():
            raise InputError(
                "Row %(row)s is not a word. Write one word of up to %(limit)s characters on each line.",
                row=row,
                limit=MAX_WORD_LENGTH,
            )
        if word:
            words[word] = None
        if len(words) > MAX_WORDS:
            raise InputError("A word list may hold %(limit)s words at most.", limit=MAX_WORDS)
    if not words:
        raise InputError("The file holds no words. Write one word on each line.")
    if len(words) <= _FEW_WORDS and _GARBLED.search(text) and not _LEGIBLE.search(text):
        raise InputError(
            "The list reads as “%(word)s”, and is too short to be sure of its encoding. "
            "Write its words in full-width characters, and save it as UTF-8.",
            word=next(iter(words)),
        )
    return list(words)


def _first_column(text: str) -> Iterator[str]:
    done = 0
    try:
        # Strict, or one stray quote would swallow the lines after it.
        for cells in csv.reader(io.StringIO(text.replace("\t", ","), newline=""), strict=True):
            yield normalise(cells[0]) if cells else ""
            done += 1
    except csv.Error:
        raise InputError(
            "Row %(row)s has a stray quotation mark or is too long. Write one word on each line.",
            row=done + 1,
        ) from None
