import pytest

from annotator.models import Job, Label, QueueItem, Sentence
from tests import notes
from tests.annotator.people import run_jobs

SCREEN = "8b7f3a52-6c1d-4e0a-9f3b-2d5e7c9a1b40"


@pytest.fixture
def ruled(project, owner):
    """The ids of thirty sentences with a ruling, among 300."""
    owner.upload("more.jsonl", notes.jsonl(notes.rows(40, seed=3)))
    found = list(Sentence.objects.order_by("id").values("id", "text")[:30])
    for sentence in found:
        owner.label(sentence, ruling=True)
    return {sentence["id"] for sentence in found}


def first_check(person, ruled):
    return next(card for card in person.next(count=20) if card["id"] in ruled)


@pytest.mark.parametrize("asking", [{"count": 1}, {"count": 10}, {"count": 48, "screen": SCREEN}])
def test_a_newcomer_gets_one_check_in_four_and_then_the_projects_share(ruled, annotator, asking):
    seen = []
    while len(seen) < 140:
        cards = annotator.next(**asking)
        assert len(cards) <= asking["count"]
        card = min(cards, key=lambda card: card["rank"])
        annotator.label(card)
        seen.append(card["id"])
    assert len(set(seen)) == len(seen)
    assert 12 <= len(ruled.intersection(seen[:60])) <= 19
    assert len(ruled.intersection(seen[80:])) <= 4


def test_a_check_looks_like_a_label_and_changes_none(ruled, owner, annotator):
    check = first_check(annotator, ruled)
    ordinary = next(card for card in annotator.next(count=20) if card["id"] not in ruled)
    assert check.keys() == ordinary.keys()
    before = owner.get("sentences/", page_size=30), owner.get("gold-sets/preview/")
    for answer in ("factor", "wrong"):
        annotator.label(check, answer)
    assert (owner.get("sentences/", page_size=30), owner.get("gold-sets/preview/")) == before
    assert [(row["sentence"], row["label"]) for row in annotator.get("labels/")["results"]] == [
        (check["id"], "wrong")
    ]
    assert not Label.objects.filter(is_current=True).exists()


def test_an_undone_check_comes_back_and_a_late_one_is_still_a_check(ruled, annotator):
    check = first_check(annotator, ruled)
    annotator.label(check)
    annotator.label(check, None)
    assert annotator.next(count=20)[0]["id"] == check["id"]
    QueueItem.objects.all().delete()
    annotator.label(check)
    assert Label.objects.latest("id").set_aside == "check"


def test_a_refill_leaves_checks_with_their_holder_and_a_lapsed_one_goes_to_nobody_else(
    ruled, owner, annotator
):
    check = first_check(annotator, ruled)
    run_jobs(Job.Kind.REFILL)
    assert not next(card for card in annotator.next(count=20) if card["id"] == check["id"])["stale"]
    QueueItem.objects.update(expires_at="2020-01-01T00:00Z")
    assert not ruled & {
        card["id"] for card in owner.next(count=200)
    }  # Nor is anyone checked on their own ruling.


def test_there_are_none_when_they_are_turned_off_or_nothing_else_is_left(ruled, owner, annotator):
    owner.change(check_percent=0)
    assert not ruled & {card["id"] for card in annotator.next(count=200)}
    rest = Sentence.objects.exclude(id__in=ruled)
    Label.objects.bulk_create(
        Label(project=owner.project, sentence=each, digest=each.digest, value="wrong", is_current=True)
        for each in rest
    )
    QueueItem.objects.all().delete()
    owner.change(check_percent=25)
    assert annotator.next() == []
