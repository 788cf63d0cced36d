"""What calamine overlooks in an xlsx file: what is hidden or struck out, and the cost of a stray cell.

calamine holds the whole rectangle of a sheet in memory. A sheet that is mostly empty, or has struck-out
text, is therefore given to it in a copy, with the visible cells packed together.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

from extractor.base import limits
from extractor.readers import xlsx_packing, zips
from extractor.readers.header import WIDEST
from extractor.readers.xlsx_packing import Places, StruckOut
from extractor.readers.xml import parse_xml

_ROOM_CELLS = 1_000_000
"""A rectangle of this size costs little, however empty it is."""
_SPARSEST = 4
_SHEET_TOP = re.compile(rb"(?s).*</(\w+:|)row>")
_COLUMN = re.compile(rb' r="([A-Z]{1,3})[0-9]')
_LAST_ROW = re.compile(rb'(?s).* r="[A-Z]{1,3}([0-9]{1,7})"')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^<>]*?\bhidden="(?:1|true)"[^<>]*)')
_NUMBER = re.compile(rb'\b(r|min|max)="([0-9]{1,7})"')
_FLOATING = re.compile(r"xl/(?:drawings/drawing|comments|comments/comment)\d*\.xml")


@dataclass
class Layout:
    """What the XML of a sheet says. Rows count from one, and columns from zero."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    is_sparse: bool = False
    has_struck_runs: bool = False
    places: Places | None = None
    """Where the cells of a packed sheet belong."""


def prepare(archive: zipfile.ZipFile, *, whole: bool) -> tuple[bytes | None, dict[str, Layout]]:
    """The copy for calamine, if one is needed, and each sheet's layout. Unless `whole`, only their tops."""
    members = {member.filename: member for member in archive.infolist()}
    sheets = {part: name for name, part in _sheet_parts(archive, members) if part in members}

    def blocks(part: str) -> Iterator[bytes]:
        found = zips.blocks(archive, members[part]) if part in members else iter(())
        return found if whole or part not in sheets else _top(found)

    layouts = {part: _survey(blocks(part)) for part in sheets}
    struck = StruckOut(blocks)
    packed = [
        part for part, layout in layouts.items() if layout.is_sparse or layout.has_struck_runs or struck
    ]
    by_name = {sheets[part]: layout for part, layout in layouts.items()}
    if whole and not packed:
        return None, by_name
    copy = io.BytesIO()
    with zipfile.ZipFile(
        copy, "w", zipfile.ZIP_DEFLATED if whole else zipfile.ZIP_STORED, compresslevel=1
    ) as result:
        for part in members:
            if part.lower().endswith((".xml", ".rels", ".bin")):
                with result.open(part, "w", force_zip64=True) as file:
                    if part in packed:
                        layouts[part].places = xlsx_packing.pack(blocks(part), struck, file)
                    else:
                        file.writelines(blocks(part))
    return copy.getvalue(), by_name


def floating_text(archive: zipfile.ZipFile) -> Iterator[str]:
    """What text boxes and comments say."""
    for member in archive.infolist():
        if _FLOATING.fullmatch(member.filename) and member.file_size < limits.MAX_MARKUP_BYTES:
            for box in parse_xml(b"".join(zips.blocks(archive, member))).iter("{*}txBody", "{*}comment"):
                yield "".join(words.text or "" for words in box.iter("{*}t"))


def _sheet_parts(archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo]) -> Iterator[tuple[str, str]]:
    """The name of each sheet, and of its file in the zip."""
    parts = [members.get(part) for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")]
    if not all(part and part.file_size < limits.MAX_MARKUP_BYTES for part in parts):
        return
    workbook, links = (parse_xml(b"".join(zips.blocks(archive, part))) for part in parts if part)
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in workbook.iter("{*}sheet"):
        link = next((str(value) for key, value in sheet.items() if str(key).endswith("}id")), "")
        yield sheet.get("name", ""), posixpath.normpath(posixpath.join("/xl", targets.get(link, "")))[1:]


def _top(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The rows in the first megabyte of a sheet, since calamine always loads a sheet whole."""
    first, second = next(blocks, b""), next(blocks, b"")
    if second and (top := _SHEET_TOP.match(first)):
        yield top[0] + b"</%bsheetData></%bworksheet>" % (top[1], top[1])
    else:
        yield from (first, second)
        yield from blocks


def _survey(blocks: Iterator[bytes]) -> Layout:
    """By searching the bytes, since to parse them takes several times as long as calamine does."""
    layout = Layout()
    letters: set[bytes] = set()
    height = filled = 0
    is_filtered = False
    tail = b""
    for block in blocks:
        block, tail = tail + block, block[-500:]  # A tag may lie across two blocks.
        letters.update(_COLUMN.findall(block))
        if last := _LAST_ROW.match(block):
            height = max(height, int(last[1]))
        filled += block.count(b"</v>") + block.count(b"</is>") or block.count(b":v>") // 2
        layout.has_struck_runs |= b"strike" in block
        is_filtered |= b"filterColumn" in block
        if b"hidden=" in block:
            _add_hidden(block, layout)
    if is_filtered:  # A filter only narrows the view for a while.
        layout.hidden_rows.clear()
    width = max((xlsx_packing.column_index(name.decode()) + 1 for name in letters), default=0)
    layout.is_sparse = width * height > max(_ROOM_CELLS, _SPARSEST * filled) or width > WIDEST
    return layout


def _add_hidden(block: bytes, layout: Layout) -> None:
    for tag, attributes in _HIDDEN.findall(block):
        numbers = {name: int(value) for name, value in _NUMBER.findall(attributes)}
        if tag == b"row":
            layout.hidden_rows.add(numbers.get(b"r", 0))
        else:
            last = min(numbers.get(b"max", 0), WIDEST)
            layout.hidden_columns.update(range(numbers.get(b"min", 1) - 1, last))
