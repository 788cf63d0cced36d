"""The model that ships."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import extractor
from extractor import Sentence
from extractor.embeddings.pretrained import SHIPPED
from extractor.models.storage import load
from extractor.starter import load_starter
from extractor.starter.stack import apply_stack, fit_stack
from tests.extractor.invented import PLAIN_CASES, filings


def test_it_labels_plain_sentences_that_have_no_document():
    starter = load_starter()
    assert starter.method == "starter"
    assert starter.decide(starter.predict(PLAIN_CASES)) == list(PLAIN_CASES.values())


def test_it_is_the_default_and_a_threshold_set_on_it_stays_with_the_caller():
    mine = extractor.load()
    mine.threshold = 0.99
    assert extractor.load().threshold == load_starter().threshold < 0.99


def test_any_text_gets_three_probabilities():
    scores = load_starter().predict(["", " ", "。", "𠮷\x00\ud800", "Sales rose.", "受注が増加し、" * 300])
    assert scores.dtype == np.float32
    np.testing.assert_allclose(scores.sum(axis=1), np.ones(6), atol=1e-5)
    assert load_starter().predict([]).shape == (0, 3)


def test_the_final_stop_and_the_width_of_digits_do_not_matter():
    first, second = load_starter().predict(
        ["電池が伸び、1,234百万円の増収。", "電池が伸び、５６百万円の増収"]
    )
    np.testing.assert_allclose(first, second, atol=1e-5)


def test_only_adjacent_sentences_of_the_same_document_are_context():
    explanation = Sentence("これは主に、新規連結の影響によるものです。", "report", 1)
    before = Sentence("海外向けの販売が好調で、売上高は20％増加しました。", "report", 0)
    alone, beside, distant, foreign = (
        load_starter().predict([explanation, *others])[0, 0]
        for others in ([], [before], [replace(before, position=3)], [replace(before, document="other")])
    )
    assert beside > alone
    assert [distant, foreign] == pytest.approx([alone, alone], abs=1e-5)


def test_the_stack_learns_context_and_stays_calibrated_without_it():
    sentences = filings(size=60, run=10, labels=("factor", "wrong"))
    factors = np.array([sentence.label == "factor" for sentence in sentences])
    evidence = np.where(factors, 1, -1) + np.random.default_rng(0).normal(0, 1.5, len(factors))
    logits = np.stack([evidence, np.full(len(factors), -6), -evidence], axis=1) * 2
    weights = fit_stack(logits, sentences)
    in_context = apply_stack(weights, logits, sentences)[:, 0]
    alone = apply_stack(weights, logits, [Sentence(sentence.text) for sentence in sentences])[:, 0]
    assert np.mean((in_context > 0.5) == factors) > np.mean((evidence > 0) == factors) + 0.03
    assert alone.mean() == pytest.approx(factors.mean(), abs=0.05)


def test_a_saved_copy_scores_the_same(tmp_path):
    load_starter().save(tmp_path)
    np.testing.assert_array_equal(load(tmp_path).predict(filings()), load_starter().predict(filings()))


def test_scoring_imports_nothing_that_only_training_needs():
    code = (
        "import sys; from extractor.starter import load_starter; load_starter().predict('増収');"
        "print(*{'janome', 'fugashi', 'sklearn', 'gensim', 'scipy.optimize'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_all_shipped_weights_fit_in_40_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 40_000_000
