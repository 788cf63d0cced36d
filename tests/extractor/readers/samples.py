"""Invented files of every format, built in memory, and short ways to read them."""

import csv
import hashlib
import html
import io
import json
import zipfile

import xlsxwriter

from extractor.readers import Document, Skipped, read


def save(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def documents(path, **options):
    items = list(read(path, **options))
    assert [item for item in items if isinstance(item, Skipped)] == []
    return items


def outcome(path, **options):
    items = list(read(path, **options))
    return [i for i in items if isinstance(i, Document)], [i for i in items if isinstance(i, Skipped)]


def texts(found):
    return [sentence.text for document in found for sentence in document.sentences]


def labelled(found):
    return [(sentence.text, sentence.label) for document in found for sentence in document.sentences]


def summary(found):
    return [(document.company, document.date, texts([document])) for document in found]


def csv_text(rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(sheets, finish=lambda workbook: None):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "yyyy/m/d"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(workbook)
    return buffer.getvalue()


def docx(body, **parts):
    """`parts` are further files of the document, by name: their root element and what is in it."""
    style = '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    parts = {"document": ("document", f"<w:body>{body}</w:body>"), "styles": ("styles", style)} | parts
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="urn:r"'
    return zipped(
        {
            f"word/{name}.xml": f"<w:{root} {namespace}>{inner}</w:{root}>"
            for name, (root, inner) in parts.items()
        }
    )


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_table(rows):
    """A line break in a cell parts two paragraphs."""
    cells = (["".join(map(paragraph, cell.split("\n"))) for cell in row] for row in rows)
    markup = ("<w:tr>" + "".join(f"<w:tc>{cell}</w:tc>" for cell in row) + "</w:tr>" for row in cells)
    return f"<w:tbl>{''.join(markup)}</w:tbl>"


def page(body):
    return (
        '\ufeff<?xml version="1.0" encoding="utf-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml">'
        f"<head><title>qualitative</title><style>p {{ margin: 0 }}</style></head><body>{body}</body></html>"
    )


def inline_xbrl(**facts):
    tags = (
        f'<ix:nonNumeric contextRef="a" name="tse:{name}">{value}</ix:nonNumeric>'
        for name, value in facts.items()
    )
    return page("".join(tags))


def xbrl(**facts):
    tags = (f'<j:{name} contextRef="a">{html.escape(value)}</j:{name}>' for name, value in facts.items())
    return f'<x:xbrl xmlns:x="http://www.xbrl.org/2003/instance" xmlns:j="urn:j">{"".join(tags)}</x:xbrl>'


def column(lines, top=120, left=60):
    """Lines of 10-point text, one under the other, as the (x, y from the top, text) that `pdf` takes."""
    return [(left, top + 15 * index, line) for index, line in enumerate(lines)]


PICTURE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")


def pdf(*pages, password=None, turned=False):
    """A PDF in a font whose glyph numbers are Unicode. A page is a list of placed lines, which may include PICTURE.

    A line is (x, y, text), with its size in points after it unless that is 10.
    """
    key = None if password is None else _file_key(password)
    pages = [[PICTURE] if lines == PICTURE else lines for lines in pages]
    used = {
        ord(character) >> 8 for lines in pages for line in lines if line != PICTURE for character in line[2]
    }
    ranges = "".join(f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>\n" for high in sorted(used))
    unicode_map = f"{len(used)} beginbfrange\n{ranges}endbfrange"
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/Identity-H/ToUnicode 4 0 R/DescendantFonts[<<"
        "/Type/Font/Subtype/CIDFontType2/BaseFont/Mincho/DW 1000/W[32 126 500]/CIDToGIDMap 5 0 R"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor<<"
        "/Type/FontDescriptor/FontName/Mincho/Flags 4/Ascent 860/Descent -140"
        "/FontBBox[0 -140 1000 860]>> >>]>>",
        f"1 begincodespacerange <0000> <FFFF> endcodespacerange\n{unicode_map}".encode(),
        b"\0\x24" * (256 * max(used, default=0) + 256),  # Any glyph will do, so long as it has an outline.
    ]
    size = "/MediaBox[0 0 842 595]/Rotate 90" if turned else "/MediaBox[0 0 595 842]"
    for lines in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{size}/Resources<</Font<</F 3 0 R>> >>{contents}>>")
        objects.append(_drawing(lines, turned))
    trailer = "/Root 1 0 R"
    if key:
        user = _rc4(key, _PADDING).hex()
        objects.append(f"<</Filter/Standard/V 1/R 2/P -4/O<{'00' * 32}>/U<{user}>>>")
        trailer += f"/Encrypt {len(objects)} 0 R/ID[<00><00>]"
    return _assemble(objects, trailer, key)


def _drawing(lines, turned):
    def show(x, y, text, size=10):
        return f"BT /F {size} Tf {x} {842 - y} Td <{text.encode('utf-16-be').hex()}> Tj ET".encode()

    shown = [line if line == PICTURE else show(*line) for line in lines]
    return b"\n".join([b"0 1 -1 0 842 0 cm" if turned else b"", *shown])


def _assemble(objects, trailer, key):
    data = b"%PDF-1.4\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        if isinstance(body, bytes):
            stream = (
                _rc4(hashlib.md5(key + number.to_bytes(5, "little")).digest()[:10], body) if key else body
            )
            body = f"<</Length {len(stream)}>>stream\n{stream.decode('latin-1')}\nendstream"
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n".encode("latin-1")
    return (
        data + f"{table}trailer<</Size {len(objects) + 1}{trailer}>>\nstartxref\n{len(data)}\n%%EOF".encode()
    )


def _file_key(password):
    permissions = (-4).to_bytes(4, "little", signed=True)
    return hashlib.md5((password.encode() + _PADDING)[:32] + bytes(32) + permissions + b"\0").digest()[:5]


def _rc4(key, data):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    result, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        result.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(result)
