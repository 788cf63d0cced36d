"""Writing the XML of a sheet again, with no empty cells and no struck-out text."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from extractor.readers.xml import stream_xml

PACKED_WIDTH = 1024
_LAST_ROW = 2**20
_ADDRESS = re.compile("([A-Z]{1,3})[0-9]+")
_START = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row>'


@dataclass
class Places:
    """The row, from one, and the column, from zero, of each cell in the order that it was packed."""

    rows: "array[int]" = field(default_factory=lambda: array("i"))
    columns: "array[int]" = field(default_factory=lambda: array("i"))


class StruckOut:
    """A workbook's cell styles that strike text out, and its shared strings that have runs of their own style."""

    def __init__(self, blocks: Callable[[str], Iterator[bytes]]) -> None:
        self.styles: set[str] = set()
        self.strings: dict[str, tuple[str, str]] = {}
        """By index, what is left of each: in a plain cell, and in one that is struck out."""
        if _mentions_strike(blocks("xl/styles.xml")):
            self.styles = _struck_styles(blocks("xl/styles.xml"))
        self.has_struck_runs = _mentions_strike(blocks("xl/sharedStrings.xml"))
        if (self.styles or self.has_struck_runs) and any(blocks("xl/sharedStrings.xml")):
            for index, string in enumerate(stream_xml(blocks("xl/sharedStrings.xml"), "si")):
                if string.find("{*}r") is not None:
                    self.strings[str(index)] = _visible(string, False), _visible(string, True)

    def __bool__(self) -> bool:
        return bool(self.styles) or self.has_struck_runs


def _mentions_strike(blocks: Iterable[bytes]) -> bool:
    last = b""
    for block in blocks:
        if b"strike" in last[-5:] + block:
            return True
        last = block
    return False


def _struck_styles(blocks: Iterable[bytes]) -> set[str]:
    fonts: set[str] = set()
    for table in stream_xml(blocks, "fonts", "cellXfs"):
        if table.tag.endswith("fonts"):
            fonts = {str(index) for index, font in enumerate(table) if _is_struck(font)}
        else:
            return {str(index) for index, style in enumerate(table) if style.get("fontId") in fonts}
    return set()


def _is_struck(font: etree._Element) -> bool:
    strike = font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _visible(string: etree._Element, is_cell_struck: bool) -> str:
    """A run with no font of its own has the cell's."""
    parts = []
    for run in (string, *string.iterchildren("{*}r")):
        font = run.find("{*}rPr")
        if not (is_cell_struck if font is None else _is_struck(font)):
            parts.append(run.findtext("{*}t") or "")
    return "".join(parts)


def pack(blocks: Iterable[bytes], struck: StruckOut, file: IO[bytes]) -> Places:
    places = Places()
    merged = []
    number = 0
    file.write(_START)
    for element in stream_xml(blocks, "row", "mergeCell"):
        if not element.tag.endswith("row"):
            merged.append(f"<mergeCell ref={quoteattr(element.get('ref', ''))}/>")
            continue
        written = element.get("r", "")
        number = min(max(int(written[:8]) if written.isdecimal() else 0, number + 1), _LAST_ROW)
        parts = []
        column = -1
        for cell in element.iterchildren("{*}c"):
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = column_index(address[1]) if address else column + 1
            if len(cell) and (markup := _cell(cell, struck)):
                places.rows.append(number)
                places.columns.append(column)
                parts.append(markup if len(places.rows) % PACKED_WIDTH else f"{markup}</row><row>")
        file.write("".join(parts).encode())
    file.write(f"</row></sheetData><mergeCells>{''.join(merged)}</mergeCells></worksheet>".encode())
    return places


def _cell(cell: etree._Element, struck: StruckOut) -> str:
    """A cell with no address, or nothing if it shows nothing."""
    style, kind, value = cell.get("s", "0"), cell.get("t", "n"), cell.findtext("{*}v")
    is_struck = style in struck.styles
    if kind == "s" and value in struck.strings:
        text = struck.strings[value][is_struck]
    elif kind == "inlineStr" and (string := cell.find("{*}is")) is not None:
        text = _visible(string, is_struck)
    elif value and not is_struck:
        return f"<c s={quoteattr(style)} t={quoteattr(kind)}><v>{escape(value)}</v></c>"
    else:
        return ""
    return text and f'<c t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


@lru_cache(maxsize=20_000)
def column_index(letters: str) -> int:
    index = 0
    for letter in letters:
        index = 26 * index + ord(letter) - ord("A") + 1
    return index - 1
