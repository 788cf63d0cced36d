"""The stage after an extraction, and the causes of factors that no extraction has."""

import csv
import io
import json

import pytest

from annotator.models import Extraction, FoundCause, Job, Shard
from annotator.services.extractions import cause_job
from annotator.services.installation import housekeeping
from extractor import Sentence, find_causes
from tests import notes
from tests.annotator.causes import extract, sentences, shown
from tests.annotator.people import run_jobs


def keep_house():
    housekeeping.heartbeat_and_recover(worker="test", lanes=[Job.Lane.SCORING], running=None)
    run_jobs(Job.Kind.SINGLE_CAUSES)


def spans(causes):
    return [(cause["start"], cause["end"], cause["direction"], cause["driver"]) for cause in causes]


def test_results_come_first_and_then_get_the_librarys_causes(project, owner, monkeypatch):
    monkeypatch.setattr(cause_job, "SHARD_FACTORS", 7)
    owner.run("extractions/")
    factors = sentences(owner, factors=True)
    assert factors and {row["causes"] for row in factors} == {None}
    assert "Its causes are being found" in owner.page("extractions/")

    run_jobs(Job.Kind.CAUSES)
    rows = sentences(owner)
    context = [Sentence(row["text"], row["document"], row["position"]) for row in rows]
    for row, found in zip(rows, find_causes(context), strict=True):
        if row["label"] == "factor":
            assert (spans(row["causes"]), row["causes_source"]) == (spans(c.as_row() for c in found), "model")
        else:
            assert row["causes"] is row["causes_source"] is None
    assert owner.get("extractions/")["results"][0]["has_causes"]
    assert Job.objects.newest(Job.Kind.CAUSES).result["sentences"] == len(factors)


def test_pages_and_downloads_have_them(project, owner):
    extract(owner)
    row = next(row for row in sentences(owner, factors=True) if "高騰" in row["text"])
    FoundCause.objects.filter(sentence=row["id"]).update(confidence=0.5)
    for page in ("sentences/", f"/documents/{row['document_id']}/", f"/companies/{row['company_id']}/"):
        assert 'Doubtful" data-chip="▼ Materials and energy ?"' in owner.page(page)
    assert "▼ Materials and energy" in owner.submit("/try/", text=row["text"])

    listed = {row["text"]: row["causes"] for row in sentences(owner)}
    assert {row["text"]: row.get("causes") for row in owner.rows("sentences/export.jsonl")} == listed
    table = csv.DictReader(io.StringIO(owner.download("sentences/export.csv").decode("utf-8-sig")))
    assert {row["text"]: json.loads(row["causes"] or "null") for row in table} == listed


def test_an_older_extraction_gets_them_on_request_and_only_once(project, owner):
    owner.post("cause-searches/", 409)
    owner.run("extractions/")
    Job.objects.filter(kind=Job.Kind.CAUSES).delete()
    assert "Find its causes" in owner.page("extractions/")
    owner.submit("extractions/causes/", "extractions/")
    run_jobs(Job.Kind.CAUSES)
    stored = list(FoundCause.objects.values())
    assert stored and "Find its causes" not in owner.page("extractions/")
    assert owner.run("cause-searches/")["result"] == {"sentences": 0, "causes": 0}
    assert list(FoundCause.objects.values()) == stored


def test_a_new_import_gets_them_too(project, owner):
    extract(owner)
    owner.upload("more.jsonl", notes.jsonl(notes.rows(3, seed=4)))
    run_jobs(Job.Kind.EXTRACT, Job.Kind.CAUSES)
    factors = sentences(owner, factors=True)
    assert len(factors) == Extraction.objects.get().extracted_count > 20
    assert all(row["causes"] is not None for row in factors)


def test_a_job_that_died_midway_ends_with_the_same_causes(project, owner, monkeypatch):
    extract(owner)
    whole = sentences(owner)
    monkeypatch.setattr(cause_job, "SHARD_FACTORS", 5)
    owner.run("extractions/")
    read_shard = cause_job.read_shard

    def die_at_the_third(attempt):
        if Shard.objects.filter(state=Shard.State.DONE).count() == 2:
            raise SystemExit
        read_shard(attempt)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(cause_job, "read_shard", die_at_the_third)
        run_jobs(Job.Kind.CAUSES)
    assert sum(row["causes"] is not None for row in sentences(owner)) == 10
    owner.post(f"/jobs/{Job.objects.newest(Job.Kind.CAUSES).pk}/cancel/", 200)
    owner.run("cause-searches/")
    assert [spans(row["causes"] or ()) for row in sentences(owner)] == [
        spans(row["causes"] or ()) for row in whole
    ]


def test_a_sentence_that_a_person_makes_a_factor_gets_causes(project, owner):
    labelled, ruled = [row for row in sentences(owner) if "高騰" in row["text"]][:2]
    owner.label(labelled, "factor")
    keep_house()
    owner.label(ruled, "factor", ruling=True)
    run_jobs(Job.Kind.SINGLE_CAUSES)
    for row in (shown(owner, labelled), shown(owner, ruled)):
        assert (row["label_source"], row["causes_source"]) == ("person", "model")
        assert ("down", "input") in [span[2:] for span in spans(row["causes"])]

    jobs = Job.objects.count()
    owner.label(labelled, "wrong")
    keep_house()
    assert shown(owner, labelled)["causes"] is None
    assert Job.objects.count() == jobs
