import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor import Sentence
from extractor.selection import most_likely, teach
from tests.extractor.invented import alike, comments

UNSURE, SURE = (0.5, 0.3, 0.2), (0.01, 0.01, 0.98)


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
