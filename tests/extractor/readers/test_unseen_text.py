"""Text that is struck out, hidden, a placeholder or garbage is no sentence."""

import datetime
import io

import pytest
import xlsxwriter

from extractor.errors import InputError
from extractor.readers import Columns, preview, read
from tests.extractor.readers.samples import (
    csv_text,
    documents,
    docx,
    labelled,
    outcome,
    page,
    save,
    summary,
    texts,
    xlsx,
)

ROWS = [["会社名", "日付", "本文"], ["甲", datetime.date(2024, 4, 1), "増収。"], ["乙", "2024/4/2", "減益。"]]
EXPECTED = [("甲", datetime.date(2024, 4, 1), ["増収。"]), ("乙", datetime.date(2024, 4, 2), ["減益。"])]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    "unseen",
    [
        run("不調", "<w:strike/>"),
        run("不調", '<w:dstrike w:val="true"/>'),
        run("記入例を消すこと。", "<w:vanish/>"),
        run("記入例を消すこと。", '<w:rStyle w:val="b"/>'),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('ここに入力。')}</w:sdtContent></w:sdt>",
    ],
    ids=["strike", "double strike", "hidden", "hidden by its style", "placeholder"],
)
def test_in_word(tmp_path, unseen):
    styles = '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    turned_off = '<w:rStyle w:val="b"/><w:vanish w:val="0"/>'
    body = f"<w:p>{run('受注は')}{unseen}{run('好調。', turned_off)}</w:p>"
    assert texts(documents(save(tmp_path, "a.docx", docx(body, styles=("styles", styles))))) == [
        "受注は好調。"
    ]


@pytest.mark.parametrize(
    "unseen",
    [
        "<s>不調</s>",
        "<del>不調</del>",
        "<span hidden>不調</span>",
        '<span style="TEXT-DECORATION: line-through">不調</span>',
        '<span style="visibility: hidden">不調</span>',
    ],
)
def test_in_html(tmp_path, unseen):
    assert texts(documents(save(tmp_path, "a.htm", page(f"<p>受注は{unseen}好調。</p>")))) == ["受注は好調。"]


def test_in_markdown(tmp_path):
    assert texts(documents(save(tmp_path, "a.md", "受注は~~不調~~好調。"))) == ["受注は好調。"]


@pytest.mark.parametrize("inline", [False, True], ids=["shared strings", "inline strings"])
def test_struck_out_in_excel(tmp_path, inline):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": inline, "default_date_format": "yyyy/m/d"}) as book:
        sheet, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        sheet.write_row(0, 0, ROWS[0])
        sheet.write_row(1, 0, ROWS[1][:2])
        sheet.write_rich_string(1, 2, "増", struck, "益", "収。")
        sheet.write_row(2, 0, ["丙", "2024/4/3", "取り消した。"], struck)
        sheet.write_row(3, 0, ROWS[2])
    found = documents(save(tmp_path, "a.xlsx", buffer.getvalue()))
    assert (summary(found), found[1].name) == (EXPECTED, "a.xlsx/Sheet1:4")


def test_a_hidden_sheet_is_reported_and_not_previewed(tmp_path):
    path = save(
        tmp_path, "a.xlsx", xlsx({"記録": ROWS, "記入例": ROWS}, lambda book: book.worksheets()[1].hide())
    )
    found, (skipped,) = outcome(path)
    assert (summary(found), skipped.source, skipped.is_notice) == (EXPECTED, "a.xlsx/記入例", True)
    assert [table.table for table in preview(path)] == ["記録"]


def test_a_hidden_row_is_reported_unless_a_filter_hides_it(tmp_path):
    def hide(book):
        book.worksheets()[0].set_row(2, options={"hidden": True})

    def hide_by_filter(book):
        book.worksheets()[0].autofilter("A1:C3")
        book.worksheets()[0].filter_column("A", "x == 甲")
        hide(book)

    found, (skipped,) = outcome(save(tmp_path, "a.xlsx", xlsx({"記録": ROWS}, hide)))
    assert (summary(found), skipped.error.values) == (EXPECTED[:1], {"row": 3, "count": 1})
    assert summary(documents(save(tmp_path, "a.xlsx", xlsx({"記録": ROWS}, hide_by_filter)))) == EXPECTED


def test_a_hidden_column_gives_no_text_but_still_says_who_labelled(tmp_path):
    rows = [
        ["メモ", "label_source", "内容", "label"],
        ["これは使わない下書きの文章である。", "model", "増収。", "factor"],
    ]
    content = xlsx(
        {"記録": rows}, lambda book: book.worksheets()[0].set_column("A:B", options={"hidden": True})
    )
    found, skipped = outcome(save(tmp_path, "a.xlsx", content))
    assert (labelled(found), len(skipped)) == ([("増収。", None)], 2)


def test_a_text_box_in_a_sheet_is_reported(tmp_path):
    content = xlsx({"記録": ROWS}, lambda book: book.worksheets()[0].insert_textbox("E1", "受注は好調。"))
    found, (skipped,) = outcome(save(tmp_path, "a.xlsx", content))
    assert (summary(found), skipped.error.values) == (EXPECTED, {"text": "受注は好調。"})


@pytest.mark.parametrize("address", ["XFD2", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_is_reported(tmp_path, address):
    def finish(book):
        book.worksheets()[0].write(address, "x")
        book.worksheets()[0].merge_range("A3:A4", "乙")

    path = save(tmp_path, "a.xlsx", xlsx({"記録": [*ROWS, ["", "", "横ばい。"]]}, finish))
    found, (skipped,) = outcome(path)
    assert summary(found) == [*EXPECTED, ("乙", None, ["横ばい。"])]
    assert (skipped.is_notice, skipped.error.values["text"]) == (True, "x")
    assert preview(path)[0].columns == Columns(text=2, company=0, date=1)


GARBAGE = [
    "(cid:2446)(cid:1101)(cid:877)",
    "売上は(cid:20)(cid:21)億円。",
    "これはまちがいです".encode().decode("cp932", "ignore"),
    "これはまちがいです".encode().decode("cp1252", "ignore"),
    "これはまちがいです".encode("cp932").decode("utf-8", "replace"),
]


@pytest.mark.parametrize("garbage", GARBAGE, ids=range(len(GARBAGE)))
def test_garbage_is_reported_and_the_rest_is_read(tmp_path, garbage):
    for name, content in [
        ("a.txt", f"増収。\n{garbage}。\n"),
        ("a.csv", csv_text([["本文"], ["増収。"], [garbage]])),
    ]:
        found, (skipped,) = outcome(save(tmp_path, name, content))
        assert texts(found) == ["増収。"]
        assert "Garbled" in str(skipped.error)
    with pytest.raises(InputError, match="garbled"):
        list(read(save(tmp_path, "a.txt", garbage)))


def test_one_lost_character_leaves_a_sentence_legible(tmp_path):
    assert texts(documents(save(tmp_path, "a.txt", "\ufffd橋社長は強気。"))) == ["\ufffd橋社長は強気。"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_an_encoding_that_is_not_supported_is_refused_by_name(tmp_path, name):
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        list(read(save(tmp_path, name, "本文\n円安で増収。\n", "iso2022_jp")))


def test_a_long_sheet_with_a_stray_cell_keeps_each_cell_in_its_place(tmp_path):
    rows = [
        ROWS[0],
        *(
            [f"第{number}社", "" if number % 7 else "2024/4/1", f"{number}割の増収。"]
            for number in range(2000)
        ),
    ]
    plain = save(tmp_path, "a.xlsx", xlsx({"記録": rows}))
    stray = save(
        tmp_path, "b.xlsx", xlsx({"記録": rows}, lambda book: book.worksheets()[0].write("ZZ90000", " "))
    )
    assert summary(documents(stray)) == summary(documents(plain))
