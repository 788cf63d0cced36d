from collections import Counter

import numpy as np

from annotator.models import Extraction, Import, ScoreShard
from annotator.services.corpus import rows
from annotator.services.extractions import job
from extractor.fast import scorer
from tests import notes
from tests.annotator.people import run_jobs


def test_an_extraction_finds_the_factors_and_keeps_every_score(trained, owner, monkeypatch):
    monkeypatch.setattr(job, "SHARD_SENTENCES", 25)
    extraction = owner.run("extractions/")["result"]["extraction"]
    found = owner.rows("sentences/export.jsonl", factors=True, extraction=extraction)
    assert [row["text"] for row in found] == owner.texts(q="により")
    assert (found[0]["document"], found[0]["position"], found[0]["label"]) == ("note-0-0", 2, "factor")
    assert [len(np.frombuffer(shard.sentence_ids, "<i8")) for shard in ScoreShard.objects.all()] == [
        24,
        24,
        12,
    ] * 2
    assert found[0]["text"] in owner.page("sentences/", factors="on", extraction=extraction)


def test_a_new_import_is_scored_as_it_arrives_and_an_audit_does_not_change(trained, owner):
    owner.run("extractions/")
    audit = owner.post("audits/")
    shards = list(ScoreShard.objects.values_list("id", flat=True))
    owner.upload("later.jsonl", notes.jsonl(notes.rows(2, seed=5)))
    run_jobs()
    (extraction,) = owner.get("extractions/")["results"]
    assert (extraction["sentence_count"], extraction["extracted_count"]) == (132, 44)
    assert list(ScoreShard.objects.order_by("id").values_list("id", flat=True))[:-1] == shards
    assert owner.get(f"/audits/{audit['id']}/") == audit


def test_old_extractions_are_pruned_unless_audited(trained, owner, monkeypatch):
    monkeypatch.setattr(job, "KEPT_EXTRACTIONS", 1)
    audited = owner.run("extractions/")["result"]["extraction"]
    owner.post("audits/", size=1)
    newest = [owner.run("extractions/")["result"]["extraction"] for _ in range(2)][-1]
    assert set(Extraction.objects.values_list("id", flat=True)) == {audited, newest}


def test_the_starter_extracts_with_no_labels(project, owner):
    owner.run("extractions/")
    found = owner.rows("sentences/export.jsonl", factors=True)
    assert {row["text"] for row in found} >= set(owner.texts(q="が好調に推移したことにより"))
    assert not any("会議室" in row["text"] for row in found)


def test_a_large_corpus_takes_the_checked_fast_path_unless_that_is_declined(
    empty_project, owner, monkeypatch
):
    monkeypatch.setattr(scorer, "SMALLEST_CORPUS", 1000)
    monkeypatch.setattr(scorer, "PATIENCE", 0)
    monkeypatch.setattr("extractor.fast.checking._MIN_FACTORS", 0)  # So small a corpus has a small sample.
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(250)))
    found = []
    for full_model in (False, True):
        owner.run("extractions/", full_model=full_model)
        found.append({row["text"] for row in owner.rows("sentences/export.jsonl", factors=True)})
    full, fast = (each["passes"][0] for each in owner.get("extractions/")["results"])
    assert (fast["reason"], fast["sentences"], full["reason"]) == ("passed", 1500, "asked")
    assert len(found[0] & found[1]) >= 0.95 * len(found[0] | found[1]) > 400
    assert "Fast path for 1,500 sentences" in owner.page("extractions/")


def test_the_check_draws_from_short_and_long_documents_alike(empty_project, owner):
    long = [
        row | {"document": "report", "company": "架空商事", "position": n}
        for n, row in enumerate(notes.rows(50, seed=1))
    ]
    owner.upload("mixed.jsonl", notes.jsonl(notes.rows(200) + long))
    drawn = [row for seed in range(20) for row in rows.sample_runs(Import.objects.all(), 150, seed).values()]
    longest = Counter(row.document for row in drawn).most_common(1)[0][1]
    assert 0.15 < longest / len(drawn) < 0.25
    assert all(row.company for row in drawn)
