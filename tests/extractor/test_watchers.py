from dataclasses import replace

import numpy as np
import pytest

import extractor
from extractor import InputError, Sentence
from extractor.models.decision import best_threshold
from extractor.starter.adapted import Adapted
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
    assert not isinstance(model, Adapted)
    assert model.decide(model.predict(["猛暑の影響で来客数が減っている。"])) == ["factor"]


def test_nothing_is_added_without_validation():
    model = train_final(filings(range(2), size=6), comments(50), CORPUS, analyser=MECAB)
    assert model.notes == {"labelled": 12, "survey": 0, "corpus": 0}
    assert isinstance(model, Adapted)


def validation_where_the_survey_is(label):
    chat = [
        Sentence(f"社長の趣味の{n}回目の海外旅行のため、休みが増加した。", label="wrong") for n in range(30)
    ]
    return filings([20, 21]) + chat + [Sentence(f"店では{s.text}", label=label) for s in comments(30)]


@pytest.mark.parametrize(("survey_like", "added"), [("factor", True), ("wrong", False)])
def test_the_survey_is_added_only_where_validation_shows_that_it_helps(survey_like, added):
    options = {"validation": validation_where_the_survey_is(survey_like), "analyser": MECAB}
    model = train_final(filings(range(2), size=15), comments(50), CORPUS, base=None, **options)
    assert (model.notes["survey"] > 0) == added


def test_on_the_starter_the_additions_never_leave_it_worse_than_the_labels_alone():
    labelled, validation = filings(range(2), size=15), validation_where_the_survey_is("factor")
    options = {"validation": validation, "analyser": MECAB}
    models = train_final(labelled, comments(50), CORPUS, **options), extractor.adapt(labelled, **options)
    factors = np.array([sentence.label == "factor" for sentence in validation])
    final, alone = (best_threshold(model.predict(validation)[:, 0], factors)[1] for model in models)
    assert final >= alone - 1e-3
