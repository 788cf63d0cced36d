from dataclasses import replace

import pytest

import extractor
from extractor import InputError, Sentence
from extractor.watchers import train_final, train_similarity
from tests.extractor.invented import MECAB, comments, filings

CORPUS = [replace(sentence, label=None) for sentence in filings(range(30, 34), labels=["wrong"])]


def test_similarity_ranks_survey_like_text_first_from_balanced_samples():
    model = train_similarity(iter(comments(20)), iter(CORPUS), size=50, analyser=MECAB)
    like, unlike = model.predict(["雨の影響で客が減っている。", "当社の負債の残高は5百万円であります。"])[
        :, 0
    ]
    assert like > 0.5 > unlike
    assert model.notes == {"survey": 20, "corpus": 20}


def test_similarity_needs_both_kinds_of_text():
    with pytest.raises(InputError, match="Import both"):
        train_similarity([], CORPUS)


def test_the_paper_preset_adds_sentences_in_the_ratios_of_table_1(tmp_path):
    labelled = filings(range(2), size=15)
    train_final(labelled, comments(50), CORPUS + labelled, preset="paper", analyser=MECAB).save(tmp_path)
    model = extractor.load(tmp_path)
    assert model.notes == {"labelled": 30, "survey": 20, "corpus": 30}
    assert model.threshold == 0.25
    assert model.decide(model.predict(["猛暑の影響で来客数が減っている。"])) == ["factor"]


def test_nothing_is_added_without_validation():
    model = train_final(filings(range(2), size=6), comments(50), CORPUS, analyser=MECAB)
    assert model.notes == {"labelled": 12, "survey": 0, "corpus": 0}


@pytest.mark.parametrize(("survey_like", "added"), [("factor", True), ("wrong", False)])
def test_the_survey_is_added_only_where_validation_shows_that_it_helps(survey_like, added):
    chat = [
        Sentence(f"社長の趣味の{n}回目の海外旅行のため、休みが増加した。", label="wrong") for n in range(30)
    ]
    validation = (
        filings([20, 21]) + chat + [Sentence(f"店では{s.text}", label=survey_like) for s in comments(30)]
    )
    model = train_final(
        filings(range(2), size=15), comments(50), CORPUS, validation=validation, analyser=MECAB
    )
    assert (model.notes["survey"] > 0) == added
