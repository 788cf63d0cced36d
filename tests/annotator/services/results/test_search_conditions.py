"""A search's conditions, its chips, its order and its groups."""

import html
import importlib
import re

import pytest
from django.apps import apps
from django.utils.html import strip_tags

from annotator.models import Company, Project
from annotator.services.corpus import id_windows
from annotator.services.results import ordering, search
from annotator.views import search as search_view
from tests import notes
from tests.annotator.causes import cause, confirm, sentences

MIXED = "円安で輸出は伸びたが、原材料の高騰で減益となった。"
IMPORTS = "円安で仕入れ値が高騰した。"
PLAIN = "<b>ＥＣ</b>の担当者と面談した。"
UNDATED = "原材料は足りている。"


@pytest.fixture
def clients(empty_project, owner):
    """Two of them share a name."""
    first = {
        "company": "ＡＢＣ株式会社",
        "code": "1111",
        "industry": "製造業",
        "attributes": {"支店": "ﾖｺﾊﾏ"},
    }
    second = {
        "company": "ＡＢＣ株式会社",
        "code": "2222",
        "industry": "小売業",
        "attributes": {"支店": "本店"},
    }
    mixed = [cause(MIXED, "円安", "up", "fx"), cause(MIXED, "原材料の高騰", "down", "input")]
    rows = [
        first | {"text": MIXED, "date": "2024-04-01", "section": "（1）ＩＴｻｰﾋﾞｽ事業", "causes": mixed},
        second | {"text": IMPORTS, "date": "2025-04-01", "causes": [cause(IMPORTS, "円安", "down", "fx")]},
        {"company": "ABC商事株式会社", "text": PLAIN, "date": "2023-04-01", "section": "(１)itサービス"},
        {"text": UNDATED},
    ]
    owner.upload("notes.jsonl", notes.jsonl(rows))


def shown(page):
    return [html.unescape(strip_tags(text)) for text in re.findall(r'class="match-text[^>]*>(.*)', page)]


def chips_of(page):
    found = re.findall(r'<a class="condition"\s+href="(\?[^"]*)">([^<]*)', page)
    return {html.unescape(title): "sentences/" + html.unescape(query) for query, title in found}


@pytest.mark.parametrize("few", [1, 1000])
def test_the_page_the_api_and_a_download_find_the_same(clients, owner, monkeypatch, few):
    monkeypatch.setattr("annotator.services.results.conditions.FEW_DOCUMENTS", few)
    cases = [
        ({"q": "高騰　原材料"}, [MIXED]),
        ({"q": "-円安"}, [PLAIN, UNDATED]),
        ({"driver": "fx"}, [MIXED, IMPORTS]),
        ({"direction": "up"}, [MIXED]),
        ({"driver": "fx", "direction": "down"}, [IMPORTS]),
        ({"driver": "input", "direction": "up"}, []),
        ({"industry": "小売業", "q": "円安"}, [IMPORTS]),
        ({"attribute": ["支店:ヨコハマ"]}, [MIXED]),
        ({"attribute": ["支店:本店"], "industry": "製造業"}, []),
        ({"no_company": True}, [UNDATED]),
        ({"section": "(1)ITサービス"}, [MIXED, PLAIN]),
        ({"section": "ビス事業"}, [MIXED]),
        ({"section": "ＯＴ"}, []),
    ]
    for conditions, expected in cases:
        assert owner.texts(**conditions) == expected, conditions
        assert shown(owner.page("sentences/", **conditions)) == expected, conditions
        assert [row["text"] for row in owner.rows("sentences/export.jsonl", **conditions)] == expected


def test_a_persons_causes_and_name_are_searched(clients, owner):
    (row,) = sentences(owner, q="仕入れ")
    confirm(owner, row, [cause(IMPORTS, "仕入れ値", "down", "input")])
    assert owner.texts(driver="input") == [MIXED, IMPORTS]
    owner.label(row, "related", ruling=True)
    assert owner.texts(driver="input") == [MIXED]
    owner.label(sentences(owner, q="ec")[0], "wrong")
    assert owner.texts(annotator="ＯＷＮＥＲ", q="面談") == [PLAIN]


def test_each_condition_is_a_chip_that_removes_only_itself(clients, owner):
    company = Company.objects.get(code="1111").pk
    page = owner.page(
        "sentences/",
        q="円安 OR 円高 ー輸出",
        driver="fx",
        company_id=company,
        attribute="支店:ヨコハマ",
        sort="newest",
    )
    chips = chips_of(page)
    assert list(chips) == [
        "“円安” or “円高”",
        "without “輸出”",
        "Driver: Exchange rates",
        "Company: ＡＢＣ株式会社 1111",
        "支店: ヨコハマ",
    ]
    assert shown(page) == []
    for title, address in chips.items():
        page = owner.page(address)
        assert list(chips_of(page)) == [other for other in chips if other != title]
        assert (shown(page), "sort=newest" in address) == ([MIXED] if "輸出" in title else [], True)


def test_hits_are_highlighted_beside_causes_and_text_stays_text(clients, owner):
    page = owner.page("sentences/", q="ec OR 高騰で")
    assert '&lt;b&gt;<mark class="hit">ＥＣ</mark>&lt;/b&gt;' in page
    assert '<mark>原材料の<mark class="hit">高騰</mark></mark>' in page
    assert '</span><mark class="hit">で</mark>減益' in page
    assert re.findall(r'"aside">.*?<mark>(.*?)<', page) == ["円安"]


def test_a_name_that_fits_two_companies_offers_both(clients, owner):
    page = owner.page("sentences/", company="abc株式会社", q="円安")
    offered = re.findall(r'<a href="(\?[^"]*company_id[^"]*)">ＡＢＣ株式会社 \d+</a>', page)
    assert [shown(owner.page("sentences/" + html.unescape(query))) for query in offered] == [
        [MIXED],
        [IMPORTS],
    ]
    assert shown(owner.page("sentences/", company="２２２２")) == [IMPORTS]
    assert "No company has that name" in owner.page("sentences/", company="存在しない")
    for bad in ({"attribute": "支店"}, {"driver": "x"}, {"industry": "長" * 300}, {"company_id": "x"}):
        assert "errorlist" in owner.page("sentences/", **bad), bad


@pytest.mark.parametrize("few", [1, 1000])
def test_sorting_gives_the_same_rows_by_date(clients, owner, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    monkeypatch.setattr(ordering, "FIRST_DOCUMENTS", 5)
    monkeypatch.setattr(id_windows, "FIRST_WINDOW", 16)
    rows = notes.rows(12, labelled=True)
    dated = [row | {"date": f"2020-{1 + 5 * (index // 6) % 12:02}-01"} for index, row in enumerate(rows)]
    owner.upload("more.jsonl", notes.jsonl(dated))
    for conditions in (
        {},
        {"q": "円 OR 原材料"},
        {"factors": True},
        {"direction": "down"},
        {"label": "none"},
    ):
        found = sentences(owner, **conditions)
        undated = [row["text"] for row in found if not row["date"]]
        for sort in ordering.SORTS:
            by_date = sorted(
                (row for row in found if row["date"]), key=lambda row: row["date"], reverse=sort == "newest"
            )
            assert owner.texts(**conditions, sort=sort) == [row["text"] for row in by_date] + undated
    assert owner.rows("sentences/export.jsonl", sort="newest")[0]["text"] == IMPORTS


def test_each_groups_count_is_that_of_the_rows_behind_it(clients, owner, monkeypatch):
    monkeypatch.setattr(search_view, "GROUPS_ON_A_PAGE", 3)
    owner.upload("more.jsonl", notes.jsonl(notes.rows(4)))
    listed = owner.get("sentences/companies/", q="円 OR 原材料", sort="newest")
    assert [(group["code"], group["count"], len(group["sentences"])) for group in listed["results"]] == [
        ("2222", 1, 1),
        ("", 8, 3),
        ("", 8, 3),
        ("1111", 1, 1),
        ("", 1, 1),
    ]
    conditions = {"q": "円 OR 原材料", "sort": "newest", "group": "company"}
    pages = [owner.page("sentences/", **conditions, page=number) for number in (1, 2)]
    assert "4+" in pages[0]
    assert (
        owner.browser.get(owner.url("sentences/", root=""), conditions, headers={"HX-Request": "true"}).text
        == "5"
    )
    counted = re.findall(r'href="(\?[^"]*)">All sentences: (\d+)', "".join(pages))
    assert [int(count) for _, count in counted] == [1, 8, 8, 1, 1]
    for query, count in counted:
        assert len(shown(owner.page("sentences/" + html.unescape(query)))) == int(count)


def test_a_viewer_searches_but_learns_nothing_of_who_labelled(clients, owner, viewer):
    owner.label(sentences(owner, q="仕入れ")[0], "factor")
    page = viewer.page("sentences/", q="円安", annotator="nobody")
    assert shown(page) == [MIXED, IMPORTS]
    assert not re.search(r"owner|name=\"annotator|score_|export\.|report\.|/sentences/\d+/\"", page)
    assert [row["labels"] for row in sentences(viewer, q="円安")] == [[], []]
    for path in ("sentences/", "sentences/companies/"):
        viewer.get(path, 403, annotator="owner")
        viewer.get(path, 403, score_from=0)


def test_the_queue_is_narrowed_by_words_and_attributes_and_its_page_keeps_them(clients, owner):
    branch = {"company": "架空商店", "attributes": {"支店": "本店"}}
    owner.upload(
        "more.jsonl", notes.jsonl(branch | {"text": text} for text in ("円安が痛い。", "円安は痛くない。"))
    )
    page = owner.page("sentences/", q="円安 -痛くない", attribute="支店:本店")
    form = re.findall(r'type="hidden" name="(q|attribute)" value="([^"]*)"', page)
    owner.submit("queue/narrow/", **dict(form))
    assert [card["text"] for card in owner.next()] == ["円安が痛い。"]
    assert 'name="attribute" value="支店:本店" checked' in owner.page("queue/")
    settings = {"strategy": "teach", "random_percent": 20, "second_percent": 0, "third_percent": 0}
    owner.submit("queue/", **settings, check_percent=5, attribute="支店:本店", driver="fx")
    assert owner.get("")["scope"] == {"attribute": ["支店:本店"], "driver": "fx"}
    owner.call("patch", "", 400, scope={"counts_as": "wrong"})


def test_a_query_that_was_stored_before_it_had_a_syntax_keeps_its_meaning(empty_project, owner):
    texts = ['A  OR "B" を比べた。', "A を比べた。", "B は -円安 と書く。"]
    owner.upload("notes.jsonl", notes.jsonl({"text": text} for text in texts))
    migration = importlib.import_module("annotator.migrations.0012_quoted_queries")
    for stored, expected in (('A　OR "B"', texts[:1]), ("-円安", texts[2:]), ("比べた", texts[:2])):
        Project.objects.update(scope={"q": stored})
        migration.quote_queries(apps, None)
        assert owner.texts(**Project.objects.get().scope) == expected
