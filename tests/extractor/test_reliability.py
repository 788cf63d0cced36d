from collections import Counter

import numpy as np
import pytest

from benchmarks.guessing import CAREFUL, SHARES, SUSPECT, Setting, Team
from extractor.accuracy import against_checks, against_rulings
from extractor.reliability import Case, reliability

RULED = Setting("ruled", second=1, ruled=1, checks=0.25)


def worked(setting, fifth, labels, seed=0):
    team = Team(setting, fifth, SHARES["queue"], seed)
    list(team.work(labels))
    return team.cases


@pytest.mark.parametrize("fifth", ["random", "one key"])
def test_someone_who_guesses_is_flagged_within_sixty_labels_and_nobody_else(fifth):
    warnings = [Team(RULED, fifth, SHARES["queue"], seed).first_warnings(60) for seed in range(10)]
    assert [list(first) for first in warnings] == [[SUSPECT]] * 10


def test_being_paired_with_a_guesser_costs_nothing():
    """The first careful person meets the guesser three times as often as the others."""
    team, cases = Team(RULED, "random", SHARES["queue"], 0), Counter()
    for partner in [SUSPECT] * 600 + [1, 2] * 100:
        sentence = team.sentence()
        answers = ((0, team.answer(0.9, sentence)), (partner, team.answer(team.styles[partner], sentence)))
        cases[Case(answers)] += 1
    for _ in range(200):
        sentence = team.sentence()
        cases[Case(tuple((person, team.answer(team.styles[person], sentence)) for person in (1, 2)))] += 1
    found = reliability(cases)
    assert found[0]["accuracy"].estimate == pytest.approx(0.9, abs=0.06)
    assert [person for person in found if found[person]["is_guessing"]] == [SUSPECT]


@pytest.mark.parametrize("estimator", [reliability, against_rulings])
def test_estimates_come_near_the_truth(estimator):
    found = estimator(worked(RULED, "random", 1500))
    estimates = [found[person]["accuracy"].estimate for person in range(SUSPECT + 1)]
    assert np.allclose(estimates, [*CAREFUL, 1 / 3], atol=0.06)


def test_checks_are_counted_apart_and_ones_own_ruling_is_no_evidence():
    cases = {
        Case((("a", "factor"),), "factor", "r", is_check=True): 3,
        Case((("a", "wrong"),), "factor", "r", is_check=True): 1,
        Case((("a", "wrong"), ("b", "factor")), "wrong", "a"): 5,
    }
    assert against_checks(cases)["a"]["accuracy"].estimate == 0.75
    assert {person: each["n"] for person, each in against_rulings(cases).items()} == {"a": 0, "b": 5}


def test_lone_labels_say_nothing():
    assert reliability({}) == reliability({Case((("a", "factor"),)): 100}) == {}
