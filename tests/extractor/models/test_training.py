from dataclasses import replace

import numpy as np
import pytest

import extractor
from extractor import InputError, Sentence
from extractor.models.training import split_validation
from tests.extractor.invented import filings, fit


def test_the_default_is_the_ensemble_on_janome_and_thirty_labels_will_do():
    model = extractor.train(filings(range(5), size=6))
    assert (model.method, model.analyser.name, len(model.members)) == ("ensemble", "janome", 4)
    figures = extractor.evaluate(model, filings([9]))
    assert figures["strict"]["f1"] == figures["lenient"]["f1"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sentences": []}, "two different labels"),
        ({"sentences": filings(labels=["factor"])}, "two different labels"),
        ({"sentences": [*filings(), Sentence("無印の文。")]}, "無印の文"),
        ({"validation": [Sentence("別の印。", label="yes")]}, "別の印"),
        ({"sentences": [replace(s, text="。") for s in filings()]}, "no words"),
        ({"method": "bert"}, "no method called bert"),
        ({"preset": "best"}, "no preset called best"),
        ({"seed": -1}, "seed must be a number"),
        ({"settings": {"depth": 2}}, "no setting called depth"),
        ({"settings": {"threshold": float("nan")}}, "threshold must be a number"),
        ({"settings": {"window": 1.5}}, "whole number"),
        ({"method": "cnn", "settings": {"embeddings": "nowhere"}}, "is missing"),
        ({"method": "elmo-mlp", "settings": {"embeddings": "corpus"}}, "youin pretrain"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(**options)


def test_validation_is_never_trained_on():
    validation = [replace(s, text=f"麒麟の{s.text}") for s in filings([20, 21])]
    for given in (validation, validation[:3]):
        model = fit(filings() + given, validation=given, corpus=given)
        assert "麒麟" not in model.members[0].features.columns
        assert model.notes["training"] <= len(filings())


def test_companies_are_held_out_only_when_enough_can_be_spared():
    assert split_validation(filings(), [], seed=0) == (filings(), [])
    kept, held = split_validation(filings(range(20)), [], seed=0)
    assert (len(kept), len({s.company for s in held})) == (18 * 24, 2)


def test_a_rare_class_is_not_held_out_whole():
    sentences = filings(range(20), labels=["factor", "wrong"])
    for row in range(0, len(sentences), 24):
        rare = [replace(s, label="related") if i == row else s for i, s in enumerate(sentences)]
        assert "related" in {s.label for s in split_validation(rare, [], seed=0)[0]}


def test_the_paper_preset_is_the_sum_of_four_cut_at_one():
    model = fit(filings(range(2), size=6), "ensemble", preset="paper", validation=filings([20, 21]))
    texts = [Sentence(text) for text in ("受注が増えた", "総資産", "利益となりました", "減収", "配当")]
    total = model.score_alone(texts).by_member[:, :, 0].sum(axis=0)
    np.testing.assert_allclose(model.predict(texts)[:, 0] * 4, total, atol=1e-5)
    assert (model.threshold, model.window) == (0.25, 0)


def test_the_paper_preset_gives_context_half_the_say():
    model, sentences = fit(preset="paper", settings={"window": 1}), filings([9], size=3)
    alone = model.predict([sentence.text for sentence in sentences])
    assert (model.window, model.context_weight) == (1, 0.5)
    np.testing.assert_allclose(model.predict(sentences[::-1])[1], (0.25, 0.5, 0.25) @ alone, atol=1e-6)


def test_validation_sentences_find_their_neighbours_in_the_corpus():
    whole = filings(range(20, 24), size=60, labels=["factor", "wrong"], run=5)
    vague = [replace(s, text="その通り。") for s in whole if s.position % 5 == 2]
    corpus = [replace(s, label=None) for s in whole if s.position % 5 != 2]
    assert fit(validation=vague).window == 0
    assert fit(validation=vague, corpus=corpus).window == 2


def test_decide_takes_the_threshold_itself_and_otherwise_the_likelier_label():
    model = fit(settings={"threshold": 0.7})
    scores = np.array([[0.7, 0.2, 0.1], [0.6, 0.3, 0.1], [0.6, 0.1, 0.3]], np.float32)
    assert model.decide(scores) == ["factor", "related", "wrong"]


def test_unlabelled_sentences_are_not_counted():
    assert extractor.evaluate(fit(), [*filings([9], size=4), Sentence("無印の文。")])["n"] == 4
