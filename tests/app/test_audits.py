import pytest

from annotator.models import Label
from annotator.selectors import consensus


@pytest.fixture
def audit(trained, owner, reviewer):
    owner.run("extractions/")
    return reviewer.post("audits/", kind="precision", size=20)["id"]


def test_verdicts_give_a_precision_with_its_interval(audit, reviewer):
    assert reviewer.get(f"/audits/{audit}/")["precision"] == {"estimate": None, "low": None, "high": None}
    for verdict in ["factor"] * 15 + ["related"] * 3 + ["wrong"] * 2:
        reviewer.label(reviewer.next(audit=audit)[0], verdict, audit=audit)
    report = reviewer.get(f"/audits/{audit}/")
    assert report["precision"] == pytest.approx({"estimate": 0.75, "low": 0.5313, "high": 0.8881}, abs=1e-4)
    assert (report["lenient_precision"]["estimate"], report["is_partial"]) == (0.9, False)
    assert reviewer.next(audit=audit) == []
    assert not Label.objects.filter(user=reviewer.user).exists()


def test_the_review_is_blind(audit, reviewer):
    for card in reviewer.next(audit=audit):
        assert (card["suggestion"], card["pieces"]) == (None, [[card["text"], ""]])


def test_drawn_sentences_stay_out_of_the_queue_and_of_training(audit, trained, reviewer):
    drawn = {card["id"] for card in reviewer.label_all(audit=audit)}
    assert len(drawn) == 20
    assert not drawn & {card["id"] for card in reviewer.label_all()}
    assert not drawn & set(consensus.split(trained).training)


def test_a_verdict_can_be_taken_back_by_its_author_alone(audit, reviewer, owner):
    card = reviewer.next(audit=audit)[0]
    reviewer.label(card, "wrong", audit=audit)
    owner.label(card, "factor", 409, audit=audit)
    reviewer.label(card, None, audit=audit)
    assert reviewer.get(f"/audits/{audit}/")["reviewed"] == 0
    assert reviewer.next(audit=audit)[0]["id"] == card["id"]


def test_annotators_do_not_review(audit, annotator):
    annotator.post("next/", 403, audit=audit)
