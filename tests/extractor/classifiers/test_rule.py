from dataclasses import replace

from extractor import Sentence
from tests.extractor.invented import filings, fit


def test_the_rule_uses_the_clues_given_and_the_corpus_keywords():
    sony = Sentence(
        "この大幅な減収は、主に液晶テレビの販売台数が大幅に減少したことによるものです", company="架空2社"
    )
    stranger = replace(sony, text=sony.text.replace("液晶テレビ", "養殖真珠"))
    model = fit(filings(range(3, 8)), "clue-keyword", corpus=filings([2]))
    assert model.decide(model.predict([sony, stranger])) == ["factor", "wrong"]
    assert fit(method="clue-keyword", clues=["が好調"]).predict([sony])[0, 0] == 0


def test_the_baseline_keeps_only_sentences_in_the_past_tense():
    past = filings([1])[0]
    scores = fit(method="entropy-mlp").predict(
        [past, replace(past, text=past.text.replace("ました。", "ます。"))]
    )
    assert scores[0, 0] > 0.5
    assert scores[1, 0] == 0
