"""The dashboard, and the companies behind its counts."""

import html
import re

import pytest

from annotator.models import Extraction
from tests.annotator.causes import extract
from tests.annotator.clients import counts, note, upload

FX_UP, FX_DOWN, INPUT_DOWN = ("fx", "up"), ("fx", "down"), ("input", "down")


@pytest.fixture
def clients(owner):
    return upload(
        owner,
        note("青葉精機", "2024-05-10", FX_UP, INPUT_DOWN, industry="製造業"),
        note("青葉精機", "2024-06-30", FX_UP, industry="製造業"),
        note("白浜食品", "2024-07-01", FX_DOWN, INPUT_DOWN, industry="食品"),
        note("<b>赤城</b>", "2025-01-15", FX_UP, FX_DOWN, industry="製造業"),
        note("黒川運輸", "2025-01-20", ("labour", "down")),
        note("", "2025-01-21", ("demand", "up")),
    )


def test_counts_are_of_companies(clients, viewer):
    assert counts(viewer) == {"fx": (2, 2), "input": (0, 2), "labour": (0, 1)}
    assert len(viewer.get("drivers/")) == 17


def test_the_counts_take_the_conditions_of_a_search(clients, viewer):
    assert counts(viewer, industry="製造業") == {"fx": (2, 1), "input": (0, 1)}
    assert counts(viewer, date_from="2024-06-30", date_to="2024-07-01") == {"fx": (1, 1), "input": (0, 1)}
    assert counts(viewer, q="原材料 高騰") == {"input": (0, 2)}
    assert counts(viewer, driver="fx", direction="down") == {"fx": (0, 2)}
    assert counts(viewer, company=clients["黒川運輸"]) == {"labour": (0, 1)}
    assert counts(viewer, attribute="業種:食品") == {"fx": (0, 1), "input": (0, 1)}
    assert counts(viewer, industry="鉱業") == {}


def test_industries_and_quarters_say_what_they_are_out_of(clients, viewer):
    found = viewer.get("drivers/dashboard/")
    assert found["companies"] == 4
    assert [(row["industry"], row["companies"]) for row in found["industries"]] == [
        ("製造業", 2),
        ("食品", 1),
    ]
    assert [(row["quarter"], row["companies"]) for row in found["quarters"]] == [
        ("2024Q2", 1),
        ("2024Q3", 1),
        ("2025Q1", 2),
    ]


def test_each_company_comes_with_its_newest_quotation(clients, viewer):
    first, second = viewer.get("drivers/companies/", driver="fx", direction="up")["results"]
    assert (first["name"], first["sentences"], first["quotation"]["date"]) == ("青葉精機", 2, "2024-06-30")
    assert first["quotation"]["cause"] == {"start": 0, "end": 5, "direction": "up", "driver": "fx"}
    assert second["name"] == "<b>赤城</b>"
    assert viewer.get("drivers/phrases/", driver="fx") == {"phrases": ["円安の進行"]}


@pytest.mark.parametrize("picked", [{}, {"period": "2024"}, {"industry": "製造業"}])
def test_every_count_on_the_dashboard_is_the_rows_behind_it(clients, viewer, picked):
    page = viewer.page("drivers/", **picked)
    links = re.findall(r'href="([^"]+/drivers/companies/[^"]+)">(.*?)</a>', page, re.DOTALL)
    counted = [(url, text) for url, text in links if 'class="up"' in text or 'class="down"' in text]
    assert len(counted) >= 6
    for url, text in counted:
        sides = viewer.browser.get(html.unescape(url)).text.split('class="card affected ')[1:]
        for direction, side in zip(("up", "down"), sides, strict=True):
            shown = re.search(rf'class="{direction}">.*?[▲▼>](\d+)\s*<', text, re.DOTALL)
            assert side.count("<blockquote") == (int(shown[1]) if shown else 0), url
            assert "<b>赤城" not in side


def test_words_narrow_both_lists_of_a_driver(clients, viewer):
    assert "q=%E5%86%86%E5%AE%89%E3%81%AE" in viewer.page("drivers/companies/", driver="fx")  # 円安の…
    page = viewer.page("drivers/companies/", driver="fx", q="円安 減少")
    assert re.findall(r"(\d) of 4 companies", page) == ["0", "2"]


def test_text_without_companies_is_counted_by_sentence(owner):
    upload(owner, note("", None, FX_UP, INPUT_DOWN), note("", "2025-01-21", FX_UP, FX_DOWN))
    page = owner.page("drivers/")
    links = re.findall(r'<a class="(?:up|down)"\s+href="([^"]+)">.*?class="n">(\d+)', page, re.DOTALL)
    assert [count for _, count in links] == ["1", "2", "1", "0"]
    for url, count in links:
        assert owner.browser.get(html.unescape(url)).text.count('class="match"') == int(count)


def test_the_picker_and_the_caveat_arrive_with_the_first_results(project, owner):
    extract(owner)
    redrawn = owner.page("drivers/").split('id="dashboard"')[1]
    assert 'class="picker"' in redrawn and "A model found these causes" in redrawn


def test_it_says_what_it_leaves_out(clients, viewer):
    page = viewer.page("drivers/")
    assert "Out of 4 companies" in page
    assert "name no company: 1 sentences" in page
    assert "in no industry shown here: 1." in page
    assert "No company has a cause" in viewer.page("drivers/", period="2019Q1")


@pytest.mark.parametrize(
    "query", [{"period": "0Q1"}, {"period": "2024Q5"}, {"driver": "luck"}, {"attribute": "x"}]
)
def test_an_address_that_no_picker_makes_is_not_found(clients, viewer, query):
    assert viewer.browser.get(viewer.url("drivers/companies/", root=""), query).status_code == 404


def test_the_home_is_the_dashboard_once_there_are_results(project, owner, annotator):
    assert "My labels" in owner.page("")
    extract(owner)
    assert owner.browser.get(owner.url("", root="")).url.endswith("/drivers/")
    assert "Companies by driver" not in annotator.page("")
    assert "has not been audited" in owner.page("drivers/")


def test_an_extraction_without_causes_offers_to_find_them(project, owner, viewer):
    extract(owner)
    Extraction.objects.update(cause_import_ids=[])
    assert counts(owner) == {}
    assert "Find its causes" in owner.page("drivers/")
    assert "can have them found" in viewer.page("drivers/")


def test_it_gives_the_latest_audited_precision(project, owner, viewer):
    extract(owner)
    audit = owner.post("audits/", size=4)["id"]
    assert viewer.get("drivers/dashboard/")["precision"] is None
    for label in ("factor", "factor", "factor", "wrong"):
        owner.label(owner.next(audit=audit)[0], label, audit=audit)
    owner.post(f"/audits/{audit}/finish/", 200)
    assert "75% of the model's factor sentences" in viewer.page("drivers/")
    assert viewer.get("drivers/dashboard/")["precision"]["is_of_these_results"]
    extract(owner)
    assert "an earlier extraction" in viewer.page("drivers/")
