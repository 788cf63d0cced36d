from math import log2

import pytest

from extractor.rules.features import select_features, word_weights


def test_weights_worked_by_hand(analyser):
    weights = word_weights(analyser.analyse(["売上と売上が増えた", "売上が増える", "売上と利益は高い"]))
    # 売上 is spread 2, 1, 1, so H = 1.5. 増える is spread 1, 1, so H = 1. A word in one sentence has H = 0.
    assert weights == pytest.approx({"売上": 4 * 1.5, "増える": 2 * 1, "利益": 0, "高い": 0})


def test_a_feature_weighs_over_twice_as_much_in_either_class(analyser):
    positives = analyser.analyse(["売上と利益と工場と工場", "売上と利益と工場と工場", "売上と社長"])
    negatives = analyser.analyse(["売上と利益と工場と配当", "売上と利益と工場と配当", "該当"])
    assert word_weights(positives)["売上"] == pytest.approx(3 * log2(3))
    # 売上 is 4.75 against 2, and 配当 0 against 2. 工場, at 4 against 2, is not over twice.
    assert select_features(positives, negatives) == ["売上", "配当"]


def test_a_larger_class_does_not_win_the_words_that_both_use(analyser):
    positives, negatives = analyser.analyse(["当社の受注"] * 5), analyser.analyse(["当社の配当"] * 50)
    assert select_features(positives, negatives) == ["受注", "配当"]
