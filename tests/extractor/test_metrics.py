import pytest

from extractor.metrics import score


def test_strict_and_lenient_figures():
    truth = ["factor", "factor", "factor", "related", "wrong", "wrong"]
    predicted = ["factor", "related", "wrong", "factor", "related", "wrong"]
    assert score(truth, predicted) == {
        "n": 6,
        "strict": {"precision": 0.5, "recall": pytest.approx(1 / 3), "f1": 0.4},
        "lenient": {"precision": 0.75, "recall": 0.75, "f1": 0.75},
    }


def test_undefined_figures_are_none():
    assert score(["factor"], ["wrong"])["strict"] == {"precision": None, "recall": 0, "f1": 0}
    assert score([], [])["lenient"] == {"precision": None, "recall": None, "f1": None}
