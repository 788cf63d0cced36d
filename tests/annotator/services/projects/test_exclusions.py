import random
from datetime import timedelta

from django.utils import timezone

from annotator.models import Job, Label, Membership, Project, TrainedModel
from tests.annotator.causes import extract


def ids(cards):
    return {card["id"] for card in cards}


def by_people(owner):
    rows = owner.get("sentences/", page_size=100)["results"]
    return {row["id"]: row["label"] for row in rows if row["label_source"] in ("person", "conflict")}


def gold(owner):
    return owner.rows(f"/gold-sets/{owner.post('gold-sets/')['id']}/export.jsonl")


def test_excluded_labels_count_nowhere_until_it_is_taken_back(project, owner, reviewer, annotator):
    theirs = annotator.label_all(8)
    own = reviewer.label_all(4)
    disputed = own[0]
    owner.label(theirs[0])
    Membership.objects.filter(user=annotator.user).update(role="reviewer")
    annotator.label(disputed, "wrong" if by_people(owner)[disputed["id"]] != "wrong" else "factor")
    before = by_people(owner)

    effect = owner.get("exclusions/preview/", user="annotator")
    assert [effect[name] for name in ("labels", "unlabelled", "settled", "returned")] == [9, 7, 1, 7]
    assert by_people(owner) == before
    made = owner.post("exclusions/", user="annotator")
    assert made["labels"] == 9 and owner.post("exclusions/", user="annotator") == made
    assert by_people(owner).keys() == ids([*own, theirs[0]]) and None not in by_people(owner).values()
    assert {row["text"] for row in gold(owner)} == {card["text"] for card in [*own, theirs[0]]}
    assert owner.get("team/")["agreement"]["n"] == 0
    assert ids(owner.next(count=7)) == ids(theirs[1:])
    assert not ids(annotator.next(count=60)) & ids(theirs)

    owner.call("delete", f"/exclusions/{made['id']}/", 204)
    owner.call("delete", f"/exclusions/{made['id']}/", 404)
    assert by_people(owner) == before
    assert not ids(owner.next(count=60)) & ids(theirs)
    logged = [
        (row["action"], row["details"]["labels"])
        for row in owner.get("events/")["results"]
        if "labels" in row["details"] and row["subject"] == "annotator"
    ]
    assert logged == [("take-back-exclusion", 9), ("exclude", 9)]


def test_what_they_label_later_is_kept_but_does_not_count(project, owner, annotator):
    made = owner.post("exclusions/", user="annotator")
    seen = annotator.label_all()
    assert len(ids(seen)) == len(seen) == annotator.get("labels/")["count"] == 60
    assert by_people(owner) == {}
    annotator.label(seen[0], "related")
    annotator.label(seen[1], None)
    owner.call("delete", f"/exclusions/{made['id']}/", 204)
    found = by_people(owner)
    assert found.keys() == ids(seen) - {seen[1]["id"]} and found[seen[0]["id"]] == "related"


def test_a_date_keeps_the_earlier_ones_and_another_date_replaces_it(project, owner, annotator):
    earlier = annotator.label_all(3)
    Label.objects.update(created_at=timezone.now() - timedelta(days=5))
    annotator.label_all(2)
    today = timezone.localdate()
    assert owner.post("exclusions/", user="annotator")["labels"] == 5
    assert owner.post("exclusions/", user="annotator", since=today - timedelta(days=2))["labels"] == 2
    assert by_people(owner).keys() == ids(earlier)
    assert owner.get("exclusions/")["count"] == 1
    assert (
        "not come yet"
        in owner.post("exclusions/", 400, user="annotator", since=today + timedelta(days=3))["detail"]
    )


def test_someone_outside_the_project_is_refused_like_a_name_that_nobody_has(project, owner, outsider):
    known, unknown = (owner.post("exclusions/", 400, user=name)["detail"] for name in ("outsider", "nobody"))
    assert known.replace("outsider", "nobody") == unknown


def test_a_sentence_that_loses_one_of_its_two_labels_asks_for_another(project, owner, reviewer, annotator):
    owner.change(second_percent=100)
    cards = annotator.label_all(3)
    for card in cards:
        reviewer.label(card)
    assert owner.get("exclusions/preview/", user="annotator")["returned"] == 3
    owner.post("exclusions/", user="annotator")
    assert ids(owner.next(count=3)) == ids(cards)


def test_their_causes_leave_the_results(project, owner, annotator):
    extract(owner)
    before = owner.get("drivers/")
    cause = {"start": 0, "end": 2, "direction": "up", "driver": "weather"}
    card = annotator.next(confirming=True)[0]
    annotator.post(
        "confirmations/",
        sentence=card["id"],
        causes=[cause],
        request_id="8b7f3a52-6c1d-4e0a-9f3b-2d5e7c9a1b40",
    )
    confirmed = owner.get("drivers/")
    made = owner.post("exclusions/", user="annotator")
    assert owner.get("drivers/") == before != confirmed
    assert annotator.next(confirming=True) == []
    owner.call("delete", f"/exclusions/{made['id']}/", 204)
    assert owner.get("drivers/") == confirmed


def test_a_model_that_learnt_from_them_is_replaced(project, owner, reviewer, annotator):
    annotator.label_all(30)
    model = TrainedModel.objects.get(pk=owner.run("models/", method="tfidf-lr")["result"]["model"])
    Project.objects.update(model=model)
    assert owner.get("exclusions/preview/", user="annotator")["models"] == [model.number]
    made = owner.post("exclusions/", user="annotator")
    project.refresh_from_db()
    assert project.model.number == 0  # Nothing is left to train on.

    owner.call("delete", f"/exclusions/{made['id']}/", 204)
    Job.objects.filter(state="queued").delete()
    reviewer.label_all(30)
    owner.post("exclusions/", user="annotator")
    assert Job.objects.filter(state="queued", kind=Job.Kind.TRAIN).exists()


def test_an_audits_verdicts_do_not_slip_past_it(project, owner, reviewer):
    owner.run("extractions/")
    audit = owner.post("audits/", size=3)["id"]
    reviewer.label_all(audit=audit)
    owner.post("exclusions/", user="reviewer")
    owner.post(f"/audits/{audit}/release/", 200)
    assert by_people(owner) == {}


def test_removing_a_member_asks_about_their_labels(project, owner, reviewer, annotator):
    kept = reviewer.label_all(2)
    annotator.label_all(3)
    first, second = (Membership.objects.get(user=person.user).pk for person in (annotator, reviewer))
    assert "What becomes of their labels?" in owner.page(f"/members/{first}/removal/")
    assert "do not count: 3." in owner.submit(f"/members/{first}/remove/", exclude="true")
    owner.call("delete", f"/members/{second}/", 204)
    assert by_people(owner).keys() == ids(kept)
    assert "Excluding all labels by reviewer" in owner.page("exclusions/", user="reviewer")
    assert "no longer count: 2." in owner.submit("exclusions/new/", user="reviewer", since="")


def test_in_any_order_of_events_the_labels_that_count_are_the_last_words_of_those_not_excluded(
    project, owner, reviewer
):
    rng = random.Random(0)
    sentences = owner.get("sentences/")["results"][:5]
    said, excluded = {}, {}
    for _ in range(120):
        person = rng.choice([owner, reviewer])
        name = person.user.username
        if rng.random() > 0.2:
            sentence, value = rng.choice(sentences), rng.choice(["factor", "wrong", None])
            person.label(sentence, value)
            said[name, sentence["id"]] = value
        elif name in excluded:
            owner.call("delete", f"/exclusions/{excluded.pop(name)}/", 204)
        else:
            excluded[name] = owner.post("exclusions/", user=name)["id"]
        counted = Label.objects.counted(project).values_list("user__username", "sentence", "value")
        assert set(counted) == {
            (*key, value) for key, value in said.items() if value and key[0] not in excluded
        }


def test_a_sentence_with_a_ruling_does_not_return_to_the_queue(project, owner, annotator, reviewer):
    owner.change(second_percent=100)
    ruled, unruled = annotator.label_all(2)
    reviewer.label_all(2)
    owner.label(ruled, ruling=True)
    assert owner.get("exclusions/preview/", user="annotator")["returned"] == 1
    owner.post("exclusions/", user="annotator")
    assert list(project.queueitem_set.filter(is_repeat=True).values_list("sentence", flat=True)) == [
        unruled["id"]
    ]
