from dataclasses import replace

import pytest

from extractor import InputError
from extractor.tuning import tune
from tests.extractor.invented import MECAB, Stop, filings, stop_at


def test_tuning_finds_the_setting_that_matters_and_keeps_those_given():
    # Only trigrams tell them apart.
    orders = {"factor": "雨 山 雪 月 川 山 海", "wrong": "雨 山 海 月 川 山 雪"}
    sentences = [replace(s, text=orders[s.label]) for s in filings(size=4, labels=list(orders))]
    sentences = [replace(s, text=f"{s.document} 月 {s.text} 月") for s in sentences]
    chosen = tune(sentences, "tfidf-lr", trials=8, analyser=MECAB, settings={"regularisation": 0.02})
    assert chosen == {"ngrams": 3, "regularisation": 0.02}


def test_tuning_elmo_uses_the_grid_and_the_rule_has_nothing_to_tune():
    sentences = filings(range(3), size=4)
    assert tune(sentences, "elmo-mlp", trials=1, analyser=MECAB) == {"units": 100, "learning_rate": 0.003}
    assert tune(sentences, "clue-keyword") == {}


def test_tuning_can_be_cancelled_and_needs_enough_labels():
    with pytest.raises(Stop):
        tune(filings(), "tfidf-lr", analyser=MECAB, progress=stop_at(0.01))
    with pytest.raises(InputError, match="Label some more"):
        tune(filings([0], size=2), "tfidf-lr")
