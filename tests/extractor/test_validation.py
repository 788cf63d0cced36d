import json
from dataclasses import replace

import numpy as np
import pytest

from extractor import metrics
from extractor.starter.model import Starter
from extractor.validation import compare, disputed, learning_curve, precision_recall
from tests.extractor.invented import another_guideline, filings

TRUTH = ["factor"] * 40 + ["wrong"] * 160


def missing(count):
    return ["wrong"] * count + TRUTH[count:]


@pytest.mark.parametrize(
    ("new", "old", "verdict"),
    [(0, 10, "better"), (10, 0, "worse"), (3, 0, "level"), (0, 3, "level"), (5, 5, "level")],
)
def test_only_a_difference_beyond_chance_counts(new, old, verdict):
    assert compare(TRUTH, missing(new), missing(old)) == verdict


@pytest.mark.parametrize("truth", [[], TRUTH[35:], TRUTH[:45]])
def test_too_few_of_either_kind_leave_a_model_unchecked(truth):
    assert compare(truth, truth, truth) == "unchecked"


def test_an_equally_good_model_is_seldom_called_worse():
    random = np.random.default_rng(0)

    def noisy():
        return np.where(random.random(len(TRUTH)) < 0.2, random.permutation(TRUTH), TRUTH).tolist()

    assert sum(compare(TRUTH, noisy(), noisy()) == "worse" for _ in range(200)) <= 16


def test_the_precision_recall_curve_agrees_with_the_metrics():
    scores = np.random.default_rng(0).random(len(TRUTH), np.float32) * 0.9
    points = json.loads(json.dumps(precision_recall(TRUTH, scores)))
    assert 40 <= len(points) <= 50
    for point in points:
        threshold = point.pop("threshold")
        said = ["factor" if score >= threshold else "wrong" for score in scores]
        assert point == pytest.approx(metrics.score(TRUTH, said)["strict"])
    assert precision_recall([], []) == precision_recall(["wrong"], [0.9]) == []


def test_the_curve_rises_and_then_levels_off():
    labels, validation = another_guideline(filings(range(20))), another_guideline(filings(range(30, 45)))
    early, late = learning_curve(labels[:30], validation), learning_curve(labels, validation)
    assert (early["verdict"], late["verdict"]) == ("improving", "levelled")
    points = json.loads(json.dumps(late["points"]))
    assert [point["labels"] for point in points] == [0, 30, 60, 120, 240, 480]
    assert points[0]["f1"] < 0.5 < 0.95 < points[-1]["f1"]
    assert all(0 <= p["low"] <= p["f1"] <= p["high"] <= 1 and p["low"] < p["high"] for p in points)


@pytest.mark.parametrize(("labelled", "validating"), [(20, 0), (20, 1), (20, 2), (0, 10), (2, 10)])
def test_a_flat_curve_on_few_labels_is_not_called_level(labelled, validating):
    curve = learning_curve(filings(range(labelled)), filings(range(30, 30 + validating)))
    assert curve["verdict"] == "too-few"


def test_the_starter_reads_a_label_once_and_the_curve_is_the_same(monkeypatch):
    labels, validation = filings(range(50, 52)), filings(range(30, 40))
    first = learning_curve(labels, validation)
    monkeypatch.setattr(Starter, "score_alone", lambda *_: pytest.fail("It read them again."))
    assert first["points"]
    assert learning_curve(labels, validation) == first


def test_slips_are_disputed_and_a_consistent_guideline_is_not():
    sentences = another_guideline(filings(range(12)))
    slips = {row: sentences[row].label for row in (0, 100, 202)}
    for row in slips:
        sentences[row] = replace(sentences[row], label="wrong")
    found = disputed(sentences)
    assert len(found) >= 2
    assert all(slips.get(row) == label for row, label, _ in found)
    assert all(0.5 < confidence <= 1 for _, _, confidence in found)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_handful_of_good_labels_raise_no_dispute(count):
    assert disputed(filings([0], size=count)) == []
