import csv
import io
from itertools import count, islice, repeat

import pytest
from python_calamine import CalamineWorkbook

from extractor.errors import InputError
from extractor.exports import workbook, write_csv, write_xlsx
from tests.extractor.readers.samples import members

AT_RISK = [
    "=1+1",
    "+3%増",
    "-売上",
    "@SUM(A1)",
    "\t=1",
    "\r=1",
    " =1",
    "＝A1",
    "007",
    "1-2",
    "1E5",
    "(1)",
    "4月1日",
]
HARMLESS = ["円安で増収。", "7203", "2024-04-01", "130A", "'24年は増収", "3月期は=横ばい", "http://例.jp"]


def csv_cells(rows, columns):
    data = b"".join(write_csv(rows, columns))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def xlsx(sheets):
    file = io.BytesIO()
    write_xlsx(sheets, file)
    return file.getvalue()


def test_csv_marks_only_the_text_that_a_spreadsheet_would_convert():
    cells = csv_cells(({"text": text} for text in AT_RISK + HARMLESS), ["text"])
    assert [cell for (cell,) in cells[1:]] == [f"'{text}" for text in AT_RISK] + HARMLESS


def test_csv_has_a_cell_for_each_column():
    rows = [{"score": -0.5, "names": ["=山田", "佐藤"], "unwanted": 1}]
    assert csv_cells(rows, ["names", "page", "score"])[1] == ["'=山田; 佐藤", "", "-0.5"]


def test_csv_streams():
    assert len(list(islice(write_csv(({"id": number} for number in count()), ["id"]), 3))) == 3


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    texts = [*AT_RISK, *HARMLESS, "{=A1}", "<r>&</r>", " 前後 ", "改\r\n行", "鈴\x07", "_x0041_", "]]>"]
    figures = [[0.653, 12, True, None, float("nan"), ["甲", "乙"]]]
    data = xlsx({"文": (["text"], ([text] for text in texts)), "figures": (list("abcdef"), figures)})
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    assert [
        cell for (cell,) in book.get_sheet_by_name("文", load_merged_cells=False).to_python()[1:]
    ] == texts
    assert book.get_sheet_by_name("figures", load_merged_cells=False).to_python()[1] == [
        0.653,
        12,
        True,
        "",
        "",
        "甲; 乙",
    ]
    sheet = members(data)["xl/worksheets/sheet1.xml"]
    assert b'state="frozen"' in sheet
    assert b"<f>" not in sheet
    assert b"hyperlink" not in sheet


def test_what_excel_cannot_hold_is_refused(monkeypatch):
    with pytest.raises(InputError, match="Row 1 has more than"):
        xlsx({"文": (["text"], [["長" * 32_768]])})
    monkeypatch.setattr(workbook, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="rows at most"):
        xlsx({"文": (["text"], repeat(["文"]))})
    monkeypatch.setattr(workbook, "_MAX_SHEET_BYTES", 1000)
    with pytest.raises(InputError, match="too much text"):
        xlsx({"文": (["text"], [["長" * 1000]])})
