"""PDF files with a text layer."""

import re
import threading
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import fields, pdf_layout
from extractor.readers.cover import read_cover
from extractor.readers.documents import Document, Skipped, Source, build_document
from extractor.readers.pdf_glyphs import Strip, strips
from extractor.text.prose import filing_sentences

_PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even for different files."""

_KANA = re.compile("[ぁ-ん]")


def read(source: Source) -> Iterator[Document | Skipped]:
    limits.check_size(source.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    with _PDFIUM:
        pages, pictures = _pages(source)
    garbled = [number for number, page in enumerate(pages, 1) if _is_garbled("".join(s.text for s in page))]
    if 2 * len(garbled) > sum(map(bool, pages)):
        raise InputError(
            "The PDF's text layer is garbled (mojibake), though its pages may look right. "
            "Import the filing's XBRL or HTML, or run OCR on the PDF."
        )
    legible = [
        [] if number in garbled else [strip for strip in page if not _is_garbled(strip.text)]
        for number, page in enumerate(pages, 1)
    ]
    sentences = filing_sentences(pdf_layout.lines(legible))
    if not sentences:
        _refuse_empty(pages, pictures)
    if unread := sorted({*garbled, *pictures}):
        error = InputError(
            "These pages are scanned, damaged or garbled, and were left out: %(pages)s. Run OCR on them.",
            pages=fields.short(", ".join(map(str, unread))),
        )
        yield Skipped(source.name, error)
    cover = read_cover([line for page in legible[:3] for line in _whole_lines(page)])
    yield from build_document(source.name, sentences, cover)


def _pages(source: Source) -> tuple[list[list[Strip]], list[int]]:
    """The text of each page, and the numbers of the pages that are only a picture or cannot be loaded."""
    pages: list[list[Strip]] = []
    pictures = []
    with _open(source) as document:
        if (count := len(document)) > limits.MAX_PAGES:
            raise InputError("The PDF has more than %(limit)s pages. Split it.", limit=limits.MAX_PAGES)
        for index in range(count):
            source.progress(index / count)
            try:
                page = document[index]
                pages.append(strips(page))
                unread = sum(len(strip.text) for strip in pages[-1]) < 50 and _is_picture(page)
                page.close()
            except pdfium.PdfiumError:
                pages[index:] = [[]]
                unread = True
            if unread:
                pictures.append(index + 1)
    return pages, pictures


def _open(source: Source) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source.path.read_bytes())
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("The PDF needs a password to open. Save a copy without one.") from None
        raise InputError("The PDF is damaged or cut short. Download it again.") from None


def _is_picture(page: pdfium.PdfPage) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > 0.6 * width * height


def _is_garbled(text: str) -> bool:
    """A font without a Unicode map gives glyph numbers, which fall far outside Japan's character set."""
    if text.isascii():
        return False
    wide = [character for character in text if not character.isascii()]
    strange = "".join(wide).encode("cp932", "replace").count(b"?")
    return strange >= 4 and strange > 0.3 * len(wide)


def _refuse_empty(pages: list[list[Strip]], pictures: list[int]) -> None:
    if not any(pages) or 2 * len(pictures) > len(pages):
        raise InputError("The PDF is a scan or a drawing, with no text to read. Run OCR on it first.")
    if not any(_KANA.search(strip.text) for page in pages for strip in page):
        raise InputError(
            "The PDF has no Japanese text: it is in another language, or its text layer is garbled."
        )
    raise InputError("The PDF has tables and captions, but no sentences.")


def _whole_lines(page: list[Strip]) -> Iterator[str]:
    """Lines from edge to edge, which puts a cover's captions beside their values."""
    row, top = 0, float("-inf")
    placed = []
    for strip in sorted(page, key=lambda strip: strip.top):
        if strip.top - top > strip.em / 2:
            row, top = row + 1, strip.top
        placed.append((row, strip.left, strip.text))
    for _, parts in groupby(sorted(placed), key=lambda part: part[0]):
        yield " ".join(text for _, _, text in parts)
