import uuid
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotator.models import Comment, Label, QueueItem, Strategy
from annotator.services.labelling import leases, picking, queue
from tests import notes


def ids(cards):
    return [card["id"] for card in cards]


def history():
    return list(Label.objects.order_by("id").values_list("value", "is_current"))


def test_a_card_has_its_neighbours_and_source(project, owner):
    rows = notes.rows(10)[:6]
    card = next(card for card in owner.next(count=60) if card["text"] == rows[1]["text"])
    assert card["before"] == [rows[0]["text"]]
    assert card["after"] == [rows[2]["text"], rows[3]["text"]]
    assert (card["company"], card["date"], card["document"]) == ("架空0号株式会社", "2024-04-01", "note-0-0")


def test_asking_again_gives_the_unlabelled_leases_first(project, annotator):
    cards = annotator.next()
    assert annotator.next() == cards
    for card in cards[:5]:
        annotator.label(card)
    topped_up = annotator.next()
    assert ids(topped_up[:5]) == ids(cards[5:])
    assert len(topped_up) == 10


def test_two_people_divide_the_work_and_finish_it(project, annotator, reviewer):
    assert not set(ids(annotator.next())) & set(ids(reviewer.next()))
    seen = annotator.label_all() + reviewer.label_all()
    assert len(seen) == len(set(ids(seen))) == 60


def test_one_person_does_not_take_all_of_a_small_project(project, annotator, owner):
    assert len(annotator.next(count=200)) == len(owner.next(count=200)) == 30


def test_a_lapsed_lease_passes_on_and_the_late_label_is_still_kept(project, annotator, reviewer):
    left = annotator.next()
    QueueItem.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert ids(reviewer.next()) == ids(left)
    assert not set(ids(annotator.next())) & set(ids(left))
    annotator.label(left[0])
    assert left[0]["id"] not in ids(reviewer.next())


def test_coming_back_renews_a_lease_that_nobody_took(project, annotator, reviewer):
    mine = annotator.next()
    QueueItem.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert annotator.next() == mine
    assert not set(ids(reviewer.next())) & set(ids(mine))


def test_a_repeated_request_saves_once_even_after_a_change(project, annotator):
    card, request_id = annotator.next()[0], str(uuid.uuid4())
    first = annotator.label(card, "factor", request_id=request_id)
    annotator.label(card, "wrong")
    assert annotator.label(card, "factor", request_id=request_id) == first
    assert history() == [("factor", False), ("wrong", True)]


def test_a_request_id_cannot_be_reused_for_something_else(project, annotator):
    one, other = annotator.next()[:2]
    request_id = str(uuid.uuid4())
    annotator.label(one, "factor", request_id=request_id)
    annotator.label(other, "factor", 409, request_id=request_id)
    annotator.label(one, "wrong", 409, request_id=request_id)
    assert history() == [("factor", True)]


def test_the_database_allows_one_current_label_for_a_person_and_sentence(project, annotator):
    annotator.label_all(1)
    copy = Label.objects.get()
    copy.pk = copy.request_id = None
    with pytest.raises(IntegrityError), transaction.atomic():
        copy.save()


def test_undo_is_a_new_row_and_brings_the_sentence_back_first(project, annotator):
    card = annotator.next()[0]
    annotator.label(card, "factor")
    annotator.label(card, None)
    assert history() == [("factor", False), ("", False)]
    assert annotator.next()[0]["id"] == card["id"]


def test_a_validation_sentence_stays_one_through_undo_and_change(project, owner):
    owner.next(count=60)
    card = {"id": QueueItem.objects.filter(strategy=Strategy.VALIDATION).first().sentence_id}
    for label in ("factor", None, "related", "wrong"):
        owner.label(card, label)
    assert set(Label.objects.values_list("strategy", flat=True)) == {"validation"}


def test_later_is_no_label_and_the_sentence_comes_back_last(project, owner):
    card = owner.next()[0]
    owner.post("later/", 204, sentence=card["id"])
    assert not Label.objects.exists()
    assert owner.label_all()[-1]["id"] == card["id"]


def test_labelled_text_is_skipped_but_its_label_is_not_copied(empty_project, owner):
    same = [
        {"company": name, "text": text} for name, text in [("甲", "売上は１割増。"), ("乙", "売上は1割増。")]
    ]
    owner.upload("same.jsonl", notes.jsonl(same))
    assert len(owner.label_all()) == 1
    assert sorted(len(row["labels"]) for row in owner.get("sentences/")["results"]) == [0, 1]


def test_the_last_sentences_of_a_large_project_are_found(empty_project, owner):
    rows = notes.rows(150, labelled=True)
    for row in rows[::300]:
        del row["label"]
    owner.upload("nearly-done.jsonl", notes.jsonl(rows))
    assert {card["text"] for card in owner.label_all()} == {row["text"] for row in rows[::300]}


def test_a_comment_saves_once_and_shows_to_its_author_and_reviewers(project, annotator, reviewer):
    card = annotator.next()[0]
    body = {"sentence": card["id"], "text": "<b>迷う</b>", "request_id": str(uuid.uuid4())}
    assert annotator.post("comments/", **body) == annotator.post("comments/", **body)
    assert Comment.objects.count() == 1
    assert annotator.next()[0]["comments"] == ["<b>迷う</b>"]
    assert "&lt;b&gt;迷う" in reviewer.page("sentences/", q=card["text"])


def test_my_labels_lists_only_mine_and_changes_them(project, annotator, reviewer):
    mine, theirs = annotator.label_all(1)[0], reviewer.label_all(1)[0]
    page = annotator.page("my-labels/")
    assert mine["text"] in page
    assert theirs["text"] not in page
    annotator.label(mine, "related")
    assert [row["label"] for row in annotator.get("labels/")["results"]] == ["related"]


@pytest.mark.parametrize(
    "change",
    [
        {"label": "maybe"},
        {"label": ""},
        {"sentence": 2**70},
        {"request_id": "1"},
        {"duration_ms": -1},
        {"sentence": None},
    ],
)
def test_a_bad_label_is_refused(project, annotator, change):
    body = {"sentence": annotator.next()[0]["id"], "label": "factor", "request_id": str(uuid.uuid4())}
    annotator.post("labels/", 400, **body | change)
    assert not Label.objects.exists()


@pytest.mark.parametrize(
    "body", [b"[" * 100_000, b"[]", b"\xff", b" " * 2**21], ids=["deep", "list", "bytes", "long"]
)
def test_a_bad_body_is_refused(project, annotator, body):
    assert (
        annotator.api.post(annotator.url("labels/"), body, content_type="application/json").status_code == 400
    )


def test_a_sentence_of_another_project_cannot_be_labelled(project, annotator):
    card = annotator.next()[0]
    other = annotator.post("/projects/", name="別")
    annotator.post(
        f"/projects/{other['id']}/labels/", 404, sentence=card["id"], label="wrong", request_id=uuid.uuid4()
    )


def test_save_and_next_stay_cheap(project, annotator, django_assert_num_queries):
    card = annotator.next()[0]
    with django_assert_num_queries(11):  # Two of them are the test's savepoint.
        annotator.label(card)
    with django_assert_num_queries(3):
        annotator.next()


def test_later_can_be_undone(project, owner):
    card = owner.next()[0]
    for undo in (False, True):
        owner.post("later/", 204, sentence=card["id"], undo=undo)
    assert owner.next()[0]["id"] == card["id"]


def test_an_annotator_can_answer_only_what_was_served_to_them(project, annotator, reviewer):
    (served,) = annotator.next(count=1)
    other = reviewer.next(count=1)[0]
    reviewer.post("later/", 204, sentence=other["id"])
    for label in ("factor", None):
        annotator.label(other, label, expect=404)
    annotator.post("comments/", 404, sentence=other["id"], text="メモ", request_id=uuid.uuid4())
    annotator.post("later/", 404, sentence=other["id"], undo=True)
    assert other["text"] not in annotator.page("my-labels/")

    QueueItem.objects.all().delete()  # As after days in a closed laptop.
    annotator.label(served)


def test_each_of_a_persons_windows_has_sentences_of_its_own(project, annotator, owner):
    first, second = ({"screen": uuid.uuid4()} for _ in range(2))
    held = ids(annotator.next(**first))
    assert set(held).isdisjoint(ids(annotator.next(**second)))
    assert ids(annotator.next(**first)) == held


def test_a_window_with_nothing_left_shares_what_another_holds_and_takes_what_a_closed_one_left(
    empty_project, owner
):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(1)))
    first, second = ({"screen": uuid.uuid4()} for _ in range(2))
    held = ids(owner.next(**first))
    assert len(held) == 6
    assert (ids(owner.next(**second)), ids(owner.next(**first))) == (held[3:], held[:3])
    assert len(owner.label_all(**second)) == 5
    assert ids(owner.next(**first)) == held[:1]

    QueueItem.objects.update(expires_at=timezone.now() + timedelta(minutes=10))
    assert ids(owner.next(**second)) == held[:1]


def test_someone_whom_others_beat_to_the_free_sentences_still_gets_some(
    project, owner, annotator, monkeypatch
):
    def let_the_owner_in_first(*_):
        monkeypatch.undo()
        QueueItem.objects.update(holder=owner.user, expires_at=timezone.now() + leases.LEASE_TIME)
        return 1

    queue.clear(project)
    monkeypatch.setattr(picking, "FALLBACK_PICKS", 5)
    monkeypatch.setattr(leases, "_fair_share", let_the_owner_in_first)
    assert annotator.next()
