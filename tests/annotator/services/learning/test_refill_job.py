"""What the queue serves once a worker has ranked it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Job, Label, Membership, QueueItem, Role, Sentence, Strategy, User
from annotator.services.learning import pool, schedule
from tests import notes
from tests.annotator.people import run_jobs

FORM = {
    "strategy": "teach",
    "random_percent": 20,
    "second_percent": 0,
    "third_percent": 0,
    "check_percent": 5,
}


def waiting(**conditions):
    run_jobs(Job.Kind.REFILL)
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    return list(QueueItem.objects.filter(**conditions).select_related("sentence").order_by("rank"))


def refits_started():
    schedule.start_due_refits()
    return Job.objects.filter(kind=Job.Kind.REFILL, state=Job.State.QUEUED).count()


def test_the_starter_ranks_a_new_projects_first_queue_with_a_blind_random_share(project):
    items = waiting()
    assert len(items) == 60
    assert {(item.model_id, bool(item.suggestion)) for item in items if item.strategy == "teach"} == {
        (project.model_id, True)
    }
    assert [item.suggestion for item in items if item.strategy == Strategy.VALIDATION] == [""] * 12
    assert 1 <= sum(item.strategy == Strategy.VALIDATION for item in items[:10]) <= 3


def test_a_large_team_holds_small_decks_and_has_enough_picks_to_start_at_once(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(120)))
    assert '"deck_size": 48' in owner.page("label/")
    assert len(waiting()) == 150

    for number in range(29):
        user = User.objects.create(username=f"person{number}")
        Membership.objects.create(project=empty_project, user=user, role=Role.ANNOTATOR)
    owner.change(strategy="likely")
    assert '"deck_size": 16' in owner.page("label/")
    assert len(waiting()) == 30 * 16


def test_the_random_share_gives_back_what_it_has_overshot_whatever_the_strategy_was(empty_project, owner):
    def random_picks(strategy):
        owner.call("patch", "", 200, strategy=strategy)
        return len(waiting(strategy=Strategy.VALIDATION))

    owner.upload("notes.jsonl", notes.jsonl(notes.rows(60)))
    waiting()
    owner.label_all(40)
    assert random_picks("likely") >= 30

    Label.objects.filter(pk__in=Label.objects.filter(strategy="teach")[:12]).update(strategy="validation")
    assert 10 <= random_picks("teach") <= 22


def test_find_factors_serves_them_first(project, owner):
    owner.change(strategy="likely")
    assert {notes.label_of(item.sentence.text) for item in waiting(strategy="likely")[:10]} == {"factor"}


def test_a_few_labels_move_the_queue_towards_the_teams_own_guideline(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(30)))
    owner.change(strategy="likely")
    assert {item.suggestion for item in waiting(strategy="likely", sentence__text__contains="会議室")} == {
        "wrong"
    }
    meetings = [
        {"id": item.sentence_id} for item in waiting(strategy="likely", sentence__text__contains="会議室")
    ]
    for card in meetings[:4]:
        owner.label(card, "factor")
    assert refits_started() == 0
    for card in meetings[4:12]:
        owner.label(card, "factor")
    assert refits_started() == refits_started() == 1
    assert {item.suggestion for item in waiting(strategy="likely", sentence__text__contains="会議室")} == {
        "factor"
    }


def test_a_refit_takes_nothing_from_the_people_who_hold_it(project, owner, annotator):
    waiting()
    held = {card["id"] for card in annotator.next()}
    owner.change(random_percent=30)
    waiting()
    assert held <= {card["id"] for card in annotator.next()}
    assert not held & {card["id"] for card in owner.next(count=60)}


def test_the_pool_stays_bounded_and_rotates(empty_project, owner, monkeypatch):
    monkeypatch.setitem(pool.SIZES, Strategy.TEACH, pool.PoolSize(200, 50, 200))
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(100)))
    seen = set()
    for percent in (21, 22, 23):
        owner.change(random_percent=percent)
        waiting()
        empty_project.refresh_from_db()
        entries = pool.pool_for(empty_project, empty_project.model).candidates
        assert len(entries) == 200
        seen |= entries.keys()
    assert len(seen) > 250


@pytest.mark.parametrize("has_worker", [True, False])
def test_one_document_comes_in_order(project, owner, has_worker):
    owner.next()
    sentence = Sentence.objects.get(document__name="note-0-3", position=4)
    owner.submit("queue/narrow/", document=sentence.document_id)
    if has_worker:
        waiting()
    owner.next(release=[card["id"] for card in owner.next() if card["stale"]])
    if has_worker:
        owner.change(random_percent=21)
        waiting()
    served = sorted((card["document"], card["position"]) for card in owner.label_all())
    assert served == [("note-0-3", position) for position in range(6)]


def test_documents_follow_one_another_from_the_first(project, owner):
    owner.change(strategy="document")
    waiting()
    assert [card["text"] for card in owner.label_all()] == [row["text"] for row in notes.rows(10)]


@pytest.mark.parametrize("has_worker", [True, False])
def test_the_queue_can_be_narrowed_by_company_date_and_search(project, owner, has_worker):
    owner.upload("later.jsonl", notes.jsonl(row | {"date": "2025-01-01"} for row in notes.rows(10, seed=2)))
    owner.submit("queue/", company="架空1号", q="百万円", date_from="2024-12-01", **FORM)
    if has_worker:
        waiting()
    served = owner.label_all()
    assert len(served) == 8
    assert {(card["company"], card["date"]) for card in served} == {("架空1号株式会社", "2025-01-01")}
    assert not Label.objects.filter(strategy=Strategy.VALIDATION).exists()
    assert "Company: 架空1号株式会社" in owner.page("queue/")


def test_a_narrowing_that_makes_no_sense_is_refused(project, owner):
    assert "exactly one company" in owner.submit("queue/", company="架空", **FORM)
    owner.call("patch", "", 400, scope={"date_from": "someday"})
    assert owner.get("")["scope"] == {}


def test_the_owner_can_turn_suggestions_off_even_for_sentences_already_leased(project, owner):
    waiting()
    card = next(card for card in owner.next() if card["suggestion"])
    owner.change(show_suggestions=False)
    assert not any(card["suggestion"] for card in owner.next())
    owner.label(card)
    assert Label.objects.latest("id").suggestion == ""


def test_a_sentence_put_off_survives_a_refit(project, owner):
    waiting()
    card = owner.next()[0]
    owner.post("later/", 204, sentence=card["id"])
    owner.change(random_percent=21)
    assert [item.sentence_id for item in waiting(is_deferred=True)] == [card["id"]]
    assert card["id"] not in [other["id"] for other in owner.next()]


def test_stale_picks_of_someone_who_left_are_not_stranded(project, owner, annotator):
    annotator.next()
    QueueItem.objects.exclude(holder=None).update(is_stale=True)
    done = owner.label_all()
    QueueItem.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert len(done + owner.label_all()) == 60


def test_a_label_that_arrives_after_its_lease_lapsed_is_never_taken_for_a_random_one(project, owner):
    cards = owner.next(count=60)
    QueueItem.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    waiting()
    for card in cards:
        owner.label(card)
    assert set(Label.objects.values_list("strategy", flat=True)) == {"direct"}


def test_a_narrowed_queue_follows_a_merge_and_widens_after_an_erasure(project, owner):
    first, second = (row["id"] for row in owner.get("companies/")["results"][:2])
    owner.change(scope={"company": first, "q": "売上"})
    owner.post(f"/companies/{first}/merge/", 200, into=second)
    assert owner.get("")["scope"] == {"company": second, "q": "売上"}
    owner.call("delete", f"/companies/{second}/", 202)
    run_jobs()
    assert owner.get("")["scope"] == {"q": "売上"}
