"""Word documents."""

import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import notes, zips
from extractor.readers.columns import is_header
from extractor.readers.documents import Document, Skipped, Source
from extractor.readers.xml import parse_xml
from extractor.text.headings import is_caption
from extractor.text.normalise import clean
from extractor.text.prose import text_lines
from extractor.text.wrapping import Line

# Deleted and moved text, furigana, and the second copy that Word keeps of each text box.
_INVISIBLE = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(source: Source) -> Iterator[Document | Skipped]:
    with source.path.open("rb") as file:
        if file.read(4) == b"\xd0\xcf\x11\xe0":
            raise InputError(
                "The document has a password, or is in Word's old format. Save it as a plain .docx."
            )
    with zips.open_zip(source.path) as archive:
        body, styles = _part(archive, r"word/document\d*\.xml"), _part(archive, r"word/styles\d*\.xml")
    if body is None:
        raise InputError("The file is not a Word document. Open it, and save it as .docx.")
    etree.strip_elements(body, *_INVISIBLE, with_tail=False)
    heading_styles = set() if styles is None else set(_heading_styles(styles))
    return notes.documents(source.name, _lines(body, heading_styles))


def _part(archive: zipfile.ZipFile, pattern: str) -> etree._Element | None:
    for member in archive.infolist():
        if re.fullmatch(pattern, member.filename):
            limits.check_size(member.file_size, limits.MAX_MARKUP_BYTES)
            return parse_xml(b"".join(zips.blocks(archive, member)))
    return None


def _attribute(element: etree._Element | None, name: str) -> str:
    """An attribute in either of Word's two namespaces."""
    return "" if element is None else element.get(f"{{{etree.QName(element).namespace}}}{name}", "")


def _heading_styles(styles: etree._Element) -> Iterator[str]:
    """Japanese Word gives its styles ids such as "1" and "a3", but keeps their English names."""
    for style in styles.iter("{*}style"):
        if re.fullmatch(r"heading \d|title|toc \d", _attribute(style.find("{*}name"), "val").lower()):
            yield _attribute(style, "styleId")


def _lines(parent: etree._Element, heading_styles: set[str]) -> Iterator[Line]:
    for element in parent.iterchildren("{*}*"):
        kind = etree.QName(element).localname
        if kind == "p":
            heading = _attribute(element.find("{*}pPr/{*}pStyle"), "val") in heading_styles
            for index, line in enumerate(text_lines(clean(_text(element)).split("\n"))):
                line.heading = heading and "。" not in line.text
                line.starts_block |= not index and element.find("{*}pPr/{*}numPr") is not None
                yield line
        if kind == "tr":
            yield from _row(
                [list(_lines(cell, heading_styles)) for cell in element.iterchildren("{*}tc", "{*}sdt")]
            )
        elif kind not in ("t", "rPr", "pPr"):
            yield from _lines(element, heading_styles)  # In a paragraph, this finds the text boxes.


def _text(element: etree._Element) -> str:
    kind = etree.QName(element).localname
    if kind == "t":
        return element.text or ""
    if kind in ("pPr", "rPr", "txbxContent"):
        return ""
    return _CHARACTERS.get(kind) or "".join(map(_text, element.iterchildren("{*}*")))


def _row(cells: list[list[Line]]) -> Iterator[Line]:
    """Forms are tables, with a caption in one cell and what it introduces in the next."""
    cells = [cell for cell in cells if cell]
    caption = ""
    for index, cell in enumerate(cells, 1):
        first = cell[0]
        first.starts_block = True
        if caption:
            first.text, caption = f"{caption}：{first.text}", ""
        elif len(cell) == 1 and len(cells) > 1 and is_caption(first.text):
            if index < len(cells) and notes.caption_field(first.text) and not is_header(cells[index][0].text):
                caption = first.text
                continue
            first.heading = True
        yield from cell
