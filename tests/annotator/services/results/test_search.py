"""Searching and exporting results, a company's timeline, and a sentence's place in its document."""

import csv
import io
import re

import pytest
from django.utils.html import strip_tags

from annotator.services.results import search, timeline
from tests import notes
from tests.annotator.people import run_jobs


@pytest.fixture
def results(trained, owner):
    """An extraction, one of whose factors a person has overruled, and one of whose misses a person has found."""
    owner.run("extractions/")
    first = owner.get("sentences/")["results"]
    found, overruled = first[0], first[2]
    owner.label(found, "factor")
    owner.label(overruled, "related")
    return found, overruled


@pytest.mark.parametrize("few", [5, 2000])
def test_a_persons_label_overrides_the_model_in_search_and_export(results, owner, monkeypatch, few):
    monkeypatch.setattr(search, "FIRST_BATCH", few)
    found, overruled = results
    factors = owner.get("sentences/", factors=True, page_size=100)
    assert {row["text"] for row in factors["results"]} == {*owner.texts(q="により"), found["text"]} - {
        overruled["text"]
    }
    assert [(row["label"], row["label_source"]) for row in factors["results"][:2]] == [
        ("factor", "person"),
        ("factor", "model"),
    ]
    exported = owner.rows("sentences/export.jsonl", factors=True)
    assert [row["text"] for row in exported] == [row["text"] for row in factors["results"]]
    assert factors["count"] == 40
    page = owner.page("sentences/", factors="on")
    assert "tag factor person" in page
    assert "tag factor model" in page


@pytest.mark.parametrize("second", ["wrong", "factor"])
def test_labels_that_disagree_are_a_conflict_until_a_ruling_and_never_the_models_factor(
    results, owner, reviewer, second
):
    disputed = results[1]
    reviewer.label(disputed, second)
    assert disputed["text"] not in owner.texts(factors=True)
    assert owner.texts(label="conflict") == [disputed["text"]]
    (row,) = owner.rows("sentences/export.jsonl", q=disputed["text"])
    assert (row.get("label"), row["label_source"]) == (None, "conflict")
    assert "Labels disagree" in owner.page(f"/documents/{disputed['document_id']}/")

    reviewer.label(disputed, "factor", ruling=True)
    assert disputed["text"] in owner.texts(factors=True)
    assert owner.texts(label="conflict") == []
    assert 'Ruling: Factor </span> <span class="help">Your label: Related' in " ".join(
        owner.page(f"/documents/{disputed['document_id']}/").split()
    )


def test_a_ruled_sentence_is_not_unlabelled(project, owner):
    card = owner.next()[0]
    owner.label(card, "wrong", ruling=True)
    assert len(unlabelled := owner.texts(label="none")) == 59
    assert card["text"] not in unlabelled


def test_each_count_of_an_extraction_is_that_of_its_rows(results, owner):
    owner.label(owner.get("sentences/", q="面談する予定")["results"][0], "factor")
    page = owner.page("extractions/")
    counts = [len(owner.rows("sentences/export.jsonl", **{name: True})) for name in ("extracted", "factors")]
    assert counts[0] == owner.get("extractions/")["results"][0]["extracted_count"]
    assert re.findall(r'extraction=\d+">(?:<b>)?(\d+)<', page) == [str(count) for count in counts]
    assert re.search(r"\(\+\d+ −1\)", page)


def test_a_condition_that_came_with_a_link_is_shown_and_can_be_removed(results, owner):
    extraction = owner.get("extractions/")["results"][0]["id"]
    page = " ".join(
        owner.page("sentences/", extraction=extraction, document=results[0]["document_id"]).split()
    )
    assert f'href="?document={results[0]["document_id"]}">Results of: Extraction' in page
    assert f'href="?extraction={extraction}">Only this document: {results[0]["title"]}' in page
    assert f'type="hidden" name="extraction" value="{extraction}" id=' in page
    assert "no longer kept" in owner.page("sentences/", extraction=extraction + 1)


def test_each_filter_narrows_a_search(results, owner):
    owner.upload(
        "later.jsonl",
        notes.jsonl(row | {"date": "2025-06-01", "section": "経営成績"} for row in notes.rows(1, seed=2)),
    )
    run_jobs()
    company = owner.get("companies/", q="架空1号")["results"][0]["id"]
    counts = [
        owner.get("sentences/", **conditions)["count"]
        for conditions in (
            {"company": company},
            {"date_from": "2025-01-01"},
            {"date_to": "2024-12-31"},
            {"section": "成績"},
            {"label": "related"},
            {"label": "none"},
            {"annotator": "owner"},
            {"score_from": 0.5},
            {"score_to": 0.5, "company": company},
        )
    ]
    assert counts == [24, 6, 120, 6, 21, 64, 2, 42, 16]


def test_the_pages_label_is_the_tag_on_the_row_and_the_apis_is_what_people_decided(results, owner):
    rows = owner.get("sentences/", page_size=1000)["results"]
    for label in ("factor", "related", "wrong"):
        tagged = [row for row in rows if row["label"] == label]
        by_people = [row["text"] for row in tagged if row["label_source"] == "person"]
        assert owner.texts(counts_as=label) == [row["text"] for row in tagged]
        assert owner.texts(label=label) == by_people
        page = owner.page("sentences/", label=label)
        assert page.count('class="match"') == len(tagged) > len(by_people)
        assert f"export.csv?counts_as={label}" in page
        assert owner.page("sentences/", label=label, by_people="on").count('class="match"') == len(by_people)


def test_a_filter_does_not_give_away_a_blind_label(project, owner, annotator):
    owner.change(second_percent=100)
    annotator.label(annotator.next()[0], "factor")
    assert [
        owner.texts(**by) for by in ({"label": "factor"}, {"annotator": "annotator"}, {"factors": True})
    ] == [[]] * 3


def test_a_search_can_be_sent_to_the_queue_and_saved_for_a_spreadsheet(results, owner):
    owner.upload("formula.txt", "=1+1が好調でした。".encode())
    table = csv.DictReader(io.StringIO(owner.download("sentences/export.csv", q="1+1").decode("utf-8-sig")))
    assert [row["text"] for row in table] == ["'=1+1が好調でした。"]
    assert owner.download("sentences/export.xlsx", q="1+1").startswith(b"PK")

    owner.submit("queue/narrow/", score_from=0.5)
    served = [card["text"] for card in owner.label_all() if not card["stale"]]
    assert (len(served), {notes.label_of(text) for text in served}) == (19, {"factor"})


def test_a_bad_search_is_explained_on_the_page(project, owner):
    assert "exactly one company" in owner.page("sentences/", company="架空")
    assert "errorlist" in owner.page("sentences/", score_from="7", document="x", q="\0")


def test_a_company_has_its_factors_along_a_timeline_and_its_keywords(results, owner):
    owner.upload("later.jsonl", notes.jsonl(row | {"date": "2025-06-01"} for row in notes.rows(1, seed=2)))
    company = owner.get("companies/", q="架空0号")["results"][0]["id"]
    assert owner.get(f"/companies/{company}/")["keywords"] is None
    run_jobs()
    timeline = owner.get(f"/companies/{company}/timeline/")["results"]
    assert [(row["date"], len(row["factors"])) for row in timeline] == [
        ("2025-06-01", 2),
        *[("2024-04-01", 2)] * 4,
    ]
    page = owner.page(f"/companies/{company}/")
    assert results[0]["text"] in page
    assert results[1]["text"] not in page
    assert f">{max(owner.get(f'/companies/{company}/')['keywords'][:20], key=len)}</a>" in page


def test_a_sentence_links_to_its_place_in_the_reader(results, owner, monkeypatch):
    monkeypatch.setattr(timeline, "READER_PAGE", 2)
    sentence = results[1]
    response = owner.browser.get(f"/sentences/{sentence['id']}/place/", follow=True)
    assert response.redirect_chain[0][0] == f"/documents/{sentence['document_id']}/?page=2#s{sentence['id']}"
    assert (
        f'data-stored="{sentence["id"]}" data-mine="related"> <span class="tag related person">'
        in " ".join(response.text.split())
    )
    assert 'class="tag model factor"' in response.text


def test_a_long_result_is_paged_to_its_end_and_counted_on_request(empty_project, owner, monkeypatch):
    monkeypatch.setattr(search, "FIRST_BATCH", 10)
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(30)))
    assert [
        "51+" in owner.page("sentences/", q="百万円"),
        "101+" in owner.page("sentences/", q="百万円", page=2),
    ] == [True, True]
    assert owner.texts(q="百万円")[-1] in strip_tags(owner.page("sentences/", q="百万円", page=3))
    assert (
        owner.browser.get(
            owner.url("sentences/", root=""), {"q": "百万円"}, headers={"HX-Request": "true"}
        ).text
        == "120"
    )
