"""The glyphs of a PDF page, with their places, as if the page were upright and written horizontally."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractor.base.limits import MAX_PAGE_CHARACTERS
from extractor.errors import InputError
from extractor.text.split import OPENING

Glyph = tuple[str, float, float, float, float]
"""A character, then its left, right, top and bottom. Text runs to the right, and lines run down."""

_SOFT_HYPHEN = "\x02"
_HORIZONTAL_FORMS = dict(
    zip(
        "︐︑︒︓︕︖︙︵︶︹︺︻︼︽︾︿﹀﹁﹂﹃﹄", "，、。：！？…（）〔〕【】《》〈〉「」『』", strict=True
    )
)


class Edges(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float


def upright_glyphs(page: pdfium.PdfPage) -> tuple[list[Glyph], Edges]:
    return _upright(_glyphs(page), page.get_bbox())


def _glyphs(page: pdfium.PdfPage) -> list[Glyph]:
    text = page.get_textpage()
    handle, box = text.raw, raw.FS_RECTF()
    glyphs: list[Glyph] = []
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


def _upright(glyphs: list[Glyph], page: tuple[float, ...]) -> tuple[list[Glyph], Edges]:
    """Turn a page that is rotated or written vertically, and give the edges of the result."""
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
        turned = [(char, y1, y2, -x2, -x1) for char, x1, x2, y1, y2 in glyphs]
        return _as_if_horizontal(turned), Edges(-top, -bottom, -right, -left)
    if up > 3 * across + 3:
        return [(char, -y2, -y1, x1, x2) for char, x1, x2, y1, y2 in glyphs], Edges(bottom, top, left, right)
    return glyphs, Edges(left, right, -top, -bottom)


def _as_if_horizontal(turned: list[Glyph]) -> list[Glyph]:
    """Vertical text has marks that fill only a corner of their square, and figures side by side in one."""
    em = median([right - left for char, left, right, _, _ in turned if "ぁ" <= char <= "鿿"] or [0])
    result: list[Glyph] = []
    last: Glyph = ("", 0, 0, 0, 0)
    column = 0.0, 0.0
    for glyph in turned:
        char, left, right, top, bottom = glyph
        char = _HORIZONTAL_FORMS.get(char, char)
        if not char.isspace() and _is_beside(last, glyph, em):  # 12 in 12億円
            while result[-1][0].isspace():
                result.pop()
            _, left_before, right, top, bottom = result[-1]
            left = left_before + em / 4
        elif not (char.isalpha() or char.isspace()) or char in "ー一":
            if bottom - top < 0.7 * em:
                middle = (top + bottom) / 2
                is_in_column = column[0] < middle < column[1]
                top, bottom = column if is_in_column else (middle - em / 2, middle + em / 2)
            if right - left < em / 2 and not char.isascii():
                left, right = (right - em, right) if char in OPENING else (left, left + em)
        elif not char.isspace():
            column = top, bottom
        result.append((char, left, right, top, bottom))
        last = glyph if not char.isspace() else last
    return result


def _is_beside(last: Glyph, glyph: Glyph, em: float) -> bool:
    """Whether two narrow glyphs share one square."""
    (char, left, _, top, bottom), (next_char, next_left, _, next_top, _) = last, glyph
    is_narrow = char.isascii() and next_char.isascii() and bottom - top < 0.7 * em
    return is_narrow and abs(next_left - left) < em / 4 and 0.15 * em < abs(next_top - top) < 0.7 * em
