"""PDF files with a text layer."""

import re
import threading
from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import fields, notes, pdf_forms, pdf_layout
from extractor.readers.cover import is_cover, read_cover
from extractor.readers.documents import Document, Skipped, Source, build_document
from extractor.readers.pdf_strips import Strip, strips
from extractor.text.prose import filing_sentences
from extractor.text.split import JAPANESE

_PDFIUM = threading.Lock()
"""pdfium may be used by one thread at a time, even for different files."""

_COVER_WITHIN = 8
"""Pages from the first."""
_WORDS = re.compile(f"[{JAPANESE}]{{4}}")
_KANA = re.compile("[ぁ-ん]")


def read(source: Source) -> Iterator[Document | Skipped]:
    limits.check_size(source.path.stat().st_size, limits.MAX_WHOLE_BYTES)
    with _PDFIUM:
        pages, pictures = _pages(source)
    garbled = [number for number, page in enumerate(pages, 1) if _is_garbled("".join(s.text for s in page))]
    legible = [
        [] if number in garbled else [strip for strip in page if not _is_garbled(strip.text)]
        for number, page in enumerate(pages, 1)
    ]
    found = list(_documents(source.name, legible))
    if not found:
        _refuse_empty(pages, pictures, garbled)
    if unread := sorted({*garbled, *pictures}):
        error = InputError(
            "These pages are scanned, damaged or garbled, and were left out: %(pages)s. Run OCR on them.",
            pages=_listed(unread),
        )
        yield Skipped(source.name, error)
    thinned = [number for number, page in enumerate(pages, 1) if len(legible[number - 1]) < len(page)]
    if partly := sorted(set(thinned) - set(unread)):
        error = InputError("Garbled lines on these pages were left out: %(pages)s.", pages=_listed(partly))
        yield Skipped(source.name, error, is_notice=True)
    yield from found


def _listed(numbers: list[int]) -> str:
    return fields.short(", ".join(map(str, numbers)))


def _documents(name: str, pages: list[list[Strip]]) -> Iterator[Document | Skipped]:
    front = [list(_whole_lines(page)) for page in pages[:_COVER_WITHIN]]
    # A title page and the contents may come before the cover.
    start = next((index for index, page in enumerate(front) if is_cover(page)), None)
    if start is None and pdf_forms.is_note(next(filter(None, pages), [])):
        return notes.documents(name, pdf_forms.lines(pages))
    if start is None:
        start = next((index for index, page in enumerate(front[:3]) if read_cover(page).company), 0)
    cover = read_cover([line for page in front[start : start + 3] for line in page])
    return build_document(name, filing_sentences(pdf_layout.lines(pages)), cover)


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
                unread = not _has_own_text(pages[-1]) and _is_picture(page)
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


def _has_own_text(page: list[Strip]) -> bool:
    """A scan may be stamped with a page number or a header. A slide over a picture has its title."""
    if sum(len(strip.text) for strip in page) >= 50:
        return True
    return any(0.1 < strip.height_on_page < 0.9 and _WORDS.search(strip.text) for strip in page)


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


def _refuse_empty(pages: list[list[Strip]], pictures: list[int], garbled: list[int]) -> None:
    if garbled:
        raise InputError(
            "The PDF's text layer is garbled (mojibake), though its pages may look right. "
            "Import the filing's XBRL or HTML, or run OCR on the PDF."
        )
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
