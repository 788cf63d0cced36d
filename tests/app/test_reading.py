"""Results that people read: search, companies, the reader, explanations and the trial page."""

import csv
import io
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Document, Import, Sentence
from annotator.services.corpus import search_index
from annotator.services.results import search, timeline
from tests import notes
from tests.app.people import run_jobs

TEXT = "原材料価格の高騰により、営業利益は前期比12％減となりました。次回は来月10日に訪問予定。"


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


def test_labels_that_disagree_leave_the_model_standing(results, owner, reviewer):
    reviewer.label(results[1], "factor")
    (row,) = owner.get("sentences/", factors=True, q=results[1]["text"])["results"]
    assert (row["label"], row["label_source"]) == ("factor", "model")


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
    assert f'class="line related person" id="s{sentence["id"]}"' in " ".join(response.text.split())
    assert 'class="line factor model"' in response.text


def test_the_strip_has_scores_before_and_after_context(project, owner):
    bars = owner.get(f"/documents/{Document.objects.earliest('id').pk}/scores/")["results"]
    assert [bar["in_context"] > 0.5 for bar in bars] == [False, False, True, True, False, False]
    assert any(bar["alone"] != bar["in_context"] for bar in bars)


def test_an_explanation_names_the_words_that_pushed_and_each_members_vote(empty_project, owner):
    owner.upload("note.txt", TEXT.encode())
    why = owner.get(f"/sentences/{owner.get('sentences/')['results'][0]['id']}/explanation/")
    assert max(why["words"], key=lambda word: word["push"])["text"] in "原材料価格の高騰により、営業利益"
    assert sum(vote["share"] for vote in why["votes"]) == pytest.approx(1)
    assert max(vote["p_factor"] for vote in why["votes"]) > 0.5


def test_text_or_a_file_can_be_tried_with_no_project(outsider):
    by_text = outsider.post("/try/", 200, text=TEXT)
    by_file = outsider.post("/try/", 200, file=SimpleUploadedFile("note.txt", TEXT.encode("cp932")))
    assert [[row["label"] for row in found["sentences"]] for found in (by_text, by_file)] == [
        ["factor", "wrong"]
    ] * 2
    assert "1 / 2" in outsider.submit("/try/", text=TEXT)
    assert "damaged" in outsider.submit("/try/", file=SimpleUploadedFile("a.pdf", b"%PDF-1.4"))
    assert "up to 5000" in outsider.post("/try/", 400, text="売上が増えた。" * 5001)["detail"]
    assert not Document.objects.exists()


def test_the_home_page_gives_the_next_step(empty_project, owner, annotator):
    def steps():
        assert owner.page("")
        return owner.get("overview/")["step"], annotator.get("overview/")["step"]

    assert steps() == ("import", "wait")
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(1)))
    assert steps() == ("extract", "label")
    owner.run("extractions/")
    assert steps()[0] == "label"
    owner.label_all()
    assert steps()[0] == "audit"
    audit = owner.post("audits/")["id"]
    assert steps()[0] == "review"
    owner.label_all(audit=audit)
    assert steps()[0] == "freeze"


def test_the_index_finds_just_what_a_scan_finds(empty_project, owner, monkeypatch):
    monkeypatch.setattr(search_index, "MIN_SENTENCES", 100)
    monkeypatch.setattr(search_index, "SHARD_IDS", 64)
    monkeypatch.setattr(search_index, "MAX_CANDIDATE_SHARE", 1)
    owner.upload("large.jsonl", notes.jsonl(notes.rows(50)))
    owner.upload("small.txt", "冷凍食品のＥＣが伸びた。".encode())
    texts, rng = owner.texts(), random.Random(0)
    queries = [
        "冷凍食品",
        "ec",
        "存在しない",
        *(text[(at := rng.randrange(len(text))) : at + rng.randint(1, 9)] for text in rng.sample(texts, 25)),
    ]
    scanned = [owner.texts(q=words) for words in queries]
    run_jobs("index")
    narrowed = search_index.candidate_filter(list(Import.objects.all()), range(2**40), "冷凍食品")
    assert Sentence.objects.filter(narrowed).count() < 30
    assert [owner.texts(q=words) for words in queries] == scanned


def test_a_long_result_is_paged_to_its_end_and_counted_on_request(empty_project, owner, monkeypatch):
    monkeypatch.setattr(search, "FIRST_BATCH", 10)
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(30)))
    assert [
        "51+" in owner.page("sentences/", q="百万円"),
        "101+" in owner.page("sentences/", q="百万円", page=2),
    ] == [True, True]
    assert owner.texts(q="百万円")[-1] in owner.page("sentences/", q="百万円", page=3)
    assert (
        owner.browser.get(
            owner.url("sentences/", root=""), {"q": "百万円"}, headers={"HX-Request": "true"}
        ).text
        == "120"
    )
