"""The team page's figures for each person."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Job, Label, Membership, Role, Sentence, User
from tests import notes
from tests.annotator.people import Person, run_jobs


def figures(viewer):
    return {person["name"]: person for person in viewer.get("team/")["people"]}


def answer(card, rng, accuracy):
    right = notes.label_of(card["text"])
    return (
        right if rng.random() < accuracy else rng.choice([each for each in notes.WORDINGS if each != right])
    )


def test_of_five_people_the_one_who_guesses_is_found_and_their_labels_leave_the_gold_set(project, owner):
    owner.upload("more.jsonl", notes.jsonl(notes.rows(60, seed=3)))
    owner.change(second_percent=100)
    accuracies = {"a": 0.95, "b": 0.95, "c": 0.9, "d": 0.9, "guesser": 1 / 3}
    team = {name: Person(name, project) for name in accuracies}
    Membership.objects.bulk_create(
        Membership(project=project, user=person.user, role=Role.ANNOTATOR) for person in team.values()
    )
    rng = random.Random(0)
    for _ in range(60):
        for name in rng.sample(list(team), len(team)):
            (card,) = team[name].next(count=1)
            team[name].label(card, answer(card, rng, accuracies[name]))
        for card in owner.next(ruling=True):
            owner.label(card, ruling=True)

    found = figures(owner)
    assert [name for name in found if found[name]["is_guessing"]] == ["guesser"]
    assert all(found[name]["reliability"]["estimate"] > 0.75 for name in "abcd")
    assert found["guesser"]["reliability"]["high"] < 0.65
    assert found["guesser"]["checks"]["n"] > 0
    assert "exclusions/?user=guesser" in owner.page("team/")

    owner.post("exclusions/", user="guesser")
    assert figures(owner)["guesser"]["is_excluded"]
    assert "seems to be guessing" not in owner.page("team/")
    assert not Label.objects.counted(project).filter(user__username="guesser").exists()


def test_copying_a_ruling_afterwards_improves_nothing(project, annotator, reviewer):
    card = annotator.next()[0]
    annotator.label(card, "wrong")
    reviewer.label(card, "factor", ruling=True)
    before = figures(reviewer)["annotator"]["rulings"]
    annotator.label(card, "factor")
    assert figures(reviewer)["annotator"]["rulings"] == before
    assert (before["n"], before["estimate"]) == (1, 0)


def test_days_are_the_viewers_own(project, annotator, reviewer):
    annotator.label_all(3)
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    first, second, _ = Label.objects.order_by("id").values_list("id", flat=True)
    Label.objects.filter(pk=first).update(created_at=midnight - timedelta(days=20))
    Label.objects.filter(pk=second).update(created_at=midnight - timedelta(days=3, hours=1))
    for zone, day in (("UTC", 4), ("Asia/Tokyo", 3)):
        User.objects.update(time_zone=zone)
        team = reviewer.get("team/")
        by_day = dict(zip(team["days"], team["people"][0]["by_day"], strict=True))
        assert by_day[(midnight - timedelta(days=day)).date().isoformat()] == 1
        assert (by_day[team["days"][-1]], sum(by_day.values())) == (1, 2)


def test_only_labels_that_came_with_a_suggestion_count_as_accepting_it_or_not(project, annotator, reviewer):
    run_jobs(Job.Kind.REFILL)
    cards = annotator.next(count=20)
    suggested = [card for card in cards if card["suggestion"]]
    for card in cards:
        other = next(label for label in notes.WORDINGS if label != card["suggestion"])
        annotator.label(card, card["suggestion"] if card in suggested[1:] else other)
    assert len(suggested) < len(cards) < Sentence.objects.count()
    accepted = figures(reviewer)["annotator"]["accepted"]
    assert accepted == {"n": len(suggested), "share": pytest.approx(1 - 1 / len(suggested))}
