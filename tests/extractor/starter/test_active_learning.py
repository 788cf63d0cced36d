"""The quick learner, and the choice of what to label."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor import LABELS, Sentence, quick
from extractor.embeddings.characters import character_ngrams
from extractor.selection import most_likely, teach
from tests.extractor.learning.invented import comments, filings

UNSURE, SURE = (0.5, 0.3, 0.2), (0.01, 0.01, 0.98)
POOL = filings(range(10, 13), size=12)


def alike(scores, sentences):
    return np.tile(np.float32(scores), (len(sentences), 1))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text(max_size=6), min_size=1, max_size=5))
def test_runs_of_characters_never_cross_from_one_sentence_to_the_next(texts):
    together = character_ngrams(map(Sentence, texts))
    for row, text in enumerate(texts):
        assert (together[[row]] != character_ngrams([Sentence(text)])).nnz == 0


def test_with_no_labels_the_scores_stand():
    scores = alike(UNSURE, POOL)
    assert quick.correct([], scores[:0], POOL, scores) is scores


@pytest.mark.parametrize("opinion", [UNSURE, (0, 0, 1)])
def test_labels_overturn_a_model_that_knows_nothing_or_is_certain_and_wrong(opinion):
    labelled = filings()
    scores = quick.correct(labelled, alike(opinion, labelled), POOL, alike(opinion, POOL))
    assert [LABELS[column] for column in scores.argmax(axis=1)] == [sentence.label for sentence in POOL]


def test_a_single_label_moves_its_like_more_than_the_rest():
    labelled = [Sentence("為替差益を営業外収益に計上しました。", label="factor")]
    pool = [Sentence("為替差益を計上しました。"), Sentence("明日また訪問する。")]
    near, far = quick.correct(labelled, alike(UNSURE, labelled), pool, alike(UNSURE, pool))[:, 0] - UNSURE[0]
    assert near > 2 * far > 0


def test_doubtful_sentences_come_first():
    sentences = comments(30)
    scores = alike(SURE, sentences)
    scores[[3, 17]] = UNSURE
    assert set(teach(sentences, scores, 2, seed=0)) == {3, 17}
    assert set(most_likely(scores)[:2]) == {3, 17}


def test_boilerplate_is_asked_about_once_however_doubtful():
    boilerplate = [
        Sentence(f"業績予想につきましては、{n}月に公表した数値から変更はありません。") for n in range(1, 13)
    ]
    scores = np.vstack([alike(UNSURE, boilerplate), alike((0.2, 0.1, 0.7), comments(10))])
    assert (teach(boilerplate + comments(10), scores, 8, seed=0) < len(boilerplate)).sum() == 1


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("増減0。 ", max_size=3), max_size=8), st.integers(0, 10))
def test_it_returns_as_many_distinct_rows_as_it_can_and_asking_for_more_only_appends(texts, count):
    sentences = [Sentence(text) for text in texts]
    scores = alike((0, 0, 1), sentences)
    rows = teach(sentences, scores, count, seed=1).tolist()
    assert len(set(rows)) == len(rows) == min(count, len(texts))
    assert teach(sentences, scores, count + 2, seed=1).tolist()[: len(rows)] == rows
