import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.phrases.ngrams import char_ngrams, char_offsets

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


def test_short_phrases_part_a_note_that_has_no_kana():
    note = "鋼材高→粗利悪化、コストUP"
    assert [char_ngrams([note], short).phrase_counts[0] for short in (False, True)] == [2, 4]


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_every_character_is_traced_to_its_place(texts):
    ngrams, offsets = char_ngrams(texts), char_offsets(texts)
    assert len(offsets) == len(ngrams.codes)
    for text, own in zip(texts, np.split(offsets, ngrams.starts[1:-1]), strict=False):
        assert (own[0], own[-1]) == (-1, len(text))
        assert (np.diff(own) >= 0).all()


def test_offsets_count_code_points_through_folded_figures_and_kana():
    assert char_offsets(["𠮷は 1,200円", "㈱ｶﾞｽ。"]).tolist() == [-1, 0, 1, 3, 8, 9, -1, 0, 0, 0, 1, 3, 5]
