"""What every registered method must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import extractor
from extractor.embeddings import pretrained
from extractor.fast.cascade import Cascade
from extractor.fast.shipped import load_shipped
from extractor.fast.student import KINDS
from extractor.methods import METHODS
from tests.extractor.invented import MECAB, Stop, filings, stop_at

pytestmark = pytest.mark.parametrize("method", METHODS)

UNSEEN = filings(range(10, 13), size=12)
SMALL = {"units": 32, "learning_rate": 0.01, "clusters": 3, "epochs": 1}


def fit(method, sentences, **options):
    return extractor.train(sentences, method, analyser=MECAB, settings=SMALL, **options)


@cache
def trained(method):
    shares = []
    return fit(method, filings(), progress=shares.append), shares


def test_it_finds_the_factors_of_unseen_companies(method):
    assert extractor.evaluate(trained(method)[0], UNSEEN)["strict"]["f1"] >= 0.9


def test_any_text_gets_three_probabilities(method):
    texts = ["", " ", "。", "𠮷\x00\ud800", "Sales rose.", "受注が増加し、" * 300]
    scores = trained(method)[0].predict([*texts, *UNSEEN])
    assert scores.shape == (len(texts) + len(UNSEEN), 3)
    assert scores.dtype == np.float32
    assert (scores >= 0).all()
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-5)
    assert trained(method)[0].predict([]).shape == (0, 3)


def test_a_score_does_not_depend_on_its_batch(method):
    model = trained(method)[0]
    sentences = ["増収", *UNSEEN[:6], *filings([0], size=2), "雨のため売上が落ちたが、" * 20]
    alone = np.vstack([model.predict([sentence]) for sentence in sentences])
    np.testing.assert_allclose(model.predict(sentences), alone, atol=1e-5)


def test_the_final_stop_and_the_width_of_digits_do_not_matter(method):
    texts = [
        "電池の受注が好調で、売上高は1,234百万円となりました。",
        "電池の受注が好調で、売上高は５６百万円となりました",
    ]
    first, second = trained(method)[0].predict(texts)
    np.testing.assert_allclose(first, second, atol=1e-5)


def test_a_saved_model_scores_the_same_without_the_shipped_weights(method, tmp_path, monkeypatch):
    model = trained(method)[0]
    model.save(tmp_path / "model")
    monkeypatch.setattr(pretrained, "SHIPPED", tmp_path / "gone")
    loaded = extractor.load(tmp_path / "model")
    assert (loaded.method, loaded.threshold, loaded.window) == (method, model.threshold, model.window)
    np.testing.assert_array_equal(loaded.predict(UNSEEN), model.predict(UNSEEN))


def test_the_seed_decides_the_model_and_progress_only_rises(method):
    model, shares = trained(method)
    np.testing.assert_array_equal(fit(method, filings()).predict(UNSEEN), model.predict(UNSEEN))
    assert shares[0] >= 0
    assert shares[-1] == 1
    assert np.diff(shares).min() > -1e-9


@pytest.mark.parametrize("absent", extractor.LABELS)
def test_a_dozen_labels_of_two_classes_are_enough(method, absent):
    labels = [label for label in extractor.LABELS if label != absent]
    model = fit(method, filings(range(2), size=6, labels=labels))
    scores = model.predict(UNSEEN)
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-5)
    assert absent not in model.decide(scores)


def test_progress_can_cancel(method):
    with pytest.raises(Stop):
        fit(method, filings(), progress=stop_at(0.2))


def test_the_fast_path_can_stand_on_it(method):
    """With every call a close one, only the way that context is added is the fast path's own."""
    model = replace(trained(method)[0], window=2, context_weight=0.2)
    scores = Cascade(load_shipped(), model.threshold, np.full(len(KINDS), np.inf)).predict(model, UNSEEN)
    assert model.decide(scores) == model.decide(model.predict(UNSEEN))
