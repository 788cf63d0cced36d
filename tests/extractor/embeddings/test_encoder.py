"""The optional method, on a tiny encoder with random weights."""

import shutil
import sys

import numpy as np
import pytest

import extractor
from extractor.base.networks import seeded
from tests.extractor.invented import MECAB, filings

UNSEEN = filings(range(10, 13), size=12)


def fit(name):
    settings = {"embeddings": str(name), "units": 32, "learning_rate": 0.01}
    return extractor.train(filings(), "encoder", analyser=MECAB, settings=settings)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    import transformers  # It takes seconds, which every worker would pay at collection.

    folder = tmp_path_factory.mktemp("encoder")
    characters = sorted({character for sentence in filings() for character in sentence.text})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False, model_max_length=64).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    with seeded(0):
        config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=64, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    trained = fit(folder)
    shutil.rmtree(folder)
    return trained


def test_it_finds_the_factors_of_unseen_companies(model):
    assert extractor.evaluate(model, UNSEEN)["strict"]["f1"] >= 0.9


def test_a_score_does_not_depend_on_its_batch_however_long_the_others_are(model):
    texts = ["", "増収", "𠮷\x00\ud800", "受注が増加し、" * 300]
    np.testing.assert_allclose(model.predict(texts), np.vstack([*map(model.predict, texts)]), atol=1e-5)


def test_a_saved_model_holds_its_encoder(model, tmp_path):
    model.save(tmp_path)
    np.testing.assert_allclose(extractor.load(tmp_path).predict(UNSEEN), model.predict(UNSEEN), atol=1e-6)


def test_a_folder_with_no_encoder_is_named(tmp_path):
    with pytest.raises(extractor.InputError, match="could not be opened as an encoder"):
        fit(tmp_path)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(extractor.InputError, match=r"youin\[encoder\]"):
        fit(tmp_path)
