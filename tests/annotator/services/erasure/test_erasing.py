import os
import random
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

import extractor
from annotator.models import Company, Document, GoldSet, Import, Job, Label, QueueItem, Sentence
from annotator.services.erasure import backups, purge, withdraw
from annotator.services.imports.write import BatchWriter
from annotator.services.installation import housekeeping
from annotator.services.learning import promotion
from tests import notes
from tests.annotator.people import run_jobs


def first_import(owner):
    return owner.get("imports/")["results"][-1]["id"]


def test_the_owner_sees_which_labels_would_go(project, owner, annotator):
    for card in annotator.next()[:3]:
        annotator.label(card, "factor")
    impact = owner.get(f"/imports/{first_import(owner)}/impact/")
    assert (impact["documents"], impact["sentences"]) == (10, 60)
    assert impact["labels"] == [{"person": "annotator", "value": "factor", "count": 3}]
    assert "annotator" in owner.page(f"/imports/{first_import(owner)}/impact/")


def test_an_erased_import_is_out_of_sight_at_once_then_gone_and_logged(project, owner, annotator):
    held = annotator.next()
    annotator.label(held[0])
    owner.call("delete", f"/imports/{first_import(owner)}/", 202)
    assert owner.texts() == annotator.next() == annotator.get("labels/")["results"] == []
    annotator.label(held[1], expect=404)

    run_jobs()
    assert not any(table.objects.exists() for table in (Sentence, Document, Company, Label, QueueItem))
    logged = [(row["user"], row["action"]) for row in owner.get("events/")["results"]]
    assert logged[:3] == [("owner", "erase-import"), ("owner", "start-erasure"), ("owner", "import")]
    assert owner.upload("notes.jsonl", notes.jsonl(notes.rows(10)))["result"]["sentences"] == 60


def test_erasing_withdraws_only_the_gold_sets_and_audits_that_held_the_text(trained, owner):
    untouched = owner.post("gold-sets/")
    owner.label_all(2)
    holding = owner.post("gold-sets/")
    owner.run("extractions/")
    audit = owner.post("audits/", size=1000)

    owner.submit(f"/imports/{first_import(owner)}/erase/")
    run_jobs()
    assert len(owner.rows(f"/gold-sets/{untouched['id']}/export.jsonl")) == 60
    owner.get(f"/gold-sets/{holding['id']}/export.jsonl", 409)
    assert not GoldSet.objects.get(pk=holding["id"]).folder.exists()
    assert owner.get(f"/audits/{audit['id']}/")["is_withdrawn"]
    assert owner.next(audit=audit["id"]) == []
    assert "erased" in owner.post("audits/", 400)["detail"]


def test_erasing_a_company_takes_its_text_from_every_import_and_nothing_else(trained, owner):
    company = owner.get("companies/", q="架空0号")["results"][0]
    assert owner.get(f"/companies/{company['id']}/impact/")["sentences"] == 24
    owner.call("delete", f"/companies/{company['id']}/", 202)
    run_jobs()
    assert len(owner.texts()) == 96
    assert owner.get("events/")["results"][0]["details"]["models"] == [1]
    assert [row["sentence_count"] for row in owner.get("imports/")["results"]] == [48, 48]
    assert Label.objects.count() == 48
    assert {card["company"] for card in owner.label_all()} == {f"架空{n}号株式会社" for n in range(1, 5)}


def test_erasing_a_file_of_labels_takes_its_labels_and_leaves_the_text(project, owner):
    job = owner.upload("l.jsonl", notes.jsonl(notes.rows(10, labelled=True)))
    gold = owner.post("gold-sets/")
    owner.call("delete", f"/imports/{job['params']['import_id']}/", 202)
    run_jobs()
    assert (len(owner.texts()), Label.objects.count()) == (60, 0)
    assert len(owner.rows(f"/gold-sets/{gold['id']}/export.jsonl")) == 60


def test_the_files_of_a_gold_set_that_was_never_finished_are_erased_too(trained, owner):
    owner.post("gold-sets/")
    trained.goldset_set.all().delete()
    assert list(trained.folder.glob("gold-sets/*"))
    owner.call("delete", f"/imports/{trained.import_set.latest('id').pk}/", 202)
    assert not list(trained.folder.glob("gold-sets/*"))


def erase(owner, job, **options):
    owner.call("delete", f"/imports/{job['params']['import_id']}/?{urlencode(options)}", 202)


def test_cancelling_a_preview_in_an_old_tab_leaves_the_finished_import(empty_project, owner):
    drafts = [
        owner.post(
            "imports/", file=SimpleUploadedFile("a.csv", "本文\n受注が増えた。".encode()), preview=True
        )["id"]
        for _ in range(2)
    ]
    owner.run(f"/imports/{drafts[0]}/start/")
    assert "nothing was cancelled" in owner.submit(f"/imports/{drafts[0]}/discard/")
    assert "Nothing has been imported" in owner.submit(f"/imports/{drafts[1]}/discard/")
    run_jobs()
    assert owner.texts() == ["受注が増えた。"]
    assert [row["status"] for row in owner.get("imports/")["results"]] == ["abandoned", "ready"]


@pytest.mark.parametrize("hidden_at_once", [30_000, 4])
def test_a_document_stays_while_another_import_holds_it(empty_project, owner, monkeypatch, hidden_at_once):
    monkeypatch.setattr(withdraw, "HIDDEN_AT_ONCE", hidden_at_once)
    rows = notes.rows(8, labelled=True)
    april = owner.upload("april.jsonl", notes.jsonl(rows[:30]))
    cumulative = owner.upload("april-may.jsonl", notes.jsonl(rows[12:]))
    owner.run("extractions/")
    impact = owner.get(f"/imports/{april['params']['import_id']}/impact/")
    assert (impact["documents"], impact["kept_documents"]) == (2, 3)
    assert "another import holds them" in owner.page(f"/imports/{april['params']['import_id']}/impact/")

    erase(owner, april)
    assert rows[0]["text"] not in owner.texts()
    run_jobs()
    left = owner.rows("sentences/export.jsonl")
    assert [(row["text"], row["label"], row["label_source"]) for row in left] == [
        (row["text"], row["label"], "person") for row in rows[12:]
    ]
    assert [row["status"] for row in owner.get("imports/")["results"]] == ["ready", "erased"]
    assert (
        owner.get("overview/")["sentences"] == owner.get("extractions/")["results"][0]["sentence_count"] == 36
    )

    assert owner.get(f"/imports/{cumulative['params']['import_id']}/impact/")["documents"] == 6
    erase(owner, cumulative)
    assert owner.texts() == []
    run_jobs()
    assert not any(table.objects.exists() for table in (Sentence, Document, Company, Label))


@pytest.mark.parametrize("seed", range(4))
def test_what_is_left_is_always_what_the_standing_imports_hold(empty_project, owner, seed):
    rng, rows = random.Random(seed), notes.rows(6, labelled=True)
    standing = []
    for _ in range(12):
        if standing and rng.random() < 0.5:
            erase(owner, standing.pop(rng.randrange(len(standing)))[0])
        else:
            held = [row for number in rng.sample(range(6), 3) for row in rows[6 * number : 6 * number + 6]]
            standing.append((owner.upload("notes.jsonl", notes.jsonl(held)), held))
        if rng.random() < 0.5:
            run_jobs(Job.Kind.PURGE)
        assert sorted(owner.texts()) == sorted({row["text"] for _, held in standing for row in held})
    run_jobs(Job.Kind.PURGE)
    expected = {(row["text"], row["label"], row["company"]) for _, held in standing for row in held}
    assert {
        (row["text"], row["label"], row["company"]) for row in owner.rows("sentences/export.jsonl")
    } == expected
    assert (
        Sentence.objects.count()
        == Label.objects.count()
        == owner.get("overview/")["sentences"]
        == len(expected)
    )


def test_an_erasure_waits_for_a_running_import_that_holds_the_same_documents(
    empty_project, owner, monkeypatch
):
    april = owner.upload("april.jsonl", notes.jsonl(notes.rows(2)))
    write = BatchWriter.write
    monkeypatch.setattr(BatchWriter, "write", lambda *given: (erase(owner, april), write(*given)))
    owner.upload("again.jsonl", notes.jsonl(notes.rows(1)))
    run_jobs()
    assert owner.texts() == [row["text"] for row in notes.rows(1)]


def test_a_company_is_hidden_at_once_and_its_erasure_is_tried_again_until_it_is_done(
    project, owner, monkeypatch
):
    owner.run("extractions/")
    company = owner.get("companies/", q="架空0号")["results"][0]["id"]
    with monkeypatch.context() as broken:
        broken.setattr(purge, "delete_in_batches", lambda *_: 1 / 0)
        job = owner.call("delete", f"/companies/{company}/", 202)
        run_jobs()
    assert owner.get(f"/jobs/{job['id']}/")["state"] == "failed"
    assert (len(owner.texts()), owner.get("companies/")["count"]) == (48, 4)
    assert owner.get("events/")["results"][0]["action"] == "start-erasure"
    assert "tried again" in owner.page("companies/")

    Job.objects.update(finished_at=timezone.now() - timedelta(minutes=2))
    housekeeping.heartbeat_and_recover(worker="test", lanes=[Job.Lane.FILES], running=None)
    run_jobs()
    assert (Sentence.objects.count(), owner.get("events/")["results"][0]["action"]) == (48, "erase-company")
    (extraction,) = owner.get("extractions/")["results"]
    assert (extraction["sentence_count"], extraction["extracted_count"]) == (
        48,
        len(owner.texts(extracted=True)),
    )
    assert "Being erased" not in owner.page("companies/")


@pytest.mark.parametrize("keep_models", [False, True])
def test_the_models_that_learnt_from_the_text_go_unless_they_are_kept(trained, owner, keep_models):
    owner.run("extractions/")
    model, company = trained.model, owner.get("companies/")["results"][0]["id"]
    assert "will be deleted" in owner.page(f"/companies/{company}/impact/")
    owner.submit(f"/companies/{company}/erase/", **({"keep_models": "true"} if keep_models else {}))
    run_jobs(Job.Kind.ERASE_COMPANY)
    assert model.folder.exists() == (owner.get("")["model"] == model.pk) == keep_models
    assert Job.objects.active().filter(kind=Job.Kind.TRAIN).exists() != keep_models
    owner.get(f"/sentences/{Sentence.objects.earliest('id').pk}/explanation/")

    owner.upload("later.jsonl", notes.jsonl(notes.rows(1, seed=2)))
    run_jobs(Job.Kind.EXTRACT)
    assert owner.get("extractions/")["results"][0]["sentence_count"] == 102


def test_a_keyword_model_goes_with_unlabelled_text_that_it_read(trained, owner):
    owner.run("models/", method="clue-keyword")
    assert owner.get(f"/imports/{first_import(owner)}/impact/")["models"] == [2]


@pytest.mark.parametrize("step", ["train", "check"])
def test_a_retrain_that_an_erasure_overtakes_starts_again_without_the_text(
    trained, owner, monkeypatch, caplog, step
):
    doomed = owner.upload("more.jsonl", notes.jsonl(notes.rows(2, seed=2, labelled=True)))
    module = extractor if step == "train" else promotion
    original = getattr(module, step)

    def erase_meanwhile(*given, **named):
        monkeypatch.setattr(module, step, original)
        erase(owner, doomed)
        run_jobs(Job.Kind.PURGE)
        return original(*given, **named)

    monkeypatch.setattr(module, step, erase_meanwhile)
    owner.run("models/", method="tfidf-lr")
    assert [model["trained_on"] for model in owner.get("models/")["results"]] == [60, 60, 0]
    assert len(list(trained.folder.glob("models/*"))) == 2
    assert not caplog.records


def test_backups_from_before_an_upgrade_go_if_they_hold_the_text(project, owner, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    older, newer = backups.upgrade_backup("0004"), backups.upgrade_backup("0005")
    own = newer.with_name("mine.zip")
    own.parent.mkdir()
    for path in (older, newer, own):
        path.touch()
    os.utime(older, (0, 0))
    assert newer.name in owner.page(f"/imports/{first_import(owner)}/impact/")
    owner.call("delete", f"/imports/{first_import(owner)}/", 202)
    assert set(own.parent.iterdir()) == {older, own}


def test_an_extraction_whose_model_is_erased_while_it_waits_goes_on_with_the_next(trained, owner):
    owner.run("extractions/")
    owner.upload("new.jsonl", notes.jsonl(notes.rows(5, seed=5)))
    owner.call("delete", f"/imports/{Import.objects.get(name='labelled.jsonl').pk}/", 202)
    run_jobs("purge")
    run_jobs("extract")
    assert set(Job.objects.filter(kind="extract").values_list("state", flat=True)) == {"done"}
    newest = trained.extraction_set.latest("id")
    assert (newest.model.is_erased, newest.sentence_count) == (
        False,
        Import.objects.corpus().sentence_total(),
    )
