import datetime
import io

import pytest
import xlwt

from extractor.errors import InputError
from extractor.readers import Columns, preview, read, read_sentences
from tests.extractor.readers.samples import (
    csv_text,
    documents,
    members,
    outcome,
    save,
    summary,
    texts,
    xlsx,
    zipped,
)

HEADER = "取引先名,訪問日,担当者,面談内容\n"
BODY = '㈱髙橋製作所,令和6年4月1日,山田,"円安で増収。\n・来期は横ばい"\n有限会社みなと,R6.4.2,佐藤,受注好調\n'
EXPECTED = [
    ("㈱髙橋製作所", datetime.date(2024, 4, 1), ["円安で増収。", "・来期は横ばい"]),
    ("有限会社みなと", datetime.date(2024, 4, 2), ["受注好調"]),
]
ROWS = [
    ["取引先名", "訪問日", "面談内容"],
    ["㈱髙橋製作所", datetime.date(2024, 4, 1), "円安で増収。\n・来期は横ばい"],
    ["有限会社みなと", "2024/4/2", "受注好調"],
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t"), ("a.txt", "\t")]
)
def test_encodings_and_delimiters_give_one_result(tmp_path, encoding, name, delimiter):
    content = (HEADER + BODY).replace(",", delimiter).replace("\n", "\r\n")
    assert summary(documents(save(tmp_path, name, content, encoding))) == EXPECTED


@pytest.mark.parametrize(
    "top",
    [
        "訪問記録一覧\n\n" + HEADER + ",,,\n",
        "訪問記録,,,\n作成日,2024/4/30,,\n部署,営業一課,,\n" + HEADER,
        "基本情報,,,面談内容\n取引先名,訪問日,担当者,\n",
        "Company Name,Visit Date,Staff,Notes\n",
        "相手,いつ,誰,ヒアリング\n",
        "",
    ],
    ids=["title", "metadata", "two rows", "english", "unknown", "none"],
)
def test_the_header_is_found_wherever_it_is(tmp_path, top):
    assert summary(documents(save(tmp_path, "a.csv", top + BODY))) == EXPECTED


@pytest.mark.parametrize("top", ["", "本文\n", "ヒアリング\n"])
def test_a_single_column_keeps_its_first_row_unless_it_is_a_header(tmp_path, top):
    lines = ["受注好調", "円安で増収となった。", "原料高で減益となった。", "来期は横ばい。"]
    assert texts(documents(save(tmp_path, "a.csv", top + "\n".join(lines)))) == lines


def test_the_preview_proposes_columns_and_the_user_overrules_it(tmp_path):
    path = save(tmp_path, "upload", HEADER + BODY)
    (table,) = preview(path, name="記録.csv")
    assert (table.table, table.headers) == ("", ["取引先名", "訪問日", "担当者", "面談内容"])
    assert table.columns == Columns(text=3, company=0, date=1, attributes=[2])
    assert table.rows[1] == ["有限会社みなと", "R6.4.2", "佐藤", "受注好調"]
    found = documents(path, name="記録.csv", columns={"": Columns(text=3, company=2)})
    assert [(document.name, document.company, document.date) for document in found] == [
        ("記録.csv:2", "山田", None),
        ("記録.csv:3", "佐藤", None),
    ]
    with pytest.raises(InputError, match="no column 10"):
        list(read(path, name="記録.csv", columns={"": Columns(text=9)}))


def test_a_second_column_of_prose_is_reported_unless_the_user_chose(tmp_path, caplog):
    content = (
        "会社名,住所,面談内容,所感\n甲,港区芝の一丁目,円安で輸出が伸び、増収となった。,来期も堅調だろう。\n"
    )
    path = save(tmp_path, "a.csv", content)
    found, (skipped,) = outcome(path)
    assert skipped.error.values == {"unread": "所感", "read": "面談内容"}
    assert [sentence.text for sentence in read_sentences([path])] == texts(found)
    assert "所感" in caplog.text
    assert texts(documents(path, columns={"": Columns(text=3)})) == ["来期も堅調だろう。"]


def test_delimiters_inside_quoted_cells_do_not_count(tmp_path):
    content = '会社名,本文\n甲,"増収;円安\n減益;原料高\n増配;好調\n減配;不調"\n'
    assert [document.company for document in documents(save(tmp_path, "a.csv", content))] == ["甲"]


def test_only_a_securities_code_is_taken_for_one(tmp_path):
    content = "顧客コード,コード,{},本文\n1234,2345,72030,円安で増収。\n"
    assert documents(save(tmp_path, "a.csv", content.format("証券コード")))[0].code == "7203"
    assert documents(save(tmp_path, "a.csv", "証券コード,本文\n7 203,円安で増収。\n"))[0].code == "7203"
    assert documents(save(tmp_path, "a.csv", content.format("店番")))[0].code == ""


def test_bad_rows_are_reported_by_number_and_the_rest_are_kept(tmp_path):
    content = (
        "会社名,日付,本文,ラベル\n"
        "甲,2024/4/1,円安で増収。,FACTOR\n"
        "乙,2024/13/1,原料高で減益。,\n"
        "\n"
        "丙,2024/4/3,,\n"
        "丁,2024/4/4,売上は1,200万円。,間違い\n"
        "戊,2024/4/5,受注が増えた。,重要\n"
        "会社名,日付,本文,ラベル\n"
        "〃,不明,値上げが通った。,業績関連文\n"
    )
    found, skipped = outcome(save(tmp_path, "a.csv", content))
    assert [(d.company, d.sentences[0].label) for d in found] == [("甲", "factor"), ("戊", "related")]
    assert [skip.row for skip in skipped] == [3, 5, 6, 7]
    for skip, cause in zip(skipped, ["not a date", "no text", "more cells", "not a label"], strict=True):
        assert cause in str(skip.error)


def test_an_unclosed_quote_cannot_swallow_rows_silently(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        list(read(save(tmp_path, "a.csv", '会社名,本文\n甲,"円安で増収。\n乙,原料高で減益。\n')))


def test_a_change_of_encoding_far_into_the_file_fails_the_file(tmp_path):
    content = ("本文\n" + f"{'円安で増収、' * 100}\n" * 700).encode() + "原料高で減益。\n".encode("cp932")
    with pytest.raises(InputError, match="encoding"):
        list(read(save(tmp_path, "a.csv", content)))


def test_sentence_rows_in_a_table_keep_their_positions(tmp_path):
    content = "document,position,text\nb,7,後。の文\na,0,別の文書。\nb,2,先の文。\n"
    found = {document.name: document for document in documents(save(tmp_path, "a.csv", content))}
    assert [(s.position, s.text) for s in found["b"].sentences] == [(2, "先の文。"), (7, "後。の文")]


def test_each_sheet_is_read_or_reported(tmp_path):
    offset = [[], ["", "四月分"], *[["", *row] for row in ROWS]]
    path = save(tmp_path, "a.xlsx", xlsx({"残高": [["店番", "残高"], [1, 200]], "空": [], "記録": offset}))
    found, skipped = outcome(path)
    assert summary(found) == EXPECTED
    assert found[0].name == "a.xlsx/記録:4"
    assert [skip.source for skip in skipped] == ["a.xlsx/残高"]
    assert [sentence.text for sentence in read_sentences([path])] == texts(found)
    assert [(table.table, table.columns.text) for table in preview(path)] == [("残高", None), ("記録", 3)]
    assert summary(documents(path, columns={"残高": Columns(text=None)})) == EXPECTED


def test_a_company_merged_down_several_rows_belongs_to_each(tmp_path):
    rows = [["会社名", "本文"], ["", "円安で増収。"], ["", "原料高で減益。"], ["", "受注が増えた。"]]
    content = xlsx({"記録": rows}, lambda book: book.worksheets()[0].merge_range("A2:A3", "甲社"))
    assert [document.company for document in documents(save(tmp_path, "a.xlsx", content))] == [
        "甲社",
        "甲社",
        "",
    ]


def test_furigana_is_not_text(tmp_path):
    parts = members(xlsx({"記録": ROWS}))
    plain = "<t>受注好調</t>".encode()
    assert plain in parts["xl/sharedStrings.xml"]
    reading = '<rPh sb="0" eb="2"><t>ジュチュウ</t></rPh>'.encode()
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(plain, plain + reading)
    assert summary(documents(save(tmp_path, "a.xlsx", zipped(parts)))) == EXPECTED


def test_the_old_excel_format(tmp_path):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("記録")
    for number, row in enumerate(ROWS):
        for index, cell in enumerate(row):
            sheet.write(number, index, cell, xlwt.easyxf(num_format_str="yyyy/m/d"))
    book.save(buffer)
    assert summary(documents(save(tmp_path, "a.xls", buffer.getvalue()))) == EXPECTED


def test_a_long_sheet_is_previewed_from_its_top(tmp_path):
    path = save(tmp_path, "a.xlsx", xlsx({"記録": ROWS + ROWS[2:] * 10_000}))
    assert len(members(path.read_bytes())["xl/worksheets/sheet1.xml"]) > 2**20
    assert preview(path)[0].columns == Columns(text=2, company=0, date=1)


def test_sheets_that_give_one_identifier_get_distinct_names(tmp_path):
    rows = [["文書ID", "本文"], ["A-1", "円安で増収。"]]
    first, second = documents(save(tmp_path, "a.xlsx", xlsx({"四月": rows, "五月": rows})))
    assert first.identifier == second.identifier == first.name != second.name


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("visit", "entry"), [("訪問日", "登録日"), ("面談日時", "作成日"), ("日付", "入力日")]
)
def test_the_day_of_the_visit_wins_over_the_day_it_was_entered(tmp_path, order, visit, entry):
    rows = [[visit, entry, "本文"][::order], ["2024/4/1", "2024/4/9", "円安で増収。"][::order]]
    assert documents(save(tmp_path, "a.csv", csv_text(rows)))[0].date == datetime.date(2024, 4, 1)


@pytest.mark.parametrize("date", ["060401", "60401", "5060401", "24/4/1", "01/02/2024", "4月1日", "201004"])
def test_a_row_with_an_ambiguous_date_keeps_its_text(tmp_path, date):
    path = save(tmp_path, "a.csv", f"訪問日,本文\n{date},円安で増収。\n")
    found, (skipped,) = outcome(path)
    assert summary(found) == [("", None, ["円安で増収。"])]
    assert (skipped.row, skipped.is_notice, skipped.error.values) == (2, True, {"value": date})


def test_a_column_of_months(tmp_path):
    found = documents(save(tmp_path, "a.csv", "会社名,対象月,本文\n甲,202404,増収。\n乙,201004,減益。\n"))
    assert [document.date for document in found] == [datetime.date(2024, 4, 1), datetime.date(2010, 4, 1)]


def test_a_date_column_that_holds_no_dates_is_reported(tmp_path):
    found, (skipped,) = outcome(save(tmp_path, "a.csv", "訪問日,本文\n先週,円安で増収。\n"))
    assert (texts(found), skipped.error.values) == (["円安で増収。"], {"column": "訪問日", "value": "先週"})


@pytest.mark.parametrize(
    ("content", "reported"),
    [
        ("id,text,label\n1,工作機械の受注\n好調。,factor\n2,横ばい。,wrong\n", [2, 3]),
        ("text,label\n工作機械の受注が\n好調。,factor\n横ばい。,wrong\n", [2, 3]),
        (
            "会社名,本文,日付\n甲,受注は好調。\n\n増産する。\n来期も続く。,2024/4/1\n乙,横ばい。,2024/4/2\n",
            [2, 4, 5],
        ),
    ],
)
def test_rows_cut_by_a_line_break_outside_quotes_are_reported(tmp_path, content, reported):
    found, skipped = outcome(save(tmp_path, "a.csv", content))
    assert (texts(found), [skip.row for skip in skipped]) == (["横ばい。"], reported)


def test_a_row_may_leave_off_its_last_empty_cells(tmp_path):
    content = "id,text,label\n1,受注好調\n2,増収。\n3,横ばい。,wrong\n"
    assert texts(documents(save(tmp_path, "a.csv", content))) == ["受注好調", "増収。", "横ばい。"]


def test_a_sentence_goes_on_in_the_next_row_unless_that_is_anothers(tmp_path):
    rows = [["会社名", "本文"], ["甲", "円安が進み、"], ["", "工作機械の輸出が"], ["", "伸びた。"]]
    rows += [["乙", "原料高だが、"], ["丙", "受注好調"], ["丙", "増産を検討"]]
    assert summary(documents(save(tmp_path, "a.xlsx", xlsx({"記録": rows})))) == [
        ("甲", None, ["円安が進み、工作機械の輸出が伸びた。"]),
        ("乙", None, ["原料高だが、"]),
        ("丙", None, ["受注好調"]),
        ("丙", None, ["増産を検討"]),
    ]


def test_text_above_the_header_is_reported(tmp_path):
    found, (skipped,) = outcome(
        save(tmp_path, "a.csv", "四月の一覧\n今月は各社とも好調だった。\n" + HEADER + BODY)
    )
    assert (summary(found), skipped.error.values) == (EXPECTED, {"text": "今月は各社とも好調だった。"})


def test_a_company_named_above_the_header_is_that_of_each_row(tmp_path):
    rows = [["取引先", "甲社"], [], ["訪問日", "面談内容"], ["2024/4/1", "増収。"], ["2024/5/1", "減益。"]]
    assert summary(documents(save(tmp_path, "a.xlsx", xlsx({"記録": rows})))) == [
        ("甲社", datetime.date(2024, 4, 1), ["増収。"]),
        ("甲社", datetime.date(2024, 5, 1), ["減益。"]),
    ]


def test_a_caption_inside_a_rows_note_does_not_make_the_table_a_form(tmp_path):
    rows = [
        ["株式会社甲", "訪問日：2024/4/1\n円安で増収となった。"],
        ["株式会社乙", "原料高で減益となった。"],
    ]
    found = documents(save(tmp_path, "a.csv", csv_text(rows)))
    assert [document.company for document in found] == ["株式会社甲", "株式会社乙"]
