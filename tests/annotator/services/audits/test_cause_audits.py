"""An audit that judges its sample's causes too."""

import io
import zipfile
from datetime import timedelta

from django.utils import timezone

from annotator.models import CauseVerdict, Confirmation, FoundCause, Job, QueueItem
from tests.annotator.causes import confirm, sentences
from tests.annotator.people import run_jobs

FLIPPED = {"up": "down", "down": "up"}


def judged_audit(owner):
    """Of ten sentences, two of which are no factors. Returns its address, and the verdicts by sentence."""
    owner.run("extractions/")
    audit = owner.post("audits/", size=10)["id"]
    assert "finished" in owner.post(f"/audits/{audit}/causes/", 409)["detail"]
    verdicts = {}
    while cards := owner.next(audit=audit):
        assert "causes" not in cards[0]
        verdicts[cards[0]["id"]] = "wrong" if len(verdicts) < 2 else "factor"
        owner.label(cards[0], verdicts[cards[0]["id"]], audit=audit)
    return audit, verdicts


def test_the_report_counts_the_reviewers_corrections(project, owner):
    audit, verdicts = judged_audit(owner)
    assert owner.get(f"/audits/{audit}/")["causes"] is None
    assert "no causes yet" in owner.post(f"/audits/{audit}/causes/", 409)["detail"]
    run_jobs(Job.Kind.CAUSES)
    results = sentences(owner)
    found = {row["id"]: row["causes"] for row in results if row["id"] in verdicts}
    for _ in range(2):
        assert owner.post(f"/audits/{audit}/causes/", 200)["causes"]["waiting"] == 8
    FoundCause.objects.update(confidence=0.1)

    cards = owner.next(audit=audit, confirming=True)
    assert {card["id"] for card in cards} == {pk for pk, verdict in verdicts.items() if verdict == "factor"}
    assert "confidence" not in str(cards)
    flipped = [cause | {"direction": FLIPPED[cause["direction"]]} for cause in cards[0]["causes"]]
    for card in cards[:4]:
        confirm(owner, card, flipped if card is cards[0] else card["causes"], audit=audit)
    halfway = owner.get(f"/audits/{audit}/")["causes"]["methods"][0]
    assert (halfway["reviewed"], halfway["is_partial"]) == (5, True)
    for card in cards[4:]:
        confirm(owner, card, card["causes"], audit=audit)

    (figures,) = owner.get(f"/audits/{audit}/")["causes"]["methods"]
    right = sum(len(card["causes"]) for card in cards)
    assert (figures["causes"], figures["matched"]) == (sum(map(len, found.values())), right)
    assert abs(figures["directions"]["estimate"] - (1 - len(flipped) / right)) < 1e-3
    assert figures["drivers"]["low"] < figures["drivers"]["estimate"] == 1
    assert "Its direction is right" in owner.page(f"/audits/{audit}/")
    workbook = zipfile.ZipFile(io.BytesIO(owner.download(f"/audits/{audit}/report.xlsx")))
    assert b'name="causes"' in workbook.read("xl/workbook.xml")
    assert not Confirmation.objects.exists()

    CauseVerdict.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    confirm(owner, cards[0], [], 409, audit=audit)


def test_a_verdict_is_its_reviewers_own_and_a_discarded_audit_takes_none(project, owner, reviewer, annotator):
    audit, verdicts = judged_audit(owner)
    run_jobs(Job.Kind.CAUSES)
    owner.submit(f"/audits/{audit}/causes/start/")
    annotator.post("next/", 403, audit=audit, confirming=True)
    card = owner.next(audit=audit, confirming=True)[0]
    confirm(owner, {"id": next(iter(verdicts))}, [], 404, audit=audit)
    confirm(owner, card, [], audit=audit)
    confirm(reviewer, card, [], 409, audit=audit)
    confirm(owner, card, None, audit=audit)
    assert owner.next(audit=audit, confirming=True)[0]["id"] == card["id"]
    owner.call("delete", f"/audits/{audit}/", 204)
    confirm(owner, card, [], 409, audit=audit)
    assert not QueueItem.objects.exists()
