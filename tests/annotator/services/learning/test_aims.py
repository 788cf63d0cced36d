"""The owner's aim, and the threshold that each model gets from it."""

from dataclasses import dataclass

import numpy as np
import pytest

from annotator.models import Job, Project
from annotator.services.learning import aims, model_store, schedule, starters, train_jobs
from annotator.services.learning.validation_set import ValidationSet
from extractor.models.model import Model
from extractor.models.storage import load
from extractor.sentences import Sentence
from extractor.validation import precision_recall
from tests import notes
from tests.annotator.people import run_jobs
from tests.annotator.services.learning.labelled import make_validation_labels

SCORES = np.array([0.95, 0.9, 0.81, 0.71, 0.61, 0.51, 0.31, 0.21, 0.11, 0.05])
IS_FACTOR = np.array([1, 1, 1, 0, 1, 0, 1, 0, 0, 0], bool)
CURVE = precision_recall(["factor" if each else "wrong" for each in IS_FACTOR], SCORES)


@pytest.mark.parametrize(
    ("aim", "threshold"),
    [
        (("precision", 0.6), 0.4),
        (("precision", 0.8), 0.52),
        (("precision", 0.99), 0.72),
        (("recall", 0.9), 0.3),
    ],
)
def test_the_threshold_moves_from_the_models_own_only_as_far_as_the_aim_needs(aim, threshold):
    assert aims.threshold_meeting(aims.Aim(*aim), CURVE, 5, own=0.4) == threshold


def test_a_few_slips_do_not_drive_the_threshold_to_where_nothing_is_found():
    truth = ["factor", *["wrong"] * 3, *["factor"] * 29, *["wrong"] * 60]
    curve, aim = (
        precision_recall(truth, [0.99, *[0.95] * 3, *[0.8] * 29, *[0.1] * 60]),
        aims.Aim("precision", 0.95),
    )
    assert aims.threshold_meeting(aim, curve, 30, own=0.4) == 0.4
    assert aims.is_out_of_reach(aim, curve, 30)


def test_the_best_f1_is_found_wherever_a_models_scores_lie():
    curve = precision_recall(["factor"] * 3 + ["wrong"] * 3, [0.35, 0.33, 0.31, 0.05, 0.03, 0.01])
    assert 0.06 < aims.threshold_meeting(aims.Aim("f1"), curve, 3, own=0.5) < 0.31


@pytest.mark.parametrize(
    ("threshold", "aim"),
    [(0.6, ("precision", 0.8)), (0.8, ("precision", 0.75)), (0.3, ("recall", 0.83)), (0.99, None)],
)
def test_a_bare_number_stands_for_what_it_achieves(threshold, aim):
    assert aims.implied_by(threshold, 0.4, SCORES, IS_FACTOR) == aim


def test_with_no_labels_a_number_is_carried_by_the_share_that_it_keeps():
    assert aims.equally_strict(0.8, SCORES, 0.4, SCORES, 0.4) == 0.8
    assert aims.equally_strict(0.8, SCORES, 0.4, SCORES / 2, 0.2) == 0.4


@dataclass(eq=False)
class Timid(Model):
    """It ranks as well as it ever did, with scores that never pass 0.6."""

    def _predict(self, sentences, progress):
        return super()._predict(sentences, progress) * np.float32(0.6)


@pytest.fixture
def timid_retrains(project, owner, monkeypatch):
    def train(labelled, *, base, **options):
        return Timid(**vars(train_jobs.extractor.train(labelled, **options)) | {"threshold": 0.3})

    def load_timid(folder):
        model = load(folder)
        return Timid(**vars(model)) if model.method == "tfidf-lr" else model

    monkeypatch.setattr(schedule, "RETRAINED_METHODS", ["tfidf-lr"])
    monkeypatch.setattr(train_jobs, "adapt", train)
    monkeypatch.setattr(model_store, "_load", load_timid)
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(10, seed=1, labelled=True)))


@pytest.mark.parametrize("has_validation", [True, False])
def test_a_good_retrain_whose_scores_run_lower_takes_over_at_a_threshold_that_suits_it(
    timid_retrains, owner, has_validation
):
    if has_validation:
        make_validation_labels(owner, 10)
    owner.change(threshold=0.9)
    retrain = owner.run("models/")["result"]["model"]
    now = owner.get("")
    assert (now["model"], now["former_threshold"]) == (retrain, 0.9)
    assert now["aim"] == ("precision" if has_validation else "")
    assert f"The threshold changed from 0.90 to {now['threshold']:.2f}" in owner.page("models/")
    owner.run("extractions/")
    assert {notes.label_of(text) for text in owner.texts(extracted=True)} == {"factor"}
    assert len(owner.texts(extracted=True)) > 0.8 * len(owner.texts(q="により"))
    assert "Extract again" not in owner.page("extractions/")
    owner.call("put", "pinned-model/", 200, model=starters.current(Project.objects.get()).pk)
    assert "The model in use is #0, but" in owner.page("extractions/")


def test_an_aim_waits_for_labels_then_sets_the_threshold_and_passes_to_a_pinned_model(timid_retrains, owner):
    starter = owner.get("")["model"]
    assert "keeps its own threshold" in owner.submit("progress/aim/", "progress/", aim="recall", percent=95)
    make_validation_labels(owner, 10)
    owner.run("models/")
    run_jobs(Job.Kind.ASSESS)
    measured = owner.get("progress/")
    assert (measured["is_current"], measured["threshold"]) == (True, owner.get("")["threshold"])
    assert all(each["figures"]["strict"]["recall"] >= 0.95 for each in measured["models"])

    pinned = owner.call("put", "pinned-model/", 200, model=starter)
    assert (pinned["aim"], pinned["aim_value"]) == ("recall", 0.95)
    assert pinned["threshold"] == measured["models"][-1]["threshold"]


def test_a_model_that_meets_the_aim_keeps_its_own_threshold_though_it_is_off_the_curve(project):
    truth = ["factor"] * 10 + ["wrong"] * 10
    held_out = ValidationSet(project, {pk: Sentence("文", label=label) for pk, label in enumerate(truth)})
    scores = np.array([[0.9, 0, 0.1]] * 10 + [[0.1, 0, 0.9]] * 10)
    assert held_out.threshold_for(aims.Aim("precision", 0.9), scores, own=0.45) == 0.45
    assert {"threshold": 0.45, "precision": 1, "recall": 1, "f1": 1} in held_out.curve(scores, 0.45)


def test_an_aim_and_a_number_replace_each_other(project, owner):
    def after(**changes):
        found = owner.change(**changes)
        return found["aim"], found["aim_value"], found["threshold"]

    assert after(threshold=0.7) == ("", None, 0.7)
    assert after(aim="precision", aim_value=0.9) == ("precision", 0.9, None)
    Project.objects.update(threshold=0.62)  # As a measurement would.
    assert after(**owner.get("")) == after(name="改名") == ("precision", 0.9, 0.62)
    assert after(aim="") == ("", None, None)
    assert after(aim="f1") == ("f1", None, None)
    assert after(threshold=0.5) == ("", None, 0.5)
    for refused in ({"aim": "recall"}, {"aim_value": 0.9}, {"aim": "f1", "threshold": 0.3}):
        owner.call("patch", "", 400, **refused)
