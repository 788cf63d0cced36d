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
