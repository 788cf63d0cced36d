from dataclasses import replace

import numpy as np

import extractor
from tests.extractor.invented import filings, fit


def test_validation_may_hold_a_label_that_training_lacks():
    model = fit(filings(labels=["factor", "wrong"]), "word2vec-mlp", validation=filings([20, 21]))
    assert model.notes["validation"] == 48
    assert extractor.evaluate(model, filings([9], labels=["factor", "wrong"]))["strict"]["f1"] == 1


def test_early_stopping_keeps_the_weights_that_did_best():
    opposite = {"factor": "wrong", "wrong": "factor"}
    contrary = [replace(s, label=opposite[s.label]) for s in filings([20, 21], labels=["factor", "wrong"])]
    options = {
        "sentences": filings(labels=["factor", "wrong"]),
        "method": "word2vec-mlp",
        "settings": {"epochs": 30},
    }
    stopped, finished = fit(validation=contrary, **options), fit(**options)
    factor = [contrary[0].text]
    assert stopped.predict(factor)[0, 0] < 0.9 < finished.predict(factor)[0, 0]


def test_another_seed_gives_another_network():
    first, second = (fit(method="word2vec-mlp", seed=seed).predict(["受注が増えた"]) for seed in (1, 2))
    assert not np.array_equal(first, second)
