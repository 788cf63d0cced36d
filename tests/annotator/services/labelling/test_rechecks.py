import uuid

import pytest

from annotator.models import Label, QueueItem, RecheckItem
from annotator.services.labelling import rechecks
from tests import notes
from tests.annotator.people import run_jobs


@pytest.fixture
def labelled(project, annotator):
    """Six sentences, all called factors."""
    cards = annotator.next(count=6)
    for card in cards:
        annotator.label(card, "factor")
    return cards


def start(reviewer, **options):
    return reviewer.post("rechecks/", name="見直し", scope={"annotator": "annotator"}, **options)["id"]


def outcome(person, card):
    return next(row for row in person.get("sentences/", page_size=100)["results"] if row["id"] == card["id"])


def test_a_search_is_labelled_again_blind_while_the_queue_goes_on(labelled, reviewer, annotator):
    recheck = start(reviewer)
    assert reviewer.get("gold-sets/preview/")["rechecking"] == 6
    cards = annotator.next(recheck=recheck)
    assert cards and all(card["suggestion"] is None and card["answers"] == [] for card in cards)
    assert not {card["id"] for card in annotator.next()} & {card["id"] for card in labelled}

    seen = annotator.label_all(recheck=recheck)
    assert sorted(card["id"] for card in seen) == sorted(card["id"] for card in labelled)
    changed = {card["id"] for card in seen if notes.label_of(card["text"]) != "factor"}
    found = reviewer.get(f"/rechecks/{recheck}/")
    assert (found["size"], found["done"], found["changed"]) == (6, 6, len(changed))
    assert {row["sentence"] for row in reviewer.get(f"/rechecks/{recheck}/changes/")["results"]} == changed
    assert annotator.get(f"/rechecks/{recheck}/")["changed"] is None
    assert [outcome(reviewer, card)["label"] for card in seen] == [
        notes.label_of(card["text"]) for card in seen
    ]
    assert reviewer.get("gold-sets/preview/")["rechecking"] == 0


def test_a_colleague_who_differs_asks_for_a_ruling(labelled, reviewer, annotator):
    recheck = start(reviewer, by_others=True)
    assert annotator.next(recheck=recheck) == []
    card = reviewer.next(recheck=recheck)[0]
    reviewer.label(card, "wrong", recheck=recheck)
    assert outcome(reviewer, card)["label_source"] == "conflict"
    assert [each["id"] for each in reviewer.next(ruling=True)] == [card["id"]]


def test_an_undo_gives_back_the_label_from_before_however_often_it_is_sent(labelled, reviewer, annotator):
    recheck = start(reviewer)
    card = annotator.next(recheck=recheck)[0]
    answer, undo = str(uuid.uuid4()), str(uuid.uuid4())
    for value, request_id in [("wrong", answer), (None, undo), (None, undo), ("wrong", answer)]:
        annotator.label(card, value, recheck=recheck, request_id=request_id)
    assert outcome(reviewer, card)["label"] == "factor"
    assert reviewer.get(f"/rechecks/{recheck}/")["done"] == 0
    assert annotator.next(recheck=recheck)[0]["id"] == card["id"]


def test_closing_ends_it_but_loses_no_answer_on_its_way(labelled, reviewer, annotator):
    recheck = start(reviewer)
    card = annotator.next(recheck=recheck)[0]
    for _ in range(2):
        assert reviewer.post(f"/rechecks/{recheck}/close/", 200)["closed_at"]
    annotator.label(card, "related", recheck=recheck)
    assert outcome(reviewer, card)["label"] == "related"
    annotator.label(card, None, recheck=recheck)
    assert annotator.next(recheck=recheck) == []


def test_an_annotator_can_answer_only_what_it_served_them(project, reviewer, annotator):
    recheck = reviewer.post("rechecks/", name="すべて")["id"]
    annotator.label(reviewer.get("sentences/")["results"][0], expect=404, recheck=recheck)
    annotator.post("next/", 400, recheck=recheck, confirming=True)


def test_an_excluded_persons_answers_are_asked_for_again(labelled, owner, reviewer):
    recheck = start(owner)
    reviewer.label_all(recheck=recheck)
    exclusion = owner.post("exclusions/", user="reviewer")["id"]
    assert owner.get(f"/rechecks/{recheck}/")["done"] == 0
    assert reviewer.next(recheck=recheck) == [] != owner.next(recheck=recheck)
    owner.call("delete", f"/exclusions/{exclusion}/", 204)
    assert owner.get(f"/rechecks/{recheck}/")["done"] == 6
    assert owner.next(recheck=recheck) == []


def test_labels_from_before_a_version_of_the_guideline_can_be_sent(labelled, owner, annotator):
    owner.change(guideline="新しい基準")
    annotator.label(labelled[0], "factor")
    annotator.label(annotator.next()[0], guideline_version=1)  # From a screen that has not been told yet.
    Label.objects.filter(sentence=labelled[1]["id"]).update(guideline_version=None)
    assert owner.post("rechecks/", name="旧版", before_guideline=2)["size"] == 6


def test_a_search_that_finds_nothing_or_too_much_is_refused(project, owner, monkeypatch):
    assert "nothing" in owner.post("rechecks/", 400, name="空", scope={"q": "該当なし"})["detail"]
    monkeypatch.setattr(rechecks, "MAX_SENTENCES", 59)
    assert "at most 59" in owner.post("rechecks/", 400, name="すべて")["detail"]
    assert "at most 59" in owner.page("rechecks/preview/")


def test_the_pages_make_one_from_a_search_and_an_erasure_empties_it(labelled, owner, annotator):
    assert "rechecks/preview/?annotator=annotator" in owner.page("sentences/", annotator="annotator")
    assert "again: 6." in owner.submit(
        "rechecks/new/?annotator=annotator", name="<b>見直し", before_guideline=""
    )
    assert "Label these" in annotator.page("rechecks/") and "<b><b>" not in annotator.page("rechecks/")
    owner.call("delete", f"/imports/{owner.project.import_set.get().pk}/", 202)
    assert owner.get("rechecks/")["results"][0]["size"] == 0
    run_jobs()
    assert not RecheckItem.objects.exists() and not QueueItem.objects.exists()
