import io
from datetime import timedelta

import pytest
from django.utils import timezone
from python_calamine import CalamineWorkbook

from annotator.models import Audit, Label, TrainedModel
from annotator.services.results import consensus
from tests import notes


@pytest.fixture
def extraction(trained, owner):
    """Of 120 sentences, half of them trained on, it has the 40 factors."""
    return owner.run("extractions/")["result"]["extraction"]


@pytest.fixture
def audit(extraction, reviewer):
    return reviewer.post("audits/", kind="precision", size=20)["id"]


def judge(reviewer, audit, verdicts):
    cards = []
    for verdict in verdicts:
        cards.append(reviewer.next(audit=audit)[0])
        reviewer.label(cards[-1], verdict, audit=audit)
    return cards


def test_verdicts_give_a_precision_with_its_interval(audit, reviewer):
    assert reviewer.get(f"/audits/{audit}/")["precision"] == {"estimate": None, "low": None, "high": None}
    judge(reviewer, audit, ["factor"] * 15 + ["related"] * 3)
    assert "A partial result" in reviewer.page(f"/audits/{audit}/")
    judge(reviewer, audit, ["wrong"] * 2)

    report = reviewer.get(f"/audits/{audit}/")
    assert report["precision"] == pytest.approx({"estimate": 0.75, "low": 0.5313, "high": 0.8881}, abs=1e-4)
    assert report["methods"][0]["lenient"]["precision"]["estimate"] == 0.9
    assert (report["is_partial"], report["reviewers"]) == (False, [{"name": "reviewer", "verdicts": 20}])
    assert "53.1% – 88.8%" in reviewer.page(f"/audits/{audit}/")
    assert reviewer.next(audit=audit) == []
    assert not Label.objects.filter(user=reviewer.user).exists()


def test_the_review_is_blind(audit, reviewer):
    for card in reviewer.next(audit=audit):
        assert (card["suggestion"], card["pieces"], card["answers"]) == (None, [[card["text"], ""]], [])
    reviewer.get(f"/audits/{audit}/errors/", 409)


def test_sentences_that_the_model_was_trained_on_are_drawn_too_and_reported_apart(extraction, reviewer):
    audit = reviewer.post("audits/")["id"]
    while cards := reviewer.next(audit=audit):
        reviewer.label(
            cards[0], "factor" if cards[0]["document"].startswith("note-1") else "wrong", audit=audit
        )
    report = reviewer.get(f"/audits/{audit}/")
    found = [
        part["methods"][0]["strict"]["precision"]["estimate"]
        for part in (report, report["trained_on"], report["not_trained_on"])
    ]
    assert (report["size"], found) == (40, [0.5, 1, 0])


def test_drawn_sentences_stay_out_of_the_queue_and_of_training_until_they_are_released(
    audit, trained, reviewer
):
    reviewer.post(f"/audits/{audit}/release/", 409)
    trained_on = set(consensus.split_labels(trained).training)
    assert len(trained_on) == 60
    drawn = {card["id"] for card in reviewer.label_all(audit=audit)}
    assert not drawn & {card["id"] for card in reviewer.label_all()}
    reviewer.label({"id": min(drawn - trained_on)}, "factor")
    assert drawn & set(consensus.split_labels(trained).training) <= trained_on

    before = reviewer.get(f"/audits/{audit}/")
    for _ in range(2):
        counts = {"verdicts": 20, "usable": 20, "held_back": 0, "disputed": 0}
    assert reviewer.post(f"/audits/{audit}/release/", 200) == before | {
        "is_released": True,
        "release": counts,
    }
    assert drawn <= set(consensus.split_labels(trained).training)
    assert Label.objects.filter(strategy="audit").count() == 19


def test_a_verdict_can_be_taken_back_by_its_author_alone(audit, reviewer, owner):
    (card,) = judge(reviewer, audit, ["wrong"])
    owner.label(card, "factor", 409, audit=audit)
    reviewer.label(card, None, audit=audit)
    assert reviewer.get(f"/audits/{audit}/")["reviewed"] == 0
    assert reviewer.next(audit=audit)[0]["id"] == card["id"]


def test_a_finished_audit_is_frozen_but_for_a_moments_undo_of_its_last_key(audit, reviewer, owner):
    first, *_, last = judge(reviewer, audit, ["wrong"] * 20)
    reviewer.label(first, None, 409, audit=audit)
    reviewer.label(last, "factor", 409, audit=audit)
    reviewer.label(last, None, audit=audit)
    judge(reviewer, audit, ["factor"])
    Audit.objects.update(finished_at=timezone.now() - timedelta(minutes=2))
    reviewer.label(last, None, 409, audit=audit)

    frozen = reviewer.get(f"/audits/{audit}/")
    owner.upload("more.jsonl", notes.jsonl(notes.rows(5, seed=4, labelled=True)))
    owner.run("models/", method="tfidf-lr")
    owner.run("extractions/")
    assert reviewer.get(f"/audits/{audit}/") == frozen
    assert frozen["precision"]["estimate"] == 0.05


def test_finishing_early_keeps_it_partial_and_reports_what_was_put_off(audit, reviewer):
    judge(reviewer, audit, ["factor"] * 8)
    waiting = reviewer.next(audit=audit)
    reviewer.post("later/", 204, sentence=waiting[0]["id"], audit=audit)
    reviewer.submit(f"/audits/{audit}/finish/")
    report = reviewer.get(f"/audits/{audit}/")
    assert (report["is_partial"], report["reviewed"], report["skipped"]) == (True, 8, 1)
    assert reviewer.next(audit=audit) == []
    reviewer.label(waiting[1], expect=409, audit=audit)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_errors_can_be_browsed_and_the_workbook_has_the_figures_and_sentences(audit, reviewer, owner):
    for company in owner.get("companies/")["results"]:
        owner.call("patch", f"/companies/{company['id']}/", 200, industry="製造業")
    wrong, *_ = judge(reviewer, audit, ["wrong"] + ["factor"] * 19)
    assert [row["text"] for row in reviewer.get(f"/audits/{audit}/errors/")["results"]] == [wrong["text"]]
    assert wrong["text"] in reviewer.page(f"/audits/{audit}/errors/")
    book = CalamineWorkbook.from_filelike(io.BytesIO(reviewer.download(f"/audits/{audit}/report.xlsx")))
    assert [row[-1] for row in book.get_sheet_by_name("sentences").to_python()[:2]] == ["industry", "製造業"]
    assert book.get_sheet_by_name("figures").to_python()[1][:5] == [
        "all",
        reviewer.get(f"/audits/{audit}/")["extractions"][0]["title"],
        "strict",
        "precision",
        0.95,
    ]
    assert ["seed", Audit.objects.get().seed] in book.get_sheet_by_name("audit").to_python()
    assert len(book.get_sheet_by_name("sentences").to_python()) == 21


def test_recall_by_company_shows_its_size_first_and_finds_what_was_missed(extraction, reviewer):
    preview = reviewer.get("audits/preview/", kind="companies", size=2)
    assert (preview["companies"], preview["sentences"]) == (2, 48)
    audit = reviewer.post("audits/", kind="companies", size=2, seed=preview["seed"])["id"]
    companies = set()
    while cards := reviewer.next(audit=audit):
        companies.add(cards[0]["company"])
        reviewer.label(
            cards[0], "wrong" if notes.label_of(cards[0]["text"]) == "wrong" else "factor", audit=audit
        )
    report = reviewer.get(f"/audits/{audit}/")
    assert (len(companies), report["size"], report["is_approximate"]) == (2, 48, True)
    assert (report["precision"]["estimate"], report["recall"]["estimate"]) == (1, 0.5)
    assert "approximate" in reviewer.page(f"/audits/{audit}/")


def test_a_stratified_audit_counts_the_factors_that_a_filter_dropped(trained, owner, reviewer):
    trained.clue_set.exclude(text="好調").delete()
    owner.change(clue_filter=True)
    owner.run("extractions/")
    audit = reviewer.post("audits/", kind="stratified", size=120)["id"]
    reviewer.label_all(audit=audit)
    assert reviewer.get(f"/audits/{audit}/")["recall"]["estimate"] == pytest.approx(
        len(owner.texts(q="好調")) / 40
    )


def test_two_methods_share_one_audit(extraction, owner, reviewer):
    owner.call("put", "pinned-model/", 200, model=TrainedModel.objects.get(number=1).pk)
    owner.change(threshold=0.01)
    lenient = owner.run("extractions/")["result"]["extraction"]
    reviewer.post("audits/", 400, rival=lenient)
    audit = reviewer.post("audits/", extraction=extraction, rival=lenient, size=40)["id"]
    reviewer.label_all(audit=audit)
    difference = reviewer.get(f"/audits/{audit}/")["difference"]["strict"]["precision"]
    assert 0 < difference["low"] < difference["estimate"] < difference["high"]
    assert "Difference (points)" in reviewer.page(f"/audits/{audit}/")


def test_the_page_says_what_a_sample_size_buys(extraction, reviewer):
    assert "±20.1%" in reviewer.page("audits/preview/", kind="precision", size=20)


def test_annotators_do_not_review(audit, annotator):
    annotator.post("next/", 403, audit=audit)
