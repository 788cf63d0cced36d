"""HTML: TDnet's qualitative.htm, and the text blocks inside XBRL."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from lxml import etree

from extractor.base import limits
from extractor.readers.cover import read_cover
from extractor.readers.documents import Document, Skipped, Source, build_document
from extractor.sentences import Sentence
from extractor.text.decoding import TextFile
from extractor.text.margins import mark_wrapped_in_filing
from extractor.text.normalise import clean
from extractor.text.prose import filing_sentences, is_indented
from extractor.text.wrapping import Line

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_CELLS = {"td", "th"}
_CONTAINERS = _CELLS | {"table", "tr", "caption", "li", "dt", "dd", "ul", "ol", "hr"}
_BLOCKS = (
    _HEADINGS
    | _CONTAINERS
    | {"p", "div", "br", "pre", "blockquote", "section", "article", "header", "footer"}
)
_INVISIBLE = {
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "rt",
    "rp",
    "ix:header",
    "del",
    "s",
    "strike",
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_SOURCE_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


def read(source: Source) -> Iterator[Document | Skipped]:
    limits.check_size(source.path.stat().st_size, limits.MAX_MARKUP_BYTES)
    found = lines(TextFile(source.path).read())
    return build_document(source.name, sentences(found), read_cover([line.text for line in found]))


def sentences(found: list[Line]) -> list[Sentence]:
    mark_wrapped_in_filing(found)
    return filing_sentences(found)


def lines(markup: str) -> list[Line]:
    collector = _LineCollector()
    parse(markup, collector)
    return collector.lines


def parse(markup: str, target: object) -> None:
    """Send the tags and text of a page to a parser target. An HTML parser has no entities to resolve."""
    parser = etree.HTMLParser(target=target, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore
    parser.feed(clean(markup).encode() or b" ")
    parser.close()


class _LineCollector:
    """A parser target that collects the text as a browser would break it into blocks."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.parts: list[str] = []
        self.invisible = self.cells = self.items = self.headings = self.preformatted = 0
        self.starts_block = True

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_hidden = attributes and ("hidden" in attributes or _is_hiding(attributes.get("style", "")))
        if self.invisible or tag in _INVISIBLE or is_hidden:
            self.invisible += 1
        elif tag in _BLOCKS:
            self._enter_or_leave(tag, 1)

    def end(self, tag: str) -> None:
        if self.invisible:
            self.invisible -= 1
        elif tag in _BLOCKS:
            self._enter_or_leave(tag, -1)

    def data(self, text: str) -> None:
        if not self.invisible:
            self.parts.append(text)

    def close(self) -> None:
        self._end_line()

    def _enter_or_leave(self, tag: str, step: int) -> None:
        self._end_line()
        self.starts_block |= tag in _CONTAINERS
        if tag in _CELLS:
            self.cells += step
        elif tag in _HEADINGS:
            self.headings += step
        elif tag == "li":
            self.items += step
        elif tag == "pre":
            self.preformatted += step

    def _end_line(self) -> None:
        block = "".join(self.parts)
        self.parts.clear()
        if not block or block.isspace():
            return
        block = clean(block)
        raw_lines = block.split("\n") if self.preformatted else [_SOURCE_SPACE.sub(_collapse, block)]
        for raw in raw_lines:
            if text := raw.strip():
                heading = self.headings > 0 and "。" not in text and len(text) < 35
                line = Line(text, self.starts_block, is_indented(raw.lstrip(" ")), heading=heading)
                line.in_table, line.is_item = self.cells > 0, self.items > 0
                self.lines.append(line)
                self.starts_block = False


@lru_cache(maxsize=2_000)
def _is_hiding(style: str) -> bool:
    """A filing repeats a few long styles many thousands of times."""
    return bool(_HIDDEN.search(style.lower()))


def _collapse(space: re.Match[str]) -> str:
    """A line break in the source is a space between English words, and nothing in Japanese."""
    around = space.string[space.start() - 1 : space.start()] + space.string[space.end() : space.end() + 1]
    return " " if "\n" not in space[0] or around.isascii() else ""
