from datetime import date

import pytest

from extractor.text.titles import describe

HALF = "当第２四半期連結累計期間の売上高は増加しました。"
YEAR = "当連結会計年度の売上高は増加しました。"
SPAN = "当第２四半期連結累計期間（自　令和５年４月１日　至　令和５年９月30日）"
TDNET, EDINET = "081220231101500001", "S100ZZZZ"
AUTUMN, SUMMER = date(2023, 11, 10), date(2024, 6, 26)
REGISTERED = {"edinet_code": "E90001"}


@pytest.mark.parametrize(
    ("name", "day", "details", "text", "title"),
    [
        (
            "a.zip",
            AUTUMN,
            {"title": "第２四半期決算短信〔日本基準〕（連結）", "period": "2024-03-31"},
            "",
            "2024年3月期 第2四半期 決算短信",
        ),
        (
            "a.zip",
            AUTUMN,
            {"title": "半期報告書", "period": "2023-09-30"} | REGISTERED,
            "",
            "2024年3月期 半期報告書",
        ),
        (
            "a.zip",
            AUTUMN,
            {"title": "四半期報告書", "period": "2023-09-30"} | REGISTERED,
            HALF,
            "2024年3月期 第2四半期 四半期報告書",
        ),
        ("a.zip", AUTUMN, {"title": "臨時報告書"}, "", "臨時報告書 2023-11-10"),
        ("a.pdf", AUTUMN, {"period": "2024年３月期"}, "", "2024年3月期 第2四半期 決算短信"),
        (
            "a.pdf",
            SUMMER,
            {"period": "第９期（自　2023年４月１日　至　2024年３月31日）"},
            "",
            "2024年3月期 有価証券報告書",
        ),
        (TDNET, AUTUMN, {}, SPAN + HALF, "2024年3月期 第2四半期 決算短信"),
        (
            TDNET,
            AUTUMN,
            {},
            HALF + "2024年３月期と2026年３月期の計画です。",
            "2024年3月期 第2四半期 決算短信",
        ),
        (TDNET, AUTUMN, {}, HALF + "2026年３月期の計画です。", "第2四半期 決算短信 2023-11-10"),
        (EDINET, SUMMER, {}, YEAR + "2024年３月31日現在です。", "2024年3月期 有価証券報告書"),
        (EDINET, SUMMER, {}, YEAR, "有価証券報告書 2024-06-26"),
        ("notes.csv:2", SUMMER, {}, "受注が増えた。", "面談 2024-06-26"),
        ("notes.csv:2", None, {}, "受注が増えた。", "notes.csv:2"),
        ("x-1", SUMMER, {}, "当社は新製品を発売しました。", "文書 2024-06-26"),
        (
            "w.csv:9",
            SUMMER,
            {"judgement": "○", "month": "2024-06"},
            "客が増えた。",
            "2024年6月 景気ウォッチャー調査",
        ),
    ],
)
def test_a_title_says_only_what_the_document_shows(name, day, details, text, title):
    assert describe(name, "甲社", day, details, [("", text)]).title(name, day) == title
