"""The queue for confirming causes, and whose causes hold."""

import re
import uuid

import pytest

from annotator.models import Confirmation, FoundCause, Job, Label, QueueItem, Sentence
from annotator.services.results import consensus
from tests import notes
from tests.annotator.causes import cause, confirm, extract, odd_causes, sentences, shown
from tests.annotator.people import run_jobs


@pytest.fixture
def extracted(project, owner):
    extract(owner)
    return project


def waiting(person, **options):
    return person.next(confirming=True, count=200, **options)


def test_each_factor_is_served_once_to_one_person(extracted, owner, annotator):
    factors = {row["id"]: row["causes"] for row in sentences(owner, factors=True)}
    mine, theirs = waiting(annotator), waiting(owner)
    assert mine and theirs
    assert {card["id"]: card["causes"] for card in mine + theirs} == factors
    assert len(mine + theirs) == len(factors)
    for card in mine:
        confirm(annotator, card, card["causes"])
    assert waiting(annotator) == []
    assert annotator.get("confirmations/")["count"] == len(mine)
    assert "confidence" not in str(list(Confirmation.objects.values("causes")))


def test_a_persons_causes_hold_everywhere_until_taken_back(extracted, owner, annotator):
    card = waiting(annotator)[0]
    by_model, given = shown(owner, card), odd_causes(card["text"])
    confirm(annotator, card, given)
    extract(owner)
    exported = next(row for row in owner.rows("sentences/export.jsonl") if row["text"] == card["text"])
    for row in (shown(owner, card), exported):
        assert (row["causes"], row["causes_source"], row["label_source"]) == (given, "person", "person")
    assert "▼ Weather" in owner.page(f"/documents/{by_model['document_id']}/")
    assert "▼ Weather" in owner.page(f"/sentences/{card['id']}/")

    confirm(annotator, card, [])
    assert shown(owner, card)["causes"] == []
    confirm(annotator, card, None)
    assert shown(owner, card) == by_model
    assert waiting(annotator)[0]["id"] == card["id"]
    history = owner.get(f"/sentences/{card['id']}/history/")["history"]
    assert [entry["causes"] for entry in history if entry["kind"] == "causes"] == [given, [], []]


def test_a_person_finds_their_own_confirmations_and_no_others(extracted, owner, annotator):
    (first, second, *_), other = waiting(annotator), waiting(owner)[0]
    confirm(annotator, first, odd_causes(first["text"]))
    confirm(annotator, second, [])
    confirm(owner, other, [])

    def listed(query=""):
        page = annotator.page(f"my-labels/?show=causes&{query}")
        return [int(pk) for pk in re.findall(r'data-sentence="(\d+)"', page)]

    assert listed() == [second["id"], first["id"]]
    assert listed(f"q={first['text']}") == listed(f"q=none&answered={first['id']}") == [first["id"]]


def test_labels_given_there_are_frozen_but_not_trained_on(extracted, owner):
    cards = waiting(owner)
    for card in cards[:4]:
        confirm(owner, card, odd_causes(card["text"]))
    for card in cards[4:6]:
        owner.label(card, "related", confirming=True)
    owner.post("models/", 400)
    assert len(owner.rows(f"/gold-sets/{owner.post('gold-sets/')['id']}/export.jsonl")) == 6
    owner.label(cards[0], "factor", ruling=True)
    assert list(consensus.split_labels(extracted).training) == [cards[0]["id"]]


def test_an_undo_leaves_a_label_that_was_given_by_itself(extracted, owner):
    card = waiting(owner)[0]
    owner.label(card, "factor")
    confirm(owner, card, odd_causes(card["text"]))
    confirm(owner, card, None)
    assert Label.objects.get().is_current


def test_a_reviewers_correction_wins_even_over_a_later_answer(extracted, reviewer, annotator):
    card = waiting(annotator)[0]
    corrected = odd_causes(card["text"], "fx")
    confirm(reviewer, card, corrected)
    confirm(annotator, card, odd_causes(card["text"]))
    assert shown(reviewer, card)["causes"] == corrected
    confirm(reviewer, card, None)
    assert shown(reviewer, card)["causes"] == odd_causes(card["text"])


def test_a_request_counts_once(extracted, annotator):
    card, request_id = waiting(annotator)[0], str(uuid.uuid4())
    first, again = (
        confirm(annotator, card, odd_causes(card["text"]), request_id=request_id) for _ in range(2)
    )
    assert first == again
    confirm(annotator, card, [], 409, request_id=request_id)
    assert (Confirmation.objects.count(), Label.objects.count()) == (1, 1)


def test_causes_must_fit_the_text_in_code_points(empty_project, owner):
    text = "𠮷野家向けの受注が好調"
    owner.upload("a.jsonl", notes.jsonl([{"text": text}]))
    card, whole = sentences(owner)[0], cause(text, text, "up", "product")
    for faulty in (
        [whole | {"end": len(text) + 1}],
        [whole, whole],
        [whole | {"driver": "luck"}],
        [{}],
        "none",
    ):
        confirm(owner, card, faulty, 400)
    confirm(owner, card, [cause(text, "好調", "up", "demand"), cause(text, "𠮷野家", "up", "product")])
    assert "<mark>𠮷野家</mark>" in owner.page("sentences/")
    assert [each["start"] for each in shown(owner, card)["causes"]] == [0, 9]


def test_an_annotator_answers_only_what_was_served(extracted, owner, annotator):
    confirm(annotator, sentences(owner, factors=True)[0], [], 404)


def test_a_sentence_that_stops_being_a_factor_leaves_the_queue_and_keeps_a_late_answer(
    extracted, owner, annotator
):
    card = waiting(annotator)[0]
    owner.label(card, "related")
    assert card["id"] not in [each["id"] for each in waiting(annotator)]
    confirm(annotator, card, odd_causes(card["text"]))
    assert (shown(owner, card)["label"], shown(owner, card)["causes"]) == ("related", None)
    owner.label(card, "factor")
    assert shown(owner, card)["causes"] == odd_causes(card["text"])


def test_one_that_is_no_factor_is_labelled_there_and_one_can_be_put_off(extracted, owner, annotator):
    first, second = waiting(annotator)[:2]
    annotator.label(first, "wrong", confirming=True)
    annotator.post("later/", 204, sentence=second["id"], confirming=True)
    assert shown(owner, first)["label"] == "wrong"
    assert waiting(annotator)[0]["id"] not in (first["id"], second["id"])
    annotator.label(first, None, confirming=True)
    assert waiting(annotator)[0]["id"] == first["id"]


def test_labelled_factors_come_first_and_need_no_extraction(project, owner):
    assert waiting(owner) == []
    row = next(row for row in sentences(owner) if "により" in row["text"])
    owner.label(row, "factor")
    owner.label(row, "factor", ruling=True)
    run_jobs(Job.Kind.SINGLE_CAUSES)
    assert [(card["id"], card["label"]) for card in waiting(owner)] == [(row["id"], "factor")]
    QueueItem.objects.all().delete()
    extract(owner)
    assert waiting(owner)[0]["id"] == row["id"]


def test_blind_answers_stay_blind(extracted, owner, reviewer, annotator):
    owner.change(second_percent=100)
    card = waiting(annotator)[0]
    by_model = shown(reviewer, card)
    confirm(annotator, card, odd_causes(card["text"]))
    assert shown(reviewer, card) == by_model
    search = f"sentences/?q={card['text']}"
    assert "▼ Weather" not in reviewer.page(search)
    reviewer.label(card, "factor")
    assert "▼ Weather" in reviewer.page(search)
    assert shown(reviewer, card)["causes"] == odd_causes(card["text"])


def test_what_waits_for_a_blind_label_or_verdict_is_not_served(extracted, owner):
    owner.change(second_percent=100)
    labelled = sentences(owner, factors=True)[0]
    owner.label(labelled, "factor")
    audit = owner.post("audits/", size=5)["id"]
    hidden = {labelled["id"], *(card["id"] for card in owner.next(audit=audit))}
    served = {card["id"] for card in waiting(owner)}
    assert served == {row["id"] for row in sentences(owner, factors=True)} - hidden


def test_they_go_with_an_erasure(extracted, owner):
    card = waiting(owner)[0]
    confirm(owner, card, odd_causes(card["text"]))
    company = shown(owner, card)["company_id"]
    assert owner.get(f"/companies/{company}/impact/")["confirmations"] == 1
    going = list(Sentence.objects.filter(document__company=company))
    owner.api.delete(f"/api/companies/{company}/")
    confirm(owner, card, [], 404)
    assert card["id"] not in [each["id"] for each in waiting(owner)]
    run_jobs(*Job.ERASURES)
    assert not Confirmation.objects.exists()
    assert FoundCause.objects.exists() and not FoundCause.objects.filter(sentence__in=going).exists()
