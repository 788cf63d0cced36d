"""Reading an uploaded user dictionary."""

import csv
import io
import itertools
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
_HEADER = re.compile(
    "(?:登録|専門|ユーザー?)?(?:用語|単語|語|語句|語彙)名?|見出し語?|表記|表層形?|キーワード|(?:key)?words?|terms?|surface",
    re.IGNORECASE,
)
_JSON = re.compile(r'\s*(?:\{|\[\s*[\["{])')
_TOP_ROWS = 5  # A title may stand above the header.


def read_words(data: bytes) -> list[str]:
    """The words of a list, normalised, once each: one a line, or a column of a CSV or TSV."""
    if len(data) > MAX_BYTES:
        raise InputError("A word list may be %(limit)s MB at most.", limit=MAX_BYTES // MEGABYTE)
    words: dict[str, None] = {}
    text = decode(data)
    if _JSON.match(text):
        raise InputError("This is JSON, not a word list. Write one word on each line.")
    for row, word in _word_column(text):
        if len(word) > MAX_WORD_LENGTH or not word.isprintable() or word.endswith("。"):
            raise InputError(
                "Row %(row)s is not a word. Write one word of up to %(limit)s characters on each line.",
                row=row,
                limit=MAX_WORD_LENGTH,
            )
        if word:
            words[word] = None
        if len(words) > MAX_WORDS:
            raise InputError("A word list may hold %(limit)s words at most.", limit=MAX_WORDS)
    if not any(character.isalpha() for word in words for character in word):
        raise InputError("The file holds no words. Write one word on each line.")
    if len(words) <= _FEW_WORDS and _GARBLED.search(text) and not _LEGIBLE.search(text):
        raise InputError(
            "The list reads as “%(word)s”, and is too short to be sure of its encoding. "
            "Write its words in full-width characters, and save it as UTF-8.",
            word=next(iter(words)),
        )
    return list(words)


def _word_column(text: str) -> Iterator[tuple[int, str]]:
    """Each row's number and word: from the column that a header names, or else the first that is not numbers."""
    rows = enumerate(_rows(text), 1)
    top = list(itertools.islice(rows, _TOP_ROWS))
    headers = [
        (number, place)
        for number, cells in top
        for place, cell in enumerate(cells)
        if _HEADER.fullmatch(normalise(cell))
        if len(cells) > 1 or number == 1
    ]
    if headers:
        header_row, column = headers[0]
    else:
        header_row, column = 0, _unnamed_column([cells for _, cells in top if any(cells)])
    for number, cells in itertools.chain(top[header_row:], rows):
        yield number, normalise(cells[column]) if column < len(cells) else ""


def _unnamed_column(top: list[list[str]]) -> int:
    is_numbered = [len(cells) > 1 and normalise(cells[0]).isdigit() for cells in top]
    if top and all(is_numbered):
        return 1
    holds_sentences = any(cell.strip().endswith("。") for cells in top for cell in cells[1:])
    if any(is_numbered) or holds_sentences:
        raise InputError("It is not clear which column holds the words. Give that column the header 用語.")
    return 0


def _rows(text: str) -> Iterator[list[str]]:
    done = 0
    try:
        # Strict, or one stray quote would swallow the lines after it.
        for cells in csv.reader(io.StringIO(text.replace("\t", ","), newline=""), strict=True):
            yield cells
            done += 1
    except csv.Error:
        raise InputError(
            "Row %(row)s has a stray quotation mark or is too long. Write one word on each line.",
            row=done + 1,
        ) from None
