"""From the glyphs of a PDF page to strips of text with a place: a line, or one cell's share of a line."""

from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractor.base.limits import MAX_PAGE_CHARACTERS
from extractor.errors import InputError
from extractor.text.normalise import clean

_Glyph = tuple[str, float, float, float, float]
"""A character, then its left, right, top and bottom. Text runs to the right, and lines run down."""

_CELL_GAP = 1.8
_WORD_GAP = 0.7
_SOFT_HYPHEN = "\x02"


@dataclass(slots=True)
class Strip:
    left: float
    right: float
    top: float
    bottom: float
    em: float
    """The width of a kanji."""
    text: str = ""
    height_on_page: float = 0
    """From 0 at the top to 1 at the bottom."""
    lefts: list[float] = field(default_factory=list)
    """Where each character of the text starts."""


def strips(page: pdfium.PdfPage) -> list[Strip]:
    glyphs, (top, bottom) = _upright(_glyphs(page), page.get_bbox())
    found: list[Strip] = []
    strip = None
    spaces = ""
    for character, left, right, upper, lower in glyphs:
        if character.isspace():
            spaces += character
            continue
        if strip and _on_line(strip, upper, lower) and left < strip.right - strip.em / 4:
            if _is_overprint(strip, character, left):
                continue
            if left < strip.lefts[-1] - strip.em:
                strip = None
        if not strip or not _on_line(strip, upper, lower) or _opens_cell(strip, left):
            strip = Strip(left, right, upper, lower, 0, height_on_page=(upper - top) / ((bottom - top) or 1))
            found.append(strip)
        elif spaces or left - strip.right > strip.em * _WORD_GAP:
            _add_space(strip, spaces, character, left)
        spaces = ""
        strip.text += character
        strip.lefts.append(left)
        strip.right = max(strip.right, right)
        em = (right - left) * (1.7 if character < "\u2000" else 1)  # Latin letters are narrower than kanji.
        if em > strip.em:
            strip.em = min(em, lower - upper) or em
            strip.top, strip.bottom = upper, lower
    for strip in found:
        strip.text = clean(strip.text).replace("\n", "").strip()
    return [strip for strip in found if strip.text]


def _glyphs(page: pdfium.PdfPage) -> list[_Glyph]:
    text = page.get_textpage()
    handle, box = text.raw, raw.FS_RECTF()
    glyphs: list[_Glyph] = []
    if (count := text.count_chars()) > MAX_PAGE_CHARACTERS:
        raise InputError(
            "A page of the PDF has more than %(limit)s characters. Import its text in another form.",
            limit=MAX_PAGE_CHARACTERS,
        )
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        if 0xDC00 <= code < 0xE000 and glyphs and "\ud800" <= glyphs[-1][0] < "\udc00":
            code = 0x10000 + ((ord(glyphs.pop()[0]) - 0xD800) << 10) + code - 0xDC00
        character = chr(code) if 0 < code < 0x110000 else "\ufffd"
        if character in "\r\n" or (character == " " and raw.FPDFText_IsGenerated(handle, index)):
            character = "\n"  # pdfium's guess at a gap, and not a glyph.
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        glyphs.append(
            ("-" if character == _SOFT_HYPHEN else character, box.left, box.right, -box.top, -box.bottom)
        )
    text.close()
    return glyphs


def _upright(glyphs: list[_Glyph], page: tuple[float, ...]) -> tuple[list[_Glyph], tuple[float, float]]:
    """Turn a page that is rotated or written vertically, and give the top and bottom of the result."""
    corners = [(left, top) for character, left, _, top, _ in glyphs[:400] if not character.isspace()]
    across = down = up = 0
    for (x, y), (next_x, next_y) in pairwise(corners):
        if abs(next_x - x) >= abs(next_y - y):
            across += 1
        elif next_y - y >= 0:
            down += 1
        else:
            up += 1
    left, bottom, right, top = page
    if down > 3 * across + 3:
        return [(char, y1, y2, -x2, -x1) for char, x1, x2, y1, y2 in glyphs], (-right, -left)
    if up > 3 * across + 3:
        return [(char, -y2, -y1, x1, x2) for char, x1, x2, y1, y2 in glyphs], (left, right)
    return glyphs, (-top, -bottom)


def _on_line(strip: Strip, top: float, bottom: float) -> bool:
    """Enough overlap to take in a superscript."""
    overlap = min(strip.bottom, bottom) - max(strip.top, top)
    return overlap >= 0.45 * min(bottom - top, strip.bottom - strip.top)


def _is_overprint(strip: Strip, character: str, left: float) -> bool:
    """Fake bold prints a glyph again, a hair to one side."""
    recent = zip(strip.text[-200:], strip.lefts[-200:], strict=True)
    return any(other == character and abs(at - left) < strip.em * 0.15 for other, at in recent)


def _opens_cell(strip: Strip, left: float) -> bool:
    """A wide gap parts two cells, unless it only lines up a figure: 売上高は　　120百万円となりました。"""
    if left - strip.right > strip.em * _CELL_GAP:
        return len(strip.text) == 1 or strip.text[-1] not in "はがを、自至"
    return False


def _add_space(strip: Strip, spaces: str, following: str, left: float) -> None:
    """Typesetters pad the figures and Latin words in Japanese text. Only a real gap is a space."""
    if "\u3000" in spaces:
        space = "\u3000"
    elif left - strip.right > strip.em * _WORD_GAP or (strip.text[-1] + following).isascii():
        space = " "
    else:
        space = " " if " " in spaces and left - strip.right > strip.em * 0.4 else ""
    if space:
        strip.text += space
        strip.lefts.append(strip.right)
