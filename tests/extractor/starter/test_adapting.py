from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import extractor
from extractor import load, starter
from extractor.starter import adapting, load_starter
from extractor.starter.adapting import adapt, labels_between_retrains
from tests.extractor.invented import MECAB, PLAIN_CASES, Stop, another_guideline, filings, stop_at

UNSEEN = filings(range(10, 13), size=12)


def fit(sentences, method="tfidf-lr", **options):
    return adapt(sentences, method, analyser=MECAB, **options)


@cache
def from_four_labels():
    shares = []
    return fit(filings([0], size=4, labels=("factor", "wrong")), progress=shares.append), shares


def test_four_labels_of_two_classes_lose_nothing_that_the_starter_knew():
    model, shares = from_four_labels()
    assert model.method == "tfidf-lr"
    assert model.decide(model.predict(PLAIN_CASES)) == list(PLAIN_CASES.values())
    assert shares[-1] == 1
    assert np.diff(shares).min() > -1e-9


def test_another_guideline_takes_over_and_leaves_the_shipped_starter_alone():
    before = load_starter().predict(UNSEEN)
    model = fit(another_guideline(filings(range(4))))
    assert extractor.evaluate(model, another_guideline(UNSEEN))["strict"]["f1"] >= 0.9
    np.testing.assert_array_equal(load_starter().predict(UNSEEN), before)


def test_validation_labels_take_the_say_from_a_method_that_does_badly():
    def with_few_causes(sentences):
        return [replace(s, text="円安が痛い。") if s.label == "factor" else s for s in sentences]

    model = fit(with_few_causes(filings()), "clue-keyword", validation=with_few_causes(filings([8, 9])))
    assert model.base_share > 0.75
    assert model.decide(model.predict("円安が痛い。")) == ["factor"]


def test_a_timid_method_does_not_pull_the_scores_below_a_high_threshold(monkeypatch):
    monkeypatch.setattr(adapting, "_HALFWAY_LABELS", 1)
    model = fit(filings([0, 1]), corpus=filings(range(4, 8)), settings={"regularisation": 10})
    factors = [sentence for sentence in UNSEEN if sentence.label == "factor"]
    assert replace(model, sharpness=1).predict(factors)[:, 0].max() < 0.75
    assert model.predict(factors)[:, 0].min() > 0.9


def test_its_folder_needs_no_shipped_starter(tmp_path, monkeypatch):
    model = from_four_labels()[0]
    model.save(tmp_path)
    monkeypatch.setattr(starter, "FOLDER", tmp_path / "gone")
    monkeypatch.setattr(adapting, "load_starter", None)
    loaded = load(tmp_path)
    assert (loaded.method, loaded.threshold, loaded.window) == (model.method, model.threshold, model.window)
    np.testing.assert_array_equal(loaded.predict(UNSEEN), model.predict(UNSEEN))


def test_with_no_base_and_fair_validation_it_is_plain_training(tmp_path):
    fit(filings(), base=None, validation=filings([8, 9])).save(tmp_path)
    plain = extractor.train(filings(), "tfidf-lr", analyser=MECAB, validation=filings([8, 9]))
    np.testing.assert_array_equal(load(tmp_path).predict(UNSEEN), plain.predict(UNSEEN))


def test_a_few_hundred_chosen_labels_are_all_trained_on_and_decide_nothing_else():
    model = fit(filings(range(20), run=8), base=None)
    assert model.notes == {"training": 480, "validation": 0}
    assert (model.threshold, model.context_weight) == (0.5, 0)


def test_a_chosen_threshold_holds():
    assert fit(filings([0], size=4), settings={"threshold": 0.8}).threshold == 0.8


def test_progress_can_cancel_while_the_starter_learns():
    with pytest.raises(Stop):
        fit(filings([0]), progress=stop_at(0.85))


def test_retraining_starts_at_20_labels_and_is_never_more_than_1000_apart():
    totals = [0]
    while totals[-1] < 5000:
        totals.append(totals[-1] + labels_between_retrains(totals[-1]))
    assert totals[:6] == [0, 20, 40, 60, 90, 135]
    assert np.diff(totals).max() == 1000
