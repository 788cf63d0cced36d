import numpy as np
import pytest

from extractor import Sentence
from extractor.base.settings import Settings
from extractor.models.decision import RawScores, best_threshold, choose_decision, member_shares


def raw_scores(*members):
    factor = np.array(members, np.float32)
    sentences = [Sentence("文", "report", position) for position in range(factor.shape[1])]
    return RawScores(
        sentences, np.stack([factor, 0 * factor, 1 - factor], axis=2), np.ones(len(sentences), bool)
    )


def labels(factors):
    return ["factor" if factor else "wrong" for factor in factors]


def test_the_threshold_falls_between_the_classes():
    threshold, f1 = best_threshold(np.array([0.02, 0.05, 0.4, 0.45]), np.array([0, 0, 1, 1]))
    assert 0.1 < threshold < 0.35
    assert f1 == pytest.approx(1)


def test_context_is_used_where_factors_come_in_runs():
    factors = np.arange(600) // 20 % 2
    noisy = np.clip(0.35 + 0.3 * factors + np.random.default_rng(0).normal(0, 0.2, 600), 0, 1)
    assert choose_decision(raw_scores(noisy), labels(factors), [1], Settings())[1] >= 0.4


def test_context_is_left_out_where_factors_stand_alone():
    factors = np.arange(600) % 4 == 0
    noisy = np.clip(0.35 + 0.3 * factors + np.random.default_rng(0).normal(0, 0.2, 600), 0, 1)
    assert choose_decision(raw_scores(noisy), labels(factors), [1], Settings())[1] == 0
    fixed = Settings(threshold=0.25, context_weight=0.5)
    assert choose_decision(raw_scores(noisy), labels(factors), [1], fixed) == (0.25, 0.5)


def test_the_better_member_gets_the_larger_share_once_there_is_evidence():
    factors = np.arange(400) % 2
    raw = raw_scores(0.05 + 0.9 * factors, np.full(400, 0.5))
    assert member_shares(raw, labels(factors))[0] > 0.9
    assert member_shares(raw, []) == [0.5, 0.5]
