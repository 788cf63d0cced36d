"""Plain text, and whatever else is a run of typed lines."""

import re
from collections.abc import Iterable, Iterator

from extractor.readers import columns, fields
from extractor.readers.cover import date_or_none, read_cover
from extractor.readers.documents import Cover, Document, Skipped, Source, build_document
from extractor.text.decoding import TextFile
from extractor.text.normalise import clean
from extractor.text.prose import plain_text_sentences, text_lines
from extractor.text.split import is_finished
from extractor.text.wrapping import Line

_PART_LINES = 20_000
"""A longer text is a corpus and not a note. It becomes several documents, so that memory stays bounded."""

_CAPTIONED = re.compile(r"[■□●○◆◇・]?\s?(?:【([^】]{1,10})】[:：]?|([^:：。]{1,10})[:：])\s*([^。]{1,60})")
_CLAUSE = re.compile("[^ぁ-ん][はがをで][^ぁ-ん]|、")
_DATE_CAPTION = re.compile(
    "(?:訪問|面談|往訪|開催|作成|記録|報告|実施)?(?:日付|日時|日|年月日)|date", re.IGNORECASE
)


def read(source: Source) -> Iterator[Document | Skipped]:
    return documents(source.name, text_lines(map(clean, TextFile(source.path).lines(source.progress))))


def documents(name: str, lines: Iterable[Line]) -> Iterator[Document | Skipped]:
    for number, (cover, part) in enumerate(_notes(lines), 1):
        if not cover.company:
            filing = read_cover([line.text for line in part])
            if filing.company:
                cover = filing
        yield from build_document(
            name if number == 1 else f"{name} ({number})", plain_text_sentences(part), cover
        )


def caption_field(caption: str) -> str:
    """What a caption such as 訪問先 introduces: "company", "code", "date" or nothing."""
    caption = "".join(caption.split())
    if _DATE_CAPTION.fullmatch(caption):
        return "date"
    for field in ("company", "code"):
        if columns.header_rank(field, caption) == columns.CERTAIN:
            return field
    return ""


def _notes(lines: Iterable[Line]) -> Iterator[tuple[Cover, list[Line]]]:
    """Lines such as 訪問先：X describe a note. When the same caption comes again, the next note has begun."""
    cover, part = Cover(), list[Line]()
    captions: dict[str, str] = {}
    given: set[str] = set()
    for line in lines:
        caption, field, value = _captioned(line.text)
        if field and captions.setdefault(field, caption) != caption:
            field = ""  # 取引先 under 訪問先 is the customer's customer.
        too_long = len(part) >= _PART_LINES * (1 if part and is_finished(part[-1].text) else 2)
        if too_long or field in given:
            yield cover, part
            # One customer's diary names the company once, and one day's report the date.
            cover, part = Cover(cover.company, cover.code, cover.date), []
            if not too_long:
                given = set()
        if not field:
            part.append(line)
            continue
        if field == "company" and "code" not in given:
            cover.code = ""
        setattr(cover, field, value)
        given.add(field)
    yield cover, part


def _captioned(text: str) -> tuple[str, str, object]:
    """A line's caption, the field that it introduces and the value; or blanks, for an ordinary line."""
    match = _CAPTIONED.fullmatch(text) if text[-1] != "。" else None
    caption, written = (match[1] or match[2], match[3]) if match else ("", "")
    field = caption and caption_field(caption)
    value: object = None
    if field == "company":
        value = None if _CLAUSE.search(written) else written
    elif field:
        value = date_or_none(written) if field == "date" else fields.read_code(written)
    return (caption, field, value) if value else ("", "", None)
