"""Releasing and discarding audits, and reports that are true and can be checked by hand."""

import io
import json

import pytest
from python_calamine import CalamineWorkbook

from annotator.services.results import consensus

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")


@pytest.fixture
def extraction(project, owner):
    return owner.run("extractions/")["result"]["extraction"]


def sheets(person, audit):
    book = CalamineWorkbook.from_filelike(io.BytesIO(person.download(f"/audits/{audit}/report.xlsx")))
    tables = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    return {name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for name, rows in tables.items()}


def test_of_a_reviewers_verdict_and_their_own_label_the_later_stands(extraction, reviewer):
    audit = reviewer.post("audits/", size=2)["id"]
    first = reviewer.next(audit=audit)[0]
    reviewer.label(first, "wrong")
    judged = reviewer.label_all(audit=audit)
    second = next(card for card in judged if card["id"] != first["id"])
    reviewer.label(second, "related")
    reviewer.post(f"/audits/{audit}/release/", 200)
    labels = {row["sentence"]: row["label"] for row in reviewer.get("labels/")["results"]}
    assert labels == {first["id"]: "factor", second["id"]: "related"}
    assert "Released" in reviewer.page("audits/")


def test_releasing_says_how_many_verdicts_another_audit_holds_back(project, extraction, reviewer):
    released, _ = reviewer.post("audits/", size=1000)["id"], reviewer.post("audits/", size=5)
    size = len(reviewer.label_all(audit=released))
    page = reviewer.submit(f"/audits/{released}/release/")
    assert f"can use {size - 5} of {size}. Held back for another audit, or for validation: 5." in page
    assert len(consensus.split_labels(project).training) == size - 5


def test_unjudged_sentences_return_when_an_audit_ends_and_all_when_it_is_discarded(extraction, reviewer):
    audit = reviewer.post("audits/", kind="stratified", size=60)["id"]
    assert reviewer.next() == []
    assert "held back for an audit" in reviewer.page("label/")
    reviewer.label_all(2, audit=audit)
    reviewer.post(f"/audits/{audit}/finish/", 200)
    assert len(reviewer.label_all()) == 58

    for _ in range(2):
        reviewer.call("delete", f"/audits/{audit}/", 204)
    assert (len(reviewer.label_all()), reviewer.get("audits/")["count"]) == (2, 0)
    reviewer.post(f"/audits/{audit}/release/", 409)


def test_an_audit_with_no_verdicts_claims_nothing(extraction, reviewer):
    audit = reviewer.post("audits/", size=5)["id"]
    reviewer.post(f"/audits/{audit}/finish/", 200)
    pages = reviewer.page(f"/audits/{audit}/") + reviewer.page(f"/audits/{audit}/errors/")
    assert pages.count("says nothing") == 2
    assert not any(claim in pages for claim in ("figures are valid", "found no errors", "Release the"))


@pytest.fixture
def rival(extraction, owner):
    owner.change(threshold=0.01)
    return owner.run("extractions/")["result"]["extraction"]


@pytest.mark.parametrize("kind", ["precision", "stratified", "companies"])
def test_a_comparisons_preview_gives_the_size_that_is_drawn(extraction, rival, reviewer, kind):
    options = {
        "kind": kind,
        "size": 2 if kind == "companies" else 15,
        "extraction": extraction,
        "rival": rival,
    }
    preview = reviewer.get("audits/preview/", **options)
    audit = reviewer.post("audits/", **options, seed=preview["seed"])
    assert audit["size"] == preview["sentences"]
    first, second = (source["title"] for source in audit["extractions"])
    assert "Threshold 0.01" in second
    assert all(title in reviewer.page(f"/audits/{audit['id']}/") for title in (first, second))


def test_a_stratified_workbook_gives_its_figures_by_hand(extraction, reviewer):
    reviewer.call("patch", "/account/", 200, time_zone="Europe/London")
    audit = reviewer.post("audits/", kind="stratified", size=30)["id"]
    for number in range(30):
        reviewer.label(reviewer.next(audit=audit)[0], "factor" if number % 3 else "wrong", audit=audit)
    report, book = reviewer.get(f"/audits/{audit}/"), sheets(reviewer, audit)
    extracted = f"extracted by {report['extractions'][0]['title']}"
    factors = [row for row in book["sentences"] if row["label"] == "factor"]
    hits = sum(row["weight"] for row in factors if row[extracted])
    assert hits / sum(row["population"] for row in book["strata"] if row[extracted]) == pytest.approx(
        report["precision"]["estimate"]
    )
    assert hits / sum(row["weight"] for row in factors) == pytest.approx(report["recall"]["estimate"])

    facts = {row["fact"]: row["value"] for row in book["audit"]}
    as_json = json.loads(reviewer.download(f"/audits/{audit}/report.json"))
    assert facts["drawn"][-6:] == facts["finished"][-6:] != "+09:00"
    assert as_json["finished_at"][:19] == facts["finished"][:19]
    assert [stratum["weight"] for stratum in as_json["strata"]] == pytest.approx(
        [row["weight"] for row in book["strata"]]
    )


def test_a_comparisons_workbook_says_which_sample_a_row_is_in(extraction, rival, reviewer):
    audit = reviewer.post("audits/", size=10, extraction=extraction, rival=rival)
    assert (audit["population"], audit["corpus"]) == (audit["extractions"][0]["extracted"], 60)
    reviewer.label_all(audit=audit["id"])
    report, rows = reviewer.get(f"/audits/{audit['id']}/"), sheets(reviewer, audit["id"])["sentences"]
    for source, method in zip(report["extractions"], report["methods"], strict=True):
        sample = [row["label"] for row in rows if row[f"in the sample of {source['title']}"]]
        assert (len(sample), sample.count("factor") / 10) == (10, method["strict"]["precision"]["estimate"])


def test_the_companies_drawn_are_named(extraction, reviewer):
    audit = reviewer.post("audits/", kind="companies", size=2)["id"]
    names = {card["company"] for card in reviewer.label_all(audit=audit)}
    assert {row["company"] for row in sheets(reviewer, audit)["companies"]} == names
    assert all(name in reviewer.page(f"/audits/{audit}/") for name in names)
