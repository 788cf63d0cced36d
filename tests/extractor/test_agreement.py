import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from extractor.agreement import agreement
from extractor.sentences import LABELS

LETTERS = {label[0]: label for label in LABELS}


def answers(*people):
    """A string for each person, with a label's first letter for each item, or a dot."""
    return [
        (item, person, LETTERS[letter])
        for person, letters in enumerate(people)
        for item, letter in enumerate(letters)
        if letter != "."
    ]


# The values are from the krippendorff package 0.9.0, which is under the GPL and so is not a dependency.
@pytest.mark.parametrize(
    ("people", "alpha"),
    [
        (["ffrwwwfr", "frrwwffw"], 0.4642857142857143),
        (["ff.rwwwf.rw", "f.rrwfw..rw", ".frwww.fwfr", "f...w.w...r"], 0.5603864734299517),
        (["fwfw", "wfwf"], -0.75),
    ],
)
def test_alpha_agrees_with_the_krippendorff_package(people, alpha):
    assert agreement(answers(*people))["alpha"] == pytest.approx(alpha)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.sampled_from("frw"), st.sampled_from("frw")), max_size=30))
def test_kappa_agrees_with_scikit_learn(pairs):
    first, second = zip(("f", "w"), *pairs, strict=True)
    (pair,) = agreement(answers(first, second)[::-1])["pairs"]
    assert pair["kappa"] == pytest.approx(cohen_kappa_score(first, second))
    assert pair["confusion"] == confusion_matrix(first, second, labels=list("frw")).tolist()


def test_only_shared_items_count():
    found = agreement(answers("ffwr.", "fww..", "f....", "....r"))
    assert (found["n"], found["raw"]) == (3, 4 / 5)
    assert found["confusion"] == [[3, 0, 1], [0, 0, 0], [0, 0, 1]]
    assert [(pair["people"], pair["n"]) for pair in found["pairs"]] == [((0, 1), 3), ((0, 2), 1), ((1, 2), 1)]
    assert found["people"][0] == {"n": 3, "raw": 3 / 4}
    assert found["people"][3] == {"n": 0, "raw": None}


def test_coefficients_are_undefined_without_variety_or_overlap():
    same = agreement(answers("www", "www"))
    assert (same["raw"], same["alpha"], same["pairs"][0]["kappa"]) == (1, None, None)
    apart = agreement(answers("f.", ".w"))
    assert (apart["n"], apart["raw"], apart["alpha"], apart["pairs"]) == (0, None, None, [])


def test_a_persons_last_answer_stands():
    assert agreement([(1, "a", "wrong"), (1, "b", "factor"), (1, "a", "factor")])["raw"] == 1
