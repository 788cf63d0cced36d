import numpy as np

from annotator.models import Extraction, ScoreShard
from annotator.services import extracting
from tests import notes
from tests.app.people import run_jobs


def test_an_extraction_finds_the_factors_and_keeps_every_score(trained, owner, monkeypatch):
    monkeypatch.setattr(extracting, "SHARD_SENTENCES", 25)
    extraction = owner.run("extractions/")["result"]["extraction"]
    found = owner.rows(f"/extractions/{extraction}/export.jsonl")
    assert [row["text"] for row in found] == owner.texts(q="により")
    assert (found[0]["document"], found[0]["position"], found[0]["label"]) == ("note-0-0", 2, "factor")
    assert [len(np.frombuffer(shard.sentence_ids, "<i8")) for shard in ScoreShard.objects.all()] == [30] * 4
    assert found[0]["text"] in owner.page(f"/extractions/{extraction}/")


def test_text_imported_after_an_extraction_began_is_not_in_it(trained, owner):
    owner.post("extractions/", 202)
    owner.upload("later.jsonl", notes.jsonl(notes.rows(2, seed=5)))
    run_jobs()
    assert owner.get("extractions/")["results"][0]["sentence_count"] == 120


def test_old_extractions_are_pruned_unless_audited(trained, owner, monkeypatch):
    monkeypatch.setattr(extracting, "KEPT_EXTRACTIONS", 1)
    audited = owner.run("extractions/")["result"]["extraction"]
    owner.post("audits/", size=1)
    newest = [owner.run("extractions/")["result"]["extraction"] for _ in range(2)][-1]
    assert set(Extraction.objects.values_list("id", flat=True)) == {audited, newest}


def test_the_starter_extracts_with_no_labels(project, owner):
    found = owner.rows(f"/extractions/{owner.run('extractions/')['result']['extraction']}/export.jsonl")
    assert {row["text"] for row in found} >= set(owner.texts(q="が好調に推移したことにより"))
    assert not any("会議室" in row["text"] for row in found)
