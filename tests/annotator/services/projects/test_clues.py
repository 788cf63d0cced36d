"""Clue expressions and company keywords, and how cards highlight them."""

from annotator.models import Clue, Company, Job
from annotator.services.installation import housekeeping
from tests import notes
from tests.annotator.people import run_jobs


def marks(cards, kind):
    return {piece for card in cards for piece, found in card["pieces"] if found == kind}


def test_clues_are_highlighted_as_they_are_accepted_and_rejected(project, owner):
    assert any("好調" in piece for piece in marks(owner.next(count=60), "clue"))
    clue = owner.post("clues/", text="を受領")
    assert "を受領" in marks(owner.next(count=60), "clue")
    owner.submit(f"/clues/{clue['id']}/judge/", state="rejected")
    assert "を受領" not in marks(owner.next(count=60), "clue")


def test_keywords_are_found_for_the_companies_in_the_queue_and_highlighted(project, owner):
    owner.next(count=60)
    for _ in range(2):
        housekeeping.heartbeat_and_recover(worker="test", lanes=["shards"], running=None)
        run_jobs()
    assert Job.objects.filter(kind=Job.Kind.KEYWORDS).count() == 1
    assert not Company.objects.filter(keywords__isnull=True).exists()
    assert marks(owner.next(count=60), "keyword") & set(notes.PRODUCTS)


def test_bootstrapping_proposes_clues_with_examples_and_respects_rejections(empty_project, owner):
    rows = [
        {"company": f"会社{n}", "text": f"{noun}が{predicate}。"}
        for n in range(6)
        for noun in ("受注", "販売", "客数", "出荷")
        for predicate in ("好調でした", "不振でした", "急落した", "一巡した")
    ]
    owner.upload("survey.jsonl", notes.jsonl(rows), purpose="reference")
    Clue.objects.all().delete()
    owner.run("clue-searches/", source="reference", seeds=["が好調", "が不振"])
    proposed = Clue.objects.get(text__contains="急落")
    assert proposed.state == "proposed"
    assert "<mark>が急落" in owner.page("clues/")

    owner.call("patch", f"/clues/{proposed.pk}/", 200, state="rejected")
    owner.run("clue-searches/", source="reference")
    proposed.refresh_from_db()
    assert proposed.state == "rejected"
