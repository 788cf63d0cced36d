"""HTML: TDnet's qualitative.htm, and the text blocks inside XBRL."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from extractor.readers import limits
from extractor.readers.cover import read_cover
from extractor.readers.documents import Document, Skipped, Source, whole_document
from extractor.sentences import Sentence
from extractor.text.decoding import TextFile
from extractor.text.normalise import clean
from extractor.text.prose import filing_sentences, opens_paragraph
from extractor.text.wrapping import Line, guess_full_in_filing

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_CELLS = {"td", "th"}
_WALLS = _CELLS | {"table", "tr", "caption", "li", "dt", "dd", "ul", "ol", "hr"}
_BLOCKS = (
    _HEADINGS | _WALLS | {"p", "div", "br", "pre", "blockquote", "section", "article", "header", "footer"}
)
_UNSEEN = {"head", "script", "style", "noscript", "template", "nav", "rt", "rp", "ix:header"}
_HIDDEN = re.compile(r"display\s*:\s*none")
_SOURCE_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


def read(source: Source) -> Iterator[Document | Skipped]:
    limits.check_size(source.path.stat().st_size, limits.MAX_MARKUP_BYTES)
    found = lines(TextFile(source.path).read())
    return whole_document(source.name, sentences(found), read_cover([line.text for line in found]))


def sentences(found: list[Line]) -> list[Sentence]:
    guess_full_in_filing(found)
    return filing_sentences(found)


def lines(markup: str) -> list[Line]:
    collector = _Lines()
    parse(markup, collector)
    return collector.lines


def parse(markup: str, target: object) -> None:
    """Send the tags and text of a page to a parser target. An HTML parser has no entities to resolve."""
    parser = etree.HTMLParser(target=target, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore
    parser.feed(clean(markup).encode() or b" ")
    parser.close()


class _Lines:
    """A parser target that collects the text as a browser would break it into blocks."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.parts: list[str] = []
        self.unseen = self.cells = self.headings = self.preformatted = 0
        self.apart = True

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self.unseen or tag in _UNSEEN or (attributes and _HIDDEN.search(attributes.get("style", ""))):
            self.unseen += 1
        elif tag in _BLOCKS:
            self._cross(tag, 1)

    def end(self, tag: str) -> None:
        if self.unseen:
            self.unseen -= 1
        elif tag in _BLOCKS:
            self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not self.unseen:
            self.parts.append(text)

    def close(self) -> None:
        self._end_line()

    def _cross(self, tag: str, step: int) -> None:
        self._end_line()
        self.apart |= tag in _WALLS
        self.cells += step * (tag in _CELLS)
        self.headings += step * (tag in _HEADINGS)
        self.preformatted += step * (tag == "pre")

    def _end_line(self) -> None:
        block = "".join(self.parts)
        self.parts.clear()
        if not block or block.isspace():
            return
        for raw in (
            clean(block).split("\n") if self.preformatted else [_SOURCE_SPACE.sub(_collapse, clean(block))]
        ):
            if text := raw.strip():
                heading = self.headings > 0 and "。" not in text and len(text) < 35
                apart = self.apart or opens_paragraph(raw.lstrip(" "))
                self.lines.append(Line(text, apart, heading=heading, in_table=self.cells > 0))
                self.apart = False


def _collapse(space: re.Match[str]) -> str:
    """A line break in the source is a space between English words, and nothing in Japanese."""
    around = space.string[space.start() - 1 : space.start()] + space.string[space.end() : space.end() + 1]
    return " " if "\n" not in space[0] or around.isascii() else ""
