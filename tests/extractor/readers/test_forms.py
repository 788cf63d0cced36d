"""A note gives the same company, date and sentences however it is laid out, and in any format."""

import datetime

import pytest

from extractor.readers import Columns, preview
from tests.extractor.readers import samples
from tests.extractor.readers.samples import documents, outcome, paragraph, save, summary, texts

FIRST = (
    "青葉機械",
    datetime.date(2024, 4, 1),
    ["円安で輸出が伸びた。", "・原料高で採算は厳しい状況", "強気"],
)
SECOND = ("有限会社みなと", datetime.date(2024, 4, 2), ["客数が減った。"])
TEXT = "円安で輸出が伸びた。\n・原料高で採算は厳しい状況"

LAYOUTS = {
    "beside": [
        ["訪問記録"],
        ["訪問先", "青葉機械"],
        ["訪問日", "2024/4/1"],
        ["担当者", "山田"],
        ["面談内容", TEXT],
        ["所感", "強気"],
    ],
    "two pairs a row": [
        ["作成日", "2024/4/9", "担当者", "山田"],
        ["お客様名", "青葉機械", "面談日時", "令和6年4月1日（月） 10:00"],
        ["内容", TEXT],
        ["所感", "強気"],
    ],
    "above": [
        ["訪問日", "担当者", "訪問先"],
        ["2024/4/1", "山田", "青葉機械"],
        ["面談内容"],
        [TEXT],
        ["所感"],
        ["強気"],
    ],
    "one column": [
        ["訪問先"],
        ["青葉機械"],
        ["訪問日"],
        ["2024/4/1"],
        ["面談内容"],
        [TEXT],
        ["所感"],
        ["強気"],
    ],
    "in one cell": [
        ["訪問先：青葉機械　訪問日：2024/4/1"],
        ["担当：山田"],
        [f"面談内容：{TEXT}"],
        ["【所感】強気"],
    ],
    "under a header": [
        ["項目", "内容"],
        ["会 社 名", "青葉機械"],
        ["日　付", "R6.4.1"],
        ["業況", TEXT],
        ["所感", "強気"],
    ],
}
NEXT = [["訪問記録"], ["取引先", "有限会社みなと"], ["面談日", "2024/4/2"], ["内容", "客数が減った。"]]


def as_pdf(rows):
    placed, top = [], 120
    for row in rows:
        for index, cell in enumerate(row):
            placed += samples.column(cell.split("\n"), top=top, left=60 + 100 * index)
        top += 15 * max((cell.count("\n") for cell in row), default=0) + 20
    return samples.pdf(placed)


FORMATS = {
    "a.txt": lambda rows: "\n".join("\t".join(row) for row in rows),
    "a.csv": samples.csv_text,
    "a.xlsx": lambda rows: samples.xlsx({"記録": [[], *(["", *row] for row in rows)]}),
    "a.docx": lambda rows: samples.docx(samples.word_table(rows)),
    "a.pdf": as_pdf,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", FORMATS)
def test_one_note_in_every_layout_and_format(tmp_path, name, layout):
    rows = LAYOUTS[layout]
    if (name, layout) == ("a.txt", "under a header"):
        rows = rows[1:]
    assert summary(documents(save(tmp_path, name, FORMATS[name](rows)))) == [FIRST]
    assert summary(documents(save(tmp_path, name, FORMATS[name](rows + NEXT)))) == [FIRST, SECOND]


@pytest.mark.parametrize("name", FORMATS)
def test_an_empty_box_is_not_filled_from_the_note_before(tmp_path, name):
    rows = [*LAYOUTS["beside"], ["訪問先：", ""], ["訪問日", "2024/4/2"], ["面談内容", "客数が減った。"]]
    assert summary(documents(save(tmp_path, name, FORMATS[name](rows)))) == [FIRST, ("", *SECOND[1:])]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.docx", "a.pdf"])
def test_a_table_with_a_header_has_a_note_in_each_row(tmp_path, name):
    rows = [["訪問先", "訪問日", "面談内容"], ["青葉機械", "2024/4/1", f"{TEXT}\n強気"]]
    rows += [["有限会社みなと", "2024/4/2", "客数が減った。"]]
    assert summary(documents(save(tmp_path, name, FORMATS[name](rows)))) == [FIRST, SECOND]


def test_a_form_has_no_columns_to_choose_but_can_be_read_as_a_table(tmp_path):
    path = save(tmp_path, "a.csv", samples.csv_text([["訪問先", "青葉機械"], ["面談内容", "増収。"]]))
    assert preview(path) == []
    assert "増収。" in texts(outcome(path, columns={"": Columns(text=1)})[0])


def test_a_sentence_goes_on_in_the_next_row_of_a_form(tmp_path):
    rows = [["訪問先", "青葉機械"], ["面談内容", "円安が進み、"], ["", "輸出が伸びた。"], ["在庫", "適正"]]
    (found,) = documents(save(tmp_path, "a.xlsx", samples.xlsx({"記録": rows})))
    assert texts([found]) == ["円安が進み、輸出が伸びた。", "在庫：適正"]


def test_who_went_is_a_detail_and_a_caption_of_text_is_its_section(tmp_path):
    (found,) = documents(save(tmp_path, "a.docx", FORMATS["a.docx"](LAYOUTS["beside"])))
    assert found.details == {"担当者": "山田"}
    assert [sentence.section for sentence in found.sentences] == ["面談内容", "面談内容", "所感"]


def test_a_word_table_gives_all_its_prose_and_fills_merged_cells(tmp_path):
    rows = [
        ["会社名", "訪問日", "面談内容", "所感"],
        ["甲社", "2024/4/1", "増収。", "強気"],
        ["", "2024/5/1", "減益。", ""],
    ]
    table = samples.word_table(rows).replace(
        f"<w:tc>{paragraph('')}", "<w:tc><w:tcPr><w:vMerge/></w:tcPr>", 1
    )
    assert summary(documents(save(tmp_path, "a.docx", samples.docx(paragraph("訪問記録一覧") + table)))) == [
        ("甲社", datetime.date(2024, 4, 1), ["増収。", "強気"]),
        ("甲社", datetime.date(2024, 5, 1), ["減益。"]),
    ]


def test_a_table_of_a_companys_customers_is_a_part_of_its_note(tmp_path):
    table = samples.word_table([["取引先", "状況"], ["乙社", "受注が増えた。"], ["丙社", "受注が減った。"]])
    found = documents(save(tmp_path, "a.docx", samples.docx(paragraph("訪問先：甲社") + table)))
    assert {document.company for document in found} == {"甲社"}
    assert {"受注が増えた。", "受注が減った。"} <= set(texts(found))


def test_words_page_header_names_the_company_and_its_footnotes_are_read(tmp_path):
    body = '<w:p><w:r><w:t>売上は横ばい。</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    content = samples.docx(
        body + paragraph("訪問先：乙社") + paragraph("客数が減った。"),
        header1=("hdr", paragraph("会社名：甲社")),
        footnotes=("footnotes", f'<w:footnote w:id="2">{paragraph("原料高で減益。")}</w:footnote>'),
        comments=("comments", f"<w:comment>{paragraph('数字を確認すること。')}</w:comment>"),
    )
    found, (skipped,) = outcome(save(tmp_path, "a.docx", content))
    assert summary(found) == [
        ("甲社", None, ["売上は横ばい。", "原料高で減益。"]),
        ("乙社", None, ["客数が減った。"]),
    ]
    assert skipped.error.values == {"text": "数字を確認すること。"}


def test_each_section_of_a_word_document_has_its_own_header(tmp_path):
    def settings(link):
        return f'<w:sectPr><w:headerReference r:id="{link}"/></w:sectPr>'

    headers = {f"header{n}": ("hdr", paragraph(f"訪問先：{name}")) for n, name in ((1, "甲社"), (2, "乙社"))}
    body = paragraph("増収。", settings("b")) + paragraph("減益。") + settings("a")
    parts = samples.members(samples.docx(body, **headers))
    links = '<R Id="a" Target="header1.xml"/><R Id="b" Target="header2.xml"/>'
    content = samples.zipped(parts | {"word/_rels/document.xml.rels": f"<Rs>{links}</Rs>"})
    assert summary(documents(save(tmp_path, "a.docx", content))) == [
        ("乙社", None, ["増収。"]),
        ("甲社", None, ["減益。"]),
    ]


def test_a_pdf_with_a_note_on_each_page_keeps_its_captions_and_rejoins_its_lines(tmp_path):
    sentence = "海外向けの工作機械の受注が春先から大きく伸びたことに加え円安の効果もあって上期の売上高は過去最高を更新"
    lines = [sentence[:47], sentence[47:], "来月再訪"]
    pages = [samples.column(["訪問先：甲社", f"訪問日：2024年4月{day}日", *lines], top=40) for day in (1, 2)]
    found = documents(save(tmp_path, "a.pdf", samples.pdf(*pages)))
    assert summary(found) == [("甲社", datetime.date(2024, 4, day), [sentence, "来月再訪"]) for day in (1, 2)]
    assert found[1].sentences[0].page == 2


def test_a_sheet_with_a_note_in_each_column(tmp_path):
    rows = [["訪問先", FIRST[0], SECOND[0]], ["訪問日", "2024/4/1", "2024/4/2"]]
    rows += [["面談内容", "円安で輸出が伸びた。", "客数が減った。"], ["", FIRST[2][1]], ["所感", "強気"]]
    assert summary(documents(save(tmp_path, "a.xlsx", samples.xlsx({"記録": rows})))) == [FIRST, SECOND]


def test_the_narrow_cells_of_a_pdf_stay_apart(tmp_path):
    page = [(60, 100, "面談記録"), (110, 125, "訪問先"), (146, 125, "訪問日"), (300, 125, "面談内容")]
    page += [(70, 145, "有限会社みなと"), (146, 145, "2024/4/2"), (192, 145, "客数が減った。")]
    assert summary(documents(save(tmp_path, "a.pdf", samples.pdf(page)))) == [SECOND]


def test_a_forms_title_honorifics_and_figures_are_no_sentences(tmp_path):
    rows = [
        ["顧客面談シート"],
        ["お客様名", "青葉機械 様"],
        ["面談者", "社長", "様"],
        ["売上高", 1200, 1300],
        ["増収。"],
    ]
    assert summary(documents(save(tmp_path, "a.xlsx", samples.xlsx({"記録": rows})))) == [
        ("青葉機械", None, ["増収。"])
    ]
