import datetime

import pytest

from tests.extractor.readers.samples import documents, docx, outcome, paragraph, save, summary, texts


def test_captions_describe_a_note_and_begin_the_next(tmp_path):
    content = "訪問先：甲社\n訪問日：R6.4.1\n・円安で増収\n\n"
    content += "訪問先：乙社\n訪問日：R6.4.2\n取引先：大手からの受注が増加\n以上\n"
    found = documents(save(tmp_path, "a.txt", content, "cp932"))
    assert [(document.name, document.company, document.date, texts([document])) for document in found] == [
        ("a.txt", "甲社", datetime.date(2024, 4, 1), ["・円安で増収"]),
        ("a.txt (2)", "乙社", datetime.date(2024, 4, 2), ["取引先：大手からの受注が増加"]),
    ]


def test_a_very_long_text_becomes_several_documents_and_loses_nothing(tmp_path):
    found = documents(save(tmp_path, "a.txt", "円安で増収。\n" * 25_000))
    assert [len(document.sentences) for document in found] == [20_000, 5_000]


def test_a_word_document_gives_what_its_reader_sees(tmp_path):
    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"

    edited = (
        "<w:p><w:r><w:t>円安で</w:t></w:r><w:del><w:r><w:delText>減収</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:ruby><w:rt><w:r><w:t>ぞうしゅう</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>増収</w:t></w:r></w:rubyBase></w:ruby></w:r></w:ins>"
        "<w:r><w:br/><w:t>来期は横ばい</w:t></w:r></w:p>"
    )
    body = (
        f"<w:tbl>{row('訪問先', '甲社', '訪問日', '2024/4/1')}{row('所感', '社長は強気')}</w:tbl>"
        + paragraph("足元の動き", '<w:pStyle w:val="1"/>')
        + edited
        + paragraph("受注好調", "<w:numPr/>")
    )
    (found,) = documents(save(tmp_path, "a.docx", docx(body)))
    assert (found.company, found.date) == ("甲社", datetime.date(2024, 4, 1))
    assert [(sentence.section, sentence.text) for sentence in found.sentences] == [
        ("所感", "社長は強気"),
        ("足元の動き", "円安で増収"),
        ("足元の動き", "来期は横ばい"),
        ("足元の動き", "受注好調"),
    ]


def read_text(tmp_path, content):
    """Each note's company, its day of the month and its sentences."""
    found = summary(documents(save(tmp_path, "a.txt", content.replace("|", "\n"))))
    return [(company, date and date.day, sentences) for company, date, sentences in found]


@pytest.mark.parametrize(
    "captions",
    [
        "訪問先　甲社|訪問日　2024年4月1日",
        "1.日時\tR6年4月1日（月）|2.訪問先\t甲社|3.内容",
        "■訪 問 先 ： 甲社|■日　　時 ： 2024/4/1 10:00～11:00 於 本社",
        "【訪問先】|甲社|【訪問日】|2024/4/1",
        "- **訪問先**: 甲社|- **訪問日**: 2024-04-01",
        "訪問日：2024/4/1／顧客名：甲社／業種：製造業",
        "訪問先（会社名）：甲社|作成日：2024/4/9|訪問日：2024/4/1",
        "Company Name: 甲社|Visit Date: 1 Apr 2024",
    ],
)
def test_ways_to_write_captions(tmp_path, captions):
    assert read_text(tmp_path, f"{captions}|円安で増収。") == [("甲社", 1, ["円安で増収。"])]


@pytest.mark.parametrize(
    ("second", "day"),
    [
        ("取引先：株式会社乙|面談日：2024/4/2", 2),
        ("日付：2024/4/2|お客様：株式会社乙", 2),
        ("お相手：株式会社乙|訪問日：2024/4/2", 2),
        ("会社名：株式会社乙", 1),
        ("■訪問先②：株式会社乙", 1),
        ("|取引先：株式会社乙", 1),
        ("-----|得意先　株式会社乙", 1),
    ],
)
def test_no_note_inherits_a_company_because_its_caption_is_spelt_differently(tmp_path, second, day):
    assert read_text(tmp_path, f"訪問先：甲社|訪問日：2024/4/1|増収。|{second}|減益。") == [
        ("甲社", 1, ["増収。"]),
        ("株式会社乙", day, ["減益。"]),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "取引先：株式会社乙",
        "仕入先：株式会社乙",
        "日時：2024/5/1",
        "会社　全体の士気が高い",
        "売上：前年比1割増",
    ],
)
def test_a_line_that_only_looks_like_a_caption_is_text(tmp_path, line):
    assert read_text(tmp_path, f"訪問先：甲社|訪問日：2024/4/1|増収。|{line}|減益。") == [
        ("甲社", 1, ["増収。", line, "減益。"])
    ]


def test_an_unknown_caption_beside_a_date_may_name_the_company(tmp_path):
    content = "訪問先：甲社|訪問日：2024/4/1|増収。|取材先：乙電機|連絡先：総務部|取材日：2024/4/2|減益。"
    assert [company for company, _, _ in read_text(tmp_path, content.replace("|連絡先：総務部", ""))] == [
        "甲社",
        "乙電機",
    ]
    assert [company for company, _, _ in read_text(tmp_path, content.replace("|取材先：乙電機", ""))] == [
        "甲社",
        "甲社",
    ]


def test_a_diary_names_each_company_once(tmp_path):
    content = "訪問先：甲社|日付：2024/4/1|増収。|日付：2024/4/2|横ばい。|訪問先：乙社|日付：2024/4/3|減益。"
    assert read_text(tmp_path, content) == [
        ("甲社", 1, ["増収。"]),
        ("甲社", 2, ["横ばい。"]),
        ("乙社", 3, ["減益。"]),
    ]


def test_a_date_may_follow_its_note(tmp_path):
    content = "訪問先：甲社|増収。|作成日：2024/4/1||訪問先：乙社|減益。|作成日：2024/4/2"
    assert read_text(tmp_path, content) == [("甲社", 1, ["増収。"]), ("乙社", 2, ["減益。"])]


def test_a_note_with_an_ambiguous_date_has_none_and_is_reported(tmp_path):
    found, (skipped,) = outcome(save(tmp_path, "a.txt", "訪問日：2024/4/1\n増収。\n訪問日：4月2日\n減益。"))
    assert (summary(found)[1], skipped.error.values) == (("", None, ["減益。"]), {"value": "4月2日"})


def test_a_diary_may_open_with_a_remark(tmp_path):
    content = "四月の分です。|訪問先：甲社|日付：2024/4/1|増収。|日付：2024/4/2|横ばい。"
    assert read_text(tmp_path, content) == [
        ("甲社", 1, ["四月の分です。", "増収。"]),
        ("甲社", 2, ["横ばい。"]),
    ]


def test_the_two_sides_are_details_above_a_note_and_speakers_in_it(tmp_path):
    content = "訪問先：甲社|先方：社長|増収。|当行：融資提案|先方：了承"
    assert read_text(tmp_path, content) == [("甲社", None, ["増収。", "当行：融資提案", "先方：了承"])]


def test_a_heading_over_a_companys_customers_begins_no_note(tmp_path):
    (found,) = documents(save(tmp_path, "a.txt", "訪問先：甲社\n増収。\n\n【取引先】\n自動車向け中心\n"))
    assert (found.sentences[-1].section, found.sentences[-1].text) == ("【取引先】", "自動車向け中心")
