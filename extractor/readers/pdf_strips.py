"""From the glyphs of a PDF page to strips of text with a place: a line, or one cell's share of a line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pypdfium2 as pdfium

from extractor.readers.pdf_glyphs import Edges, Glyph, upright_glyphs
from extractor.text.normalise import clean

_CELL_GAP = 1.8
_WORD_GAP = 0.7
_CLEAR_GAP = 0.4
_READING = re.compile(r"[ぁ-ヿ\s]+")
_KANJI = re.compile("[㐀-鿿]")
_MAX_BASES = 50
_TWO_WORDS = re.compile("[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]{2}")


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
    width_on_page: float = 0
    """Where it ends, from 0 at the left to 1 at the right."""
    glyphs: range = range(0)
    lefts: list[float] = field(default_factory=list)
    """Where each character of the text starts."""
    gaps: list[int] = field(default_factory=list)
    """The offsets of the characters that have a clear gap before them."""

    def part(self, start: int, end: int) -> "Strip":
        end = min(end, len(self.text))
        if not start and end == len(self.text):
            return self
        right = self.right if end == len(self.text) else self.lefts[end] - _CLEAR_GAP * self.em
        text, lefts = self.text[start:end].strip(), self.lefts[start:end]
        return replace(self, text=text, left=self.lefts[start], right=right, lefts=lefts, gaps=[])


def strips(page: pdfium.PdfPage) -> list[Strip]:
    glyphs, edges = upright_glyphs(page)
    found = _strips(glyphs, edges)
    if ruby := [strip.glyphs for strip in _ruby(found)]:
        # Read again without it, since ruby is often drawn in the middle of its line.
        left_out = {index for indexes in ruby for index in indexes}
        found = _strips([glyph for index, glyph in enumerate(glyphs) if index not in left_out], edges)
    return found


def _strips(glyphs: list[Glyph], page: Edges) -> list[Strip]:
    found: list[Strip] = []
    starts: list[int] = []
    strip = None
    spaces = ""
    for index, (character, left, right, upper, lower) in enumerate(glyphs):
        if character.isspace():
            spaces += character
            continue
        is_on_line = strip is not None and _on_line(strip, upper, lower)
        if strip and is_on_line and left < strip.right - strip.em / 4:
            if _is_overprint(strip, character, left):
                continue
            if left < strip.lefts[-1] - strip.em:
                strip = None
        if not strip or not is_on_line or _opens_cell(strip, left):
            if lower - upper < (right - left) / 2:  # Some fonts give only the box of the ink, as of 一.
                middle, half = (upper + lower) / 2, (right - left) / 2
                upper, lower = middle - half, middle + half
            strip = Strip(left, right, upper, lower, 0)
            strip.height_on_page = (upper - page.top) / ((page.bottom - page.top) or 1)
            found.append(strip)
            starts.append(index)
        elif spaces or left - strip.right > strip.em * _CLEAR_GAP:
            _add_space(strip, spaces, character, left)
            if left - strip.right > strip.em * _CLEAR_GAP:
                strip.gaps.append(len(strip.lefts))
        spaces = ""
        strip.text += character
        strip.lefts.append(left)
        strip.right = max(strip.right, right)
        em = (right - left) * (1.7 if character < "\u2000" else 1)  # Latin letters are narrower than kanji.
        if em > strip.em:
            strip.em = min(em, lower - upper) or em
            strip.top, strip.bottom = upper, lower
    for strip, (start, end) in zip(found, pairwise([*starts, len(glyphs)]), strict=True):
        strip.text = clean(strip.text).replace("\n", "").strip()
        strip.width_on_page = (strip.right - page.left) / ((page.right - page.left) or 1)
        strip.glyphs = range(start, end)
    return [strip for strip in found if strip.text]


def _ruby(page: list[Strip]) -> Iterator[Strip]:
    """Small kana that lie close over kanji."""
    readings = [strip for strip in page if _READING.fullmatch(strip.text)]
    if not readings:
        return
    bases = sorted((strip for strip in page if _KANJI.search(strip.text)), key=lambda strip: strip.top)
    tops = [base.top for base in bases]
    for ruby in readings:
        near = bases[bisect_right(tops, ruby.top) : bisect_right(tops, ruby.bottom + ruby.em)][:_MAX_BASES]
        if any(
            ruby.em < 0.7 * base.em and base.left < ruby.right and ruby.left < base.right for base in near
        ):
            yield ruby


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


def _is_wider_than_last(strip: Strip, left: float) -> bool:
    """Whether the gap between full-width words is a space, and not that of a line spread to its margin."""
    if len(strip.lefts) < 2:
        return False
    last_gap = max(strip.lefts[-1] - strip.lefts[-2] - strip.em, 0)
    return left - strip.right > last_gap + 0.15 * strip.em


def _add_space(strip: Strip, spaces: str, following: str, left: float) -> None:
    """Typesetters pad the figures and Latin words in Japanese text. Only a real gap is a space."""
    if "\u3000" in spaces:
        space = "\u3000"
    elif left - strip.right > strip.em * _WORD_GAP or (spaces and (strip.text[-1] + following).isascii()):
        space = " "
    elif _TWO_WORDS.match(strip.text[-1] + following):
        space = " " if _is_wider_than_last(strip, left) else ""
    else:
        space = " " if " " in spaces and left - strip.right > strip.em * _CLEAR_GAP else ""
    if space:
        strip.text += space
        strip.lefts.append(strip.right)
