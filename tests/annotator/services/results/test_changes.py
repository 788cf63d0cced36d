"""A company's page and its brief."""

import html
import itertools
import re

import pytest

from annotator.services.results.changes import compare
from annotator.templatetags.drivers import excerpt, shortened
from tests.annotator.clients import note, upload


@pytest.fixture
def company(owner):
    before = [("fx", "up"), ("input", "down"), ("labour", "down")]
    now = [("fx", "down"), ("input", "down"), ("demand", "up")]
    visits = {"2024-05-10": before, "2024-11-10": [("input", "down")], "2025-04-09": now, "2025-08-01": []}
    documents = [note("青葉精機", day, *pairs, section="機械事業") for day, pairs in visits.items()]
    return f"/companies/{upload(owner, *documents)['青葉精機']}/"


def tags(found):
    return [(change["change"], change["driver"]) for change in found["changes"]]


def test_the_last_quarter_with_causes_is_compared_with_a_year_before(company, viewer):
    found = viewer.get(company + "drivers/")
    assert (found["earlier"], found["later"]) == ("2024Q2", "2025Q2")
    assert tags(found) == [("reversed", "fx"), ("new", "demand"), ("continuing", "input"), ("gone", "labour")]
    row = found["grid"][0]
    assert row["driver"] == "input"
    assert [cell["down"] and cell["down"]["sentences"] for cell in row["cells"]] == [1, 1, 1, None]


def test_other_periods_can_be_chosen_in_either_order(company, viewer):
    found = viewer.get(company + "drivers/", earlier="2024Q4", later="2024Q2")
    assert tags(found) == [("continuing", "input"), ("gone", "fx"), ("gone", "labour")]
    assert viewer.get(company + "drivers/", later="2025")["earlier"] == "2024"
    assert viewer.get(company + "drivers/", earlier="2025", later="2025Q2")["earlier"] == "2024Q2"
    assert "later" in viewer.get(company + "drivers/", 400, later="soon")


def test_every_cause_of_either_period_is_in_exactly_one_change():
    pairs = list(itertools.product(["fx", "input"], ["up", "down"]))
    subsets = [set(chosen) for size in range(5) for chosen in itertools.combinations(pairs, size)]
    for before, after in itertools.product(subsets, repeat=2):
        found = compare(before, after)
        assert sorted((driver, was) for _, driver, was, _ in found if was) == sorted(before)
        assert sorted((driver, now) for _, driver, _, now in found if now) == sorted(after)


def test_each_figure_of_the_grid_opens_that_many_sentences(owner):
    company = upload(owner, note("青葉精機", "2024-05-10", ("fx", "up"), ("fx", "down")))["青葉精機"]
    figures = re.findall(r'href="([^"]+)">\s*[▲▼](\d+)', owner.page(f"/companies/{company}/"))
    assert len(figures) == 2
    for url, count in figures:
        assert owner.browser.get(html.unescape(url)).text.count('class="match"') == int(count)


def test_a_job_under_way_is_not_offered_again(company, owner):
    owner.post("extractions/", 202)
    assert "The model is reading" in owner.page(company)
    assert "The model is reading" in owner.page(company + "brief/")


def test_repeated_text_is_folded_under_its_newest_copy(company, viewer):
    factors = viewer.page(company).split('id="factors"')[1]
    assert factors.count("<mark>原材料価格の高騰</mark>") == 1
    assert "The same text elsewhere: 2" in factors
    assert "機械事業</h4>" in factors


def test_the_brief_only_quotes(company, viewer):
    brief = viewer.get(company + "brief/")
    assert [each["cause"]["driver"] for each in brief["tailwinds"]] == ["demand"]
    assert {each["cause"]["driver"] for each in brief["headwinds"]} == {"fx", "input"}
    assert tags(brief) == [("reversed", "fx"), ("new", "demand"), ("gone", "labour")]
    assert brief["notes"][0]["text"] == "2025-08-01に青葉精機を訪問した。"
    cited = [*brief["tailwinds"], *brief["headwinds"], *brief["notes"], brief["changes"][2]["earlier"]]
    assert {each["text"] for each in cited} <= set(viewer.texts())
    assert {each["document"] for each in cited} == {each["document"] for each in brief["sources"]}


def test_a_company_without_dates_has_a_brief_too(owner):
    company = f"/companies/{upload(owner, note('青葉精機', None, ('fx', 'up')))['青葉精機']}/"
    assert "<mark>円安の進行</mark>" in owner.page(company + "brief/")
    assert "<mark>円安の進行</mark>" in owner.page(company)


@pytest.mark.parametrize(("start", "end"), [(0, 3), (40, 45), (97, 100), (10, 90)])
def test_an_excerpt_is_a_marked_piece_of_the_sentence(start, end):
    text = "".join(chr(0x4E00 + number) for number in range(100))
    shown = excerpt(
        {"text": text, "cause": {"start": start, "end": end, "direction": "up", "driver": "fx"}}, 30
    )
    piece = "".join(letter for letter in shown if letter in text)
    assert piece in text and len(piece) == 30
    assert f"<mark>{text[start : min(end, start + 30)]}</mark>" in shown
    assert shown.count("…") == 2 - text.startswith(piece) - text.endswith(piece)


def test_a_cut_never_leaves_half_of_a_figure():
    text = "売上高は1,195億３千５百万円（前期比9.8％増）となり利益も増えた。"
    cuts = {shortened(text, length) for length in range(4, text.index("と") + 1)}
    assert cuts == {
        "売上高は…",
        "売上高は1,195億３千５百万円…",
        "売上高は1,195億３千５百万円（前期比9.8％増）…",
    }


def test_a_document_moves_in_time_only_to_a_year_that_an_import_would_take(company, owner):
    first = f"/documents/{owner.get('documents/')['results'][0]['id']}/"
    assert "date" in owner.call("patch", first, 400, date="0024-05-10")
    owner.call("patch", first, 200, date="2024-01-10")
    assert owner.get(company + "drivers/")["earlier"] == "2024Q1"
