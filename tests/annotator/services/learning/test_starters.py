"""Adopting the starter that a later Youin ships."""

import shutil

import pytest

from annotator.models import Job, TrainedModel
from annotator.services.learning import model_store, schedule, starters
from extractor.models.storage import write_model
from extractor.starter import load_starter
from tests import notes
from tests.annotator.people import run_jobs

OFFER = "Adopt the new starter</button>"


@pytest.fixture(scope="module")
def later_starter(tmp_path_factory):
    folder, starter = tmp_path_factory.mktemp("later"), load_starter()
    write_model(folder, starter.manifest() | {"notes": {"is_later": True}}, starter.state() | {"more": 1})
    return folder


@pytest.fixture
def upgrade(later_starter, monkeypatch):
    return lambda: monkeypatch.setattr(starters, "SHIPPED_FOLDER", later_starter)


def test_the_owner_is_told_and_adopts_it_once_and_the_old_results_stay(project, owner, annotator, upgrade):
    old = project.model
    owner.run("extractions/")
    extractions = owner.get("extractions/")
    assert OFFER not in owner.page("overview/")
    owner.post("starter/", 409)

    upgrade()
    assert owner.get("starter/") == {"model": old.pk, "has_newer": True}
    assert OFFER in owner.page("overview/")
    assert OFFER in owner.page("models/")
    assert "newer starter" not in annotator.page("")
    for _ in range(2):
        assert OFFER not in owner.submit("models/starter/")
    run_jobs(Job.Kind.STARTER)
    _, new = TrainedModel.objects.order_by("number")
    assert owner.get("starter/") == {"model": new.pk, "has_newer": False}
    assert owner.get("")["model"] == new.pk
    assert owner.get("extractions/") == extractions
    assert ["is_later" in model_store.load(each).notes for each in (old, new)] == [False, True]
    assert "already has the newest" in owner.submit("models/starter/", "models/")


def test_retrains_build_on_the_projects_own_starter_and_a_pin_stays(project, owner, upgrade, monkeypatch):
    def base_of_newest():
        return model_store.load(TrainedModel.objects.latest("number")).base

    monkeypatch.setattr(schedule, "RETRAINED_METHODS", ["tfidf-lr"])
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(4, seed=1, labelled=True)))
    owner.call("put", "pinned-model/", 200, model=project.model_id)
    owner.change(threshold=0.97)
    upgrade()
    owner.run("models/")
    assert "is_later" not in base_of_newest().notes
    assert base_of_newest().threshold == project.model.threshold

    owner.run("starter/")
    run_jobs(Job.Kind.TRAIN)
    assert "is_later" in base_of_newest().notes
    assert (owner.get("")["model"], owner.get("")["threshold"]) == (project.model_id, 0.97)


def test_the_first_releases_own_copy_is_judged_by_its_content(empty_project, upgrade):
    record = empty_project.model
    shutil.copytree(record.weights_folder, record.folder / "model")
    TrainedModel.objects.update(starter_name="")
    assert not starters.has_newer(empty_project)
    upgrade()
    assert starters.has_newer(empty_project)
