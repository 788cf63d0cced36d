import datetime

import pytest

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import read
from tests.extractor.readers.samples import PICTURE, column, documents, outcome, pdf, save, texts

WRAPPED = [
    "　当連結会計年度は、海外向けの工作機械の販売が好調に推",
    "移したことにより、増収となりました。一方、原材料の価格",
    "（鋼材など）が上昇し、減益となりました。",
]
WHOLE = [
    "当連結会計年度は、海外向けの工作機械の販売が好調に推移したことにより、増収となりました。",
    "一方、原材料の価格（鋼材など）が上昇し、減益となりました。",
]


def read_pdf(tmp_path, *pages, **options):
    return documents(save(tmp_path, "a.pdf", pdf(*pages, **options)))


@pytest.mark.parametrize("options", [{}, {"password": ""}, {"turned": True}])
def test_wrapped_lines_are_rejoined_under_their_heading(tmp_path, options):
    found = read_pdf(tmp_path, column(["（１）経営成績の概況", *WRAPPED]), **options)
    assert texts(found) == WHOLE
    assert {sentence.section for sentence in found[0].sentences} == {"（１）経営成績の概況"}


def test_a_sentence_crosses_pages_past_the_header_and_the_page_number(tmp_path):
    def furnished(lines, number):
        return [*lines, (280, 810, f"- {number} -"), (300, 30, "青葉機械㈱（1234）2024年３月期 決算短信")]

    (found,) = read_pdf(
        tmp_path, furnished(column(WRAPPED[:1], top=740), 1), furnished(column(WRAPPED[1:]), 2)
    )
    assert [(sentence.text, sentence.page) for sentence in found.sentences] == [(WHOLE[0], 1), (WHOLE[1], 2)]
    assert (found.company, found.code) == ("青葉機械㈱", "1234")


def test_the_cover_names_the_company_and_the_contents_and_tables_are_left_out(tmp_path):
    cover = [
        (150, 90, "2024年３月期　決算短信〔日本基準〕（連結）"),
        (450, 110, "2024年５月10日"),
        (60, 125, "上 場 会 社 名"),
        (200, 125, "青葉機械株式会社"),
        (420, 125, "上場取引所　東"),
        (60, 140, "コード番号　130A"),
    ]
    contents = column(["○添付資料の目次", "１．経営成績等の概況……………………２"])
    table = [(60, 105, "売上高"), (200, 105, "1,200"), (290, 105, "△5.0")]
    (found,) = read_pdf(tmp_path, cover, contents, table + column(WRAPPED))
    assert (found.company, found.code, found.date) == ("青葉機械株式会社", "130A", datetime.date(2024, 5, 10))
    assert texts([found]) == WHOLE


def test_a_heading_drawn_last_still_heads_what_is_under_it(tmp_path):
    (found,) = read_pdf(tmp_path, [*column(WRAPPED), (60, 100, "①　機械事業")])
    assert found.sentences[0].section == "①　機械事業"


def test_cells_side_by_side_stay_apart(tmp_path):
    left = column(["国内は、値上げの効果で増", "収となりました。"])
    right = column(["海外は、為替の影響から減", "益となりました。"], left=300)
    assert texts(read_pdf(tmp_path, left + right)) == [
        "国内は、値上げの効果で増収となりました。",
        "海外は、為替の影響から減益となりました。",
    ]


@pytest.mark.parametrize("glyph_by_glyph", [False, True])
def test_fake_bold_is_read_once(tmp_path, glyph_by_glyph):
    text = "ここでは、円安により1100万円の増収となりました。"
    starts = [60 + sum(5 if c.isascii() else 10 for c in text[:index]) for index in range(len(text))]
    parts = list(zip(starts, text, strict=True)) if glyph_by_glyph else [(60, text)]
    assert texts(read_pdf(tmp_path, [(x + shift, 120, part) for x, part in parts for shift in (0, 0.4)])) == [
        text
    ]


def test_radicals_become_the_kanji_that_they_look_like(tmp_path):
    assert texts(read_pdf(tmp_path, column(["⻄⽇本で成⻑しました。"]))) == ["西日本で成長しました。"]


def test_a_scanned_page_among_others_is_reported(tmp_path):
    found, skipped = outcome(save(tmp_path, "a.pdf", pdf(column(WRAPPED), PICTURE)))
    assert texts(found) == WHOLE
    assert [skip.error.values for skip in skipped] == [{"pages": "2"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(PICTURE), "scan"),
        (pdf(column(["ᙜ♫ࡢ኎ୖࡣቑຍࡋࡲࡋࡓࠋ"])), "mojibake"),
        (pdf(column(["Sales rose on a weak yen."])), "no Japanese"),
        (pdf(column(WRAPPED), password="secret"), "password"),
        (pdf(column(WRAPPED))[:200], "damaged"),
    ],
    ids=["scan", "mojibake", "english", "password", "cut"],
)
def test_an_unreadable_pdf_is_refused_by_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(save(tmp_path, "a.pdf", content)))


def test_too_many_pages_are_refused(tmp_path):
    with pytest.raises(InputError, match="pages"):
        read_pdf(tmp_path, *[[]] * (limits.MAX_PAGES + 1))


def vertical(columns):
    """Columns from right to left. An item of several figures shares one square."""
    return [
        (
            500 - 18 * across + 5 * index - 2.5 * (len(square) - 2) * square.isascii(),
            100 + 10 * down,
            character,
        )
        for across, squares in enumerate(columns)
        for down, square in enumerate(squares)
        for index, character in enumerate(square)
    ]


@pytest.mark.parametrize("figure", ["12", "11", "105"])
def test_vertical_text_keeps_the_figures_that_stand_side_by_side(tmp_path, figure):
    columns = [[*"円安により︑売上高は", figure, *"億円とな"], [*"りました︒"]]
    assert texts(read_pdf(tmp_path, vertical(columns))) == [f"円安により、売上高は{figure}億円となりました。"]


@pytest.mark.parametrize("in_mid_line", [False, True])
def test_ruby_is_left_out(tmp_path, in_mid_line):
    first, *rest = column(WRAPPED)
    start, end, ruby = (60, 120, first[2][:15]), (210, 120, first[2][15:]), (210, 111, "こうさく", 5)
    page = [start, ruby, end, *rest] if in_mid_line else [first, ruby, *rest]
    assert texts(read_pdf(tmp_path, page)) == WHOLE


@pytest.mark.parametrize(("mark", "size"), [("※１", 8), ("（注）", 10), ("1 ", 8)])
def test_a_sentence_crosses_pages_past_a_footnote(tmp_path, mark, size):
    footnote = f"{mark}為替の影響を除いております。"
    first = [*column(WRAPPED[:1], top=690), (60, 740, footnote, size)]
    assert texts(read_pdf(tmp_path, first, column(WRAPPED[1:]))) == [*WHOLE, footnote]


@pytest.mark.parametrize(("gap", "expected"), [(3, "Ｐｌａｎ ２０３０"), (0, "Ｐｌａｎ２０３０")])
def test_a_space_between_full_width_words_is_kept(tmp_path, gap, expected):
    page = [(60, 120, "Ｐｌａｎ"), (100 + gap, 120, "２０３０の製品が好調でした。")]
    assert texts(read_pdf(tmp_path, page)) == [f"{expected}の製品が好調でした。"]


def test_a_report_names_its_company_as_edinet_does_wherever_its_cover_is(tmp_path):
    contents = column([f"第{number}の状況……………………{number}" for number in range(1, 40)], top=100)
    header = [(450, 20, "EDINET提出書類"), (420, 35, "青葉機械株式会社(E01234)")]
    cover = column(
        [
            "【表紙】",
            "【提出日】2024年６月28日",
            "【会社名】青葉機械",
            "株式会社（旧会社名　青葉鉄工株式会社）",
        ]
    )
    (found,) = read_pdf(
        tmp_path, column(["有価証券報告書"]), contents, contents, header + cover, column(WRAPPED)
    )
    assert (found.company, found.date) == ("青葉機械株式会社", datetime.date(2024, 6, 28))
    assert (found.details["edinet_code"], texts([found])) == ("E01234", WHOLE)


def test_a_slide_keeps_its_lead_line_and_items_but_not_its_title(tmp_path):
    lines = [
        "海外の受注好調と円安により、売上高は過去最高",
        "・売却益３億円を計上",
        "・原料高で採算は厳しい状況",
    ]
    page = [(60, 60 + 50 * index, line) for index, line in enumerate(["決算ハイライト", *lines])]
    assert texts(read_pdf(tmp_path, page)) == lines


def test_the_good_pages_of_a_garbled_file_are_read(tmp_path):
    garbled = column(["ᙜ♫ࡢ኎ୖࡣቑຍࡋࡲࡋࡓࠋ"])
    found, skipped = outcome(save(tmp_path, "a.pdf", pdf(column(WRAPPED), garbled, garbled)))
    assert (texts(found), [skip.error.values for skip in skipped]) == (WHOLE, [{"pages": "2, 3"}])


def test_a_title_over_a_picture_is_no_scan_but_a_stamped_scan_is(tmp_path):
    divider, scan = [PICTURE, (200, 400, "中期経営計画の進捗")], [PICTURE, (450, 30, "社外秘の資料")]
    found, skipped = outcome(save(tmp_path, "a.pdf", pdf(divider, column(WRAPPED), scan)))
    assert (texts(found), [skip.error.values for skip in skipped]) == (WHOLE, [{"pages": "3"}])
