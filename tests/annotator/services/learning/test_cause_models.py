"""Adapting the cause model, and which one is used."""

import pytest

import extractor
from annotator.models import Import, Job, TrainedModel
from annotator.services.installation import housekeeping
from annotator.services.learning import model_store
from extractor import Cause
from extractor.causes.comparing import compare
from tests import notes
from tests.annotator.causes import causes_of, extract, marked_rows, sentences
from tests.annotator.people import run_jobs


def as_weather(text):
    """A house rule that the shipped model cannot know."""
    return [cause | {"driver": "weather"} for cause in causes_of(text)]


@pytest.fixture
def confirmed(project, owner):
    owner.upload("marked.jsonl", notes.jsonl(marked_rows(50, 1, as_weather)))
    return project


def drivers(rows):
    return {
        cause["driver"] for row in rows if row.get("causes_source") != "person" for cause in row["causes"]
    }


def test_it_is_adapted_by_itself_takes_over_and_goes_with_its_text(confirmed, owner, tmp_path):
    extract(owner)
    for _ in range(2):
        housekeeping.heartbeat_and_recover(worker="test", lanes=[Job.Lane.TRAINING], running=[])
        Job.objects.filter(kind=Job.Kind.TRAIN).delete()
        run_jobs(Job.Kind.TRAIN_CAUSES, Job.Kind.SINGLE_CAUSES)
    (model,) = owner.get("cause-models/")["results"]
    assert model["outcome"] == "took-over" and model["check_result"] in ("better", "level")
    assert model["trained_on"] + model["figures"]["n"] == 100
    assert len(model_store.training_digests(TrainedModel.objects.get(pk=model["id"]))) == model["trained_on"]
    assert owner.get("")["cause_model"] == model["id"]
    assert model["id"] not in [each["id"] for each in owner.get("models/")["results"]]
    owner.call("put", "pinned-model/", 409, model=model["id"])
    assert f"#{model['number']}" in owner.page("models/")

    # The extraction keeps its causes until they are found again.
    assert "weather" not in drivers(sentences(owner, factors=True))
    assert "Find them again" in owner.page("extractions/")
    owner.run("cause-searches/")
    assert owner.get("extractions/")["results"][0]["cause_model"] == model["id"]
    (tmp_path / "model.zip").write_bytes(owner.download(f"/models/{model['id']}/model.zip"))
    row = next(row for row in sentences(owner, factors=True) if row["causes_source"] == "model")
    before = next(each for each in sentences(owner) if each["id"] == row["id"] - 1)
    pair = [extractor.Sentence(each["text"], "note", each["position"]) for each in (before, row)]
    found = extractor.find_causes(pair, model=extractor.load_cause_model(tmp_path / "model.zip"))[1]
    assert list(found) == [Cause(**cause) for cause in row["causes"]]

    folder = TrainedModel.objects.get(pk=model["id"]).folder
    owner.api.delete(f"/api/imports/{Import.objects.corpus().latest('id').pk}/")
    run_jobs(*Job.ERASURES)
    assert owner.get("")["cause_model"] is None and not folder.exists()
    owner.call("put", "pinned-cause-model/", 409, model=model["id"])
    owner.upload("more.jsonl", notes.jsonl(notes.rows(1, seed=5)))
    run_jobs(Job.Kind.EXTRACT, Job.Kind.CAUSES)
    assert owner.get("extractions/")["results"][0]["cause_model"] is None


def test_nothing_replaces_a_pinned_one(project, owner):
    assert "at least 20" in owner.post("cause-models/", 400)["detail"]
    owner.upload("marked.jsonl", notes.jsonl(marked_rows(10, 1)))
    assert "The cause model is pinned" in owner.submit("models/causes/pin/", "models/")
    made = owner.run("cause-models/")["result"]["model"]
    assert TrainedModel.objects.get(pk=made).outcome == "pinned"
    assert owner.get("")["cause_model"] is None
    assert owner.call("put", "pinned-cause-model/", 200, model=made)["cause_model"] == made
    owner.submit("models/causes/pin/", "models/", pinned="false")
    assert (owner.get("")["cause_model"], owner.get("")["cause_model_pinned"]) == (made, False)


def test_the_paired_test_needs_more_than_a_few_sentences_of_difference():
    right, wrong = [Cause(0, 2, "up", "fx")], [Cause(0, 2, "down", "fx")]
    known = [right] * 20

    def found(mistakes):
        return [wrong] * mistakes + [right] * (20 - mistakes)

    assert compare(known, found(0), found(8)) == "better"
    assert compare(known, found(8), found(0)) == "worse"
    assert compare(known, found(3), found(0)) == "level"
    assert compare(known[:9], found(9)[:9], known[:9]) == "unchecked"
