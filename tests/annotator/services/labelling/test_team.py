"""Second labels, agreement, rulings and history."""

import uuid

import pytest

from annotator.models import Label, QueueItem
from tests import notes
from tests.annotator.people import run_jobs


@pytest.fixture
def disagreement(project, owner, annotator):
    """Two people have labelled three sentences, and differ on the first."""
    owner.change(second_percent=100)
    cards = annotator.label_all(3)
    for card in owner.next(count=3):
        owner.label(card, "by wording" if card["id"] != cards[0]["id"] else other_than(card))
    return cards[0]


def other_than(card):
    return "wrong" if notes.label_of(card["text"]) == "factor" else "factor"


def label_counts():
    return sorted(
        len(list(Label.objects.filter(sentence=pk, is_current=True)))
        for pk in set(Label.objects.values_list("sentence", flat=True))
    )


def test_the_shares_decide_how_many_people_label_each_sentence(project, owner, annotator, reviewer):
    owner.change(second_percent=100, third_percent=50)
    for _ in range(2):
        for person in (annotator, owner, reviewer):
            seen = [card["id"] for card in person.label_all()]
            assert len(seen) == len(set(seen))
    counts = label_counts()
    assert (len(counts), set(counts)) == (60, {2, 3})
    assert 15 < counts.count(3) < 45
    assert not QueueItem.objects.exists()


def test_a_change_of_share_applies_to_what_is_labelled_and_outlasts_a_refit(project, owner, annotator):
    done = {card["id"] for card in annotator.label_all(5)}
    owner.change(second_percent=100, random_percent=21)
    run_jobs()
    again = owner.next(count=5)
    assert {(card["id"], card["suggestion"]) for card in again} == {(pk, None) for pk in done}
    owner.change(second_percent=0)
    assert not done & {card["id"] for card in owner.next()}
    owner.call("patch", "", 400, third_percent=10)


def test_nobody_sees_anothers_answer_first(project, owner, annotator, reviewer):
    owner.change(second_percent=100)
    (card,) = annotator.label_all(1)
    annotator.post("comments/", sentence=card["id"], text="要因だと思う", request_id=uuid.uuid4())

    def visible():
        row = reviewer.get("sentences/", q=card["text"])["results"][0]
        history = reviewer.get(f"/sentences/{card['id']}/history/")["history"]
        return bool(row["labels"]), bool(row["comments"]), bool(history), bool(reviewer.next(ruling=True))

    assert visible() == (False, False, False, False)
    second = reviewer.next()[0]
    assert (second["id"], second["answers"], second["comments"]) == (card["id"], [], [])
    reviewer.label(second)
    assert visible() == (True, True, True, True)


def test_undoing_a_second_label_asks_for_it_again(project, owner, annotator):
    owner.change(second_percent=100)
    (card,) = annotator.label_all(1)
    owner.label(owner.next()[0])
    owner.label(card, None)
    assert owner.next()[0]["id"] == card["id"]


def test_agreement_counts_people_and_not_rulings_or_imports(disagreement, owner, reviewer):
    owner.upload("labels.jsonl", notes.jsonl(notes.rows(10, labelled=True)))
    reviewer.label(disagreement, ruling=True)
    team = reviewer.get("team/")
    assert (team["agreement"]["n"], team["agreement"]["raw"]) == (3, pytest.approx(2 / 3))
    assert [pair["people"] for pair in team["agreement"]["pairs"]] == [["annotator", "owner"]]
    assert {person["name"]: person["labels"] for person in team["people"]} == {
        "annotator": 3,
        "owner": 3,
        "reviewer": 0,
    }


def test_an_undefined_coefficient_is_shown_as_undefined(project, owner, annotator):
    card = annotator.next()[0]
    owner.label(card, "wrong", duration_ms=2500)
    annotator.label(card, "wrong")
    assert owner.get("team/")["agreement"]["alpha"] is None
    assert owner.page("team/").count("undefined") == 2
    assert owner.get("team/")["people"][1]["median_seconds"] == 2.5


def test_a_ruling_settles_a_disagreement_and_overwrites_nothing(disagreement, owner, reviewer):
    before = list(Label.objects.values())
    assert owner.get("gold-sets/preview/")["conflicts"] == 1
    (card,) = reviewer.next(ruling=True)
    assert {answer["user"] for answer in card["answers"]} == {"annotator", "owner"}
    assert owner.next(ruling=True) == []

    reviewer.label(card, "related", ruling=True)
    assert list(Label.objects.values()) == before
    assert reviewer.next(ruling=True) == []
    rows = {row["id"]: row for row in owner.rows(f"/gold-sets/{owner.post('gold-sets/')['id']}/export.jsonl")}
    assert (rows[card["id"]]["label"], rows[card["id"]]["decided_by"]) == ("related", "ruling")

    reviewer.label(card, None, ruling=True)
    assert reviewer.next(ruling=True)[0]["id"] == card["id"]
    kinds = [event["kind"] for event in reviewer.get(f"/sentences/{card['id']}/history/")["history"]]
    assert kinds == ["label", "label", "ruling", "ruling"]
    assert "Taken back" in reviewer.page(f"/sentences/{card['id']}/")


def test_a_comment_asks_for_a_ruling_and_a_later_one_asks_again(project, annotator, reviewer):
    card = annotator.next()[0]
    for text in ("迷う", "まだ迷う"):
        annotator.post("comments/", sentence=card["id"], text=text, request_id=uuid.uuid4())
        assert reviewer.next(ruling=True)[0]["comments"][-1] == f"annotator: {text}"
        reviewer.label(card, "wrong", ruling=True)
        assert reviewer.next(ruling=True) == []
    assert card["id"] not in [other["id"] for other in annotator.label_all()]


def test_annotators_give_no_rulings(disagreement, annotator):
    annotator.post("next/", 403, ruling=True)
    annotator.label(disagreement, expect=403, ruling=True)


def test_undoing_a_ruling_restores_the_one_that_it_replaced(disagreement, owner, reviewer):
    reviewer.label(disagreement, "related", ruling=True)
    owner.label(disagreement, "wrong", ruling=True)
    owner.label(disagreement, None, ruling=True)
    owner.post("later/", 204, sentence=disagreement["id"], ruling=True, undo=True)
    (row,) = owner.get("sentences/", q=disagreement["text"])["results"]
    assert [(ruling["user"], ruling["value"]) for ruling in row["rulings"]] == [("reviewer", "related")]


def test_a_gold_set_leaves_out_what_waits_for_another_label_and_an_audit_leaves_it_waiting(
    project, owner, annotator
):
    annotator.label_all()
    owner.change(second_percent=100)
    owner.label_all(2)
    owner.run("extractions/")
    owner.post("audits/")
    gold = owner.post("gold-sets/")
    assert (gold["size"], gold["awaiting"]) == (2, 58)


def comment(person, card, text):
    person.post("comments/", sentence=card["id"], text=text, request_id=uuid.uuid4())


def test_a_rulings_card_follows_the_answers_and_goes_once_they_agree(
    disagreement, owner, annotator, reviewer
):
    reviewer.next(ruling=True)
    third = next(
        label
        for label in ("factor", "related", "wrong")
        if label not in (other_than(disagreement), notes.label_of(disagreement["text"]))
    )
    annotator.label(disagreement, third)
    (card,) = reviewer.next(ruling=True)
    assert {"user": "annotator", "label": third} in card["answers"]
    annotator.label(disagreement, other_than(disagreement))
    assert reviewer.next(ruling=True) == []


@pytest.mark.parametrize("states_what_it_saw", [False, True])
def test_a_ruling_leaves_open_a_comment_that_its_author_had_not_seen(
    disagreement, annotator, reviewer, states_what_it_saw
):
    (card,) = reviewer.next(ruling=True)
    comment(annotator, card, "前の文の続きです")
    comment(reviewer, card, "自分のメモ")
    seen = {}
    if states_what_it_saw:
        reviewer.next(ruling=True)  # The screen fetches again, and keeps showing the old card.
        seen = {"last_comment": card["last_comment"]}
    reviewer.label(card, "wrong", ruling=True, **seen)
    (again,) = reviewer.next(ruling=True)
    assert again["comments"][0] == "annotator: 前の文の続きです"
    comment(reviewer, card, "読みました")
    reviewer.label(card, "related", ruling=True, last_comment=again["last_comment"])
    assert reviewer.next(ruling=True) == []
