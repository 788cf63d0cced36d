from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.base.splits import folds, hold_out, sample
from tests.extractor.invented import filings


def companies(sentences):
    return {sentence.company for sentence in sentences}


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(4, 30), st.integers(0, 99))
def test_no_company_is_on_both_sides_and_no_sentence_is_lost(count, seed):
    sentences = filings(range(count), size=3)
    splits = folds(sentences, 3, seed)
    for kept, held in [hold_out(sentences, 0.1, seed), *splits]:
        assert kept
        assert held
        assert not companies(kept) & companies(held)
        assert len(kept) + len(held) == len(sentences)
    assert sorted(id(sentence) for _, held in splits for sentence in held) == sorted(map(id, sentences))


def test_one_company_is_divided_by_document():
    kept, held = hold_out([replace(s, company="架空社") for s in filings(range(10))], 0.1)
    assert len(held) == 24
    assert not {s.document for s in kept} & {s.document for s in held}


def test_one_document_is_divided_by_text():
    kept, held = hold_out(filings([0], size=50) * 2, 0.1)
    assert len(held) == 10
    assert not {s.text for s in kept} & {s.text for s in held}


def test_a_sample_is_even_over_a_stream():
    drawn = Counter(item for seed in range(1000) for item in sample(iter(range(10)), 3, seed))
    assert all(250 < drawn[item] < 350 for item in range(10))
    assert sorted(sample(range(4), 9)) == [0, 1, 2, 3]
