"""Retraining, and which model a project uses."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Label, Strategy, TrainedModel
from annotator.services.installation import housekeeping
from annotator.services.learning import model_store, schedule
from extractor.models.storage import load
from tests import notes
from tests.annotator.people import run_jobs
from tests.annotator.services.learning.labelled import OPPOSITE, make_validation_labels


def retrains_started():
    housekeeping.heartbeat_and_recover(worker="test", lanes=["training"], running=None)
    waiting = Job.objects.filter(state=Job.State.QUEUED, kind=Job.Kind.TRAIN).order_by("id")
    return list(waiting.values_list("params__method", flat=True))


def test_labels_start_a_retrain_that_compares_two_methods_and_changes_the_queue(empty_project, owner):
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(40)))
    owner.label_all(19)
    assert retrains_started() == []
    owner.label_all(21)
    assert retrains_started() == retrains_started() == ["ensemble", "elmo-lstm"]
    held = owner.next()
    run_jobs()
    assert retrains_started() == []

    _, ensemble, elmo = TrainedModel.objects.order_by("number")
    validation = set(Label.objects.filter(strategy=Strategy.VALIDATION).values_list("sentence", flat=True))
    assert validation
    if Label.objects.filter(sentence__in=validation, value="factor").exists():  # Of so few, none may be.
        assert ensemble.figures["n"] == elmo.figures["n"] == len(validation)
    assert len(model_store.training_digests(ensemble)) == 40 - len(validation)
    assert not model_store.training_digests(ensemble).keys() & validation
    assert (owner.get("")["model"], ensemble.check_result) == (ensemble.pk, "unchecked")
    assert (ensemble.outcome, elmo.outcome) == ("took-over", "not-better")
    page = owner.page("models/")
    assert "In use: #1 ensemble" in page
    assert "too few validation labels to compare with #0" in page
    assert "it had to be shown to be better" in page

    cards = owner.next(release=[card["id"] for card in held])
    suggested = next(card for card in cards if card["suggestion"])
    owner.label(suggested, duration_ms=1200)
    newest = Label.objects.latest("id")
    assert (newest.model, newest.strategy, newest.duration_ms) == (ensemble, "teach", 1200)
    assert newest.suggestion == suggested["suggestion"]


def test_one_class_alone_starts_no_retrain_and_the_queue_goes_on(project, owner):
    for _ in range(30):
        owner.label(owner.next()[0], "wrong")
    assert retrains_started() == []
    assert "two different kinds" in owner.post("models/", 400)["detail"]
    run_jobs()
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    assert owner.next()


def test_a_retrain_that_is_worse_on_the_validation_labels_does_not_take_over(
    empty_project, owner, monkeypatch
):
    monkeypatch.setattr(schedule, "RETRAINED_METHODS", ["tfidf-lr"])
    make_validation_labels(owner, 10)
    misleading = [row | {"label": OPPOSITE[row["label"]]} for row in notes.rows(40, seed=1, labelled=True)]
    owner.upload("misleading.jsonl", notes.jsonl(misleading))
    starter = owner.get("")["model"]
    owner.run("models/")
    assert (TrainedModel.objects.latest("number").check_result, owner.get("")["model"]) == ("worse", starter)
    assert "worse than #0 on 60 labels" in owner.page("models/")


def test_an_experiment_takes_over_only_when_it_is_shown_to_be_better(empty_project, owner):
    owner.upload(
        "ours.jsonl", notes.jsonl(r | {"label": OPPOSITE[r["label"]]} for r in notes.rows(10, labelled=True))
    )
    starter = owner.get("")["model"]
    owner.run("models/", method="tfidf-lr")
    assert owner.get("")["model"] == starter

    make_validation_labels(owner, 10)
    for label in Label.objects.filter(strategy=Strategy.VALIDATION):
        Label.objects.filter(pk=label.pk).update(value=OPPOSITE[label.value])
    assert owner.run("models/", method="tfidf-lr")["result"]["model"] == owner.get("")["model"]


@pytest.mark.parametrize("method", ["clue-keyword", "entropy-mlp", "elmo-mlp"])
def test_a_method_can_be_trained_from_the_page_and_then_used(trained, owner, method):
    owner.submit("models/train/", method=method, preset="paper")
    run_jobs(Job.Kind.TRAIN)
    model = TrainedModel.objects.latest("number")
    assert (model.number, model.method, model.preset) == (2, method, "paper")
    owner.submit("models/pin/", model=model.pk)
    owner.run("extractions/")
    assert owner.get("extractions/")["results"][0]["model"] == model.pk


def test_tuning_runs_from_the_app(trained, owner):
    assert owner.run("models/", method="swem-lr", tune=True)["result"]["model"]


def test_a_pinned_model_outlasts_retrains_and_pruning_and_the_starter_can_be_brought_back(
    trained, owner, monkeypatch
):
    monkeypatch.setattr(schedule, "RETRAINED_METHODS", ["tfidf-lr"])
    for _ in range(model_store.KEPT_PER_KIND + 1):
        owner.run("models/", method="tfidf-lr")
    owner.label_all(1)
    owner.run("models/")
    listed = owner.get("models/")["results"]
    assert owner.get("")["model"] == trained.model_id
    assert [model["can_extract"] for model in listed] == [True] * 4 + [False, True, True]
    assert len(list((trained.folder / "models").iterdir())) == 5
    owner.call("put", "pinned-model/", 409, model=listed[4]["id"])
    assert owner.call("put", "pinned-model/", 200, model=listed[-1]["id"])["model"] == listed[-1]["id"]

    owner.call("put", "pinned-model/", 200, model=None)
    assert owner.run("models/")["result"]["model"] == owner.get("")["model"]


def test_the_owner_chooses_a_threshold_on_the_curve_and_downloads_the_model_with_it(trained, owner, tmp_path):
    make_validation_labels(owner, 10)
    owner.run("progress/")
    point = owner.get("progress/")["precision_recall"][-1]
    assert f'data-threshold="{point["threshold"]:.2f}"' in owner.page("progress/")
    owner.submit("progress/threshold/", threshold=point["threshold"])

    owner.run("extractions/")
    assert owner.get("extractions/")["results"][0]["threshold"] == point["threshold"]
    (tmp_path / "model.zip").write_bytes(owner.download(f"/models/{trained.model_id}/model.zip"))
    assert load(tmp_path / "model.zip").threshold == point["threshold"]
    assert owner.get("events/")["results"][0]["action"] == "download-model"
    starter = TrainedModel.objects.get(number=0)
    assert owner.call("put", "pinned-model/", 200, model=starter.pk)["threshold"] is None


def test_the_user_dictionary_and_the_analyser_reach_the_model(trained, owner):
    words = SimpleUploadedFile("terms.txt", "業務用ソフト\n貸倒引当金\n".encode("cp932"))
    owner.submit("settings/dictionary/", file=words)
    owner.change(analyser="mecab")
    record = TrainedModel.objects.get(pk=owner.run("models/", method="tfidf-lr")["result"]["model"])
    analyser = model_store.load(record).analyser
    assert (analyser.name, set(analyser.words)) == ("mecab", {"業務用ソフト", "貸倒引当金"})
