import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.phrases.ngrams import char_ngrams

TEXTS = st.lists(
    st.text(st.sampled_from("売上がはの、。0９,.百万 ｶﾞ㈱A\x00\x01\x02\x03\ud800𠮷") | st.characters())
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("売上は１，２３４百万円増えた。", "売上は5.6億円増えた"),
        ("ｶﾞｽ料金とＡＩ（㈱架空）", "ガス料金とai((株)架空)"),
        ("⻑期の 需要", "長期の\u3000需要"),
    ],
)
def test_width_case_spaces_figures_and_the_final_stop_make_no_difference(one, other):
    np.testing.assert_array_equal(char_ngrams([one]).ids, char_ngrams([other]).ids)


def test_a_numeral_in_a_word_is_no_figure():
    assert len(char_ngrams(["十分な百貨店"]).ids) == len("十分な百貨店") + 2


def test_a_phrase_is_a_word_and_the_kana_after_it():
    assert char_ngrams(["受注が伸びたため、ようやく増収です。", ""]).phrase_counts.tolist() == [4, 1]


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_any_text_has_the_same_ngrams_alone_and_among_others(texts):
    together = char_ngrams(texts)
    assert len(together) == len(texts)
    for row, text in enumerate(texts):
        alone, selected = char_ngrams([text]), together.select(np.array([row]))
        np.testing.assert_array_equal(alone.ids, selected.ids)
        np.testing.assert_array_equal(alone.opens_phrase, selected.opens_phrase)
