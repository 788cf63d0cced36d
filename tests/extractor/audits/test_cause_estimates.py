"""The precision of causes, for each design of an audit."""

import json

import pytest

from extractor.audits import Item, JudgedCauses, Plan, estimate_causes
from extractor.audits.intervals import wilson
from extractor.sentences import Cause
from tests.extractor.audits.cause_worlds import CauseWorld
from tests.extractor.audits.worlds import KINDS

FX, COST = Cause(0, 4, "up", "fx"), Cause(5, 9, "down", "cost")
RIGHT, WRONG = JudgedCauses([FX], [FX]), JudgedCauses([FX], [])


def plan_of(groups, kind="precision", **design):
    items = [Item(pk, group, (True,), (True,)) for pk, group in enumerate(groups)]
    return Plan(kind, items, {"extracted": [1000], **design})


@pytest.fixture(scope="module")
def world():
    return CauseWorld(10_000)


@pytest.mark.parametrize("kind", KINDS)
def test_intervals_hold_the_truth_and_say_something(world, kind):
    figures, _ = world.coverage(kind, 300, audits=150)
    for held, width in figures.values():
        assert held >= 0.9
        assert width < 0.3


def test_directions_and_drivers_are_judged_on_the_matched_spans():
    judged = {0: JudgedCauses([FX, COST], [Cause(1, 4, "down", "fx"), COST]), 1: WRONG}
    (report,) = json.loads(json.dumps(estimate_causes(plan_of([0] * 3), judged)))
    shares = [report[measure]["estimate"] for measure in ("spans", "directions", "drivers", "whole")]
    assert shares == pytest.approx([2 / 3, 1 / 2, 1, 1 / 3])
    assert [report[key] for key in ("reviewed", "size", "causes", "matched", "is_partial")] == [
        2,
        3,
        3,
        2,
        True,
    ]


@pytest.mark.parametrize("right", [70, 100])
def test_causes_that_stand_or_fall_together_count_as_one(right):
    judged = {pk: JudgedCauses([FX, COST], [FX, COST] if pk < right else []) for pk in range(100)}
    (report,) = estimate_causes(plan_of([0] * 100), judged)
    assert tuple(report["spans"].values()) == pytest.approx(wilson(right, 100), abs=0.003)


def test_strata_are_weighted_and_each_is_needed():
    plan = plan_of([0, 0, 1, 1], "stratified", strata=[{"population": 900}, {"population": 100}])
    judged = {0: RIGHT, 1: JudgedCauses([], [FX]), 2: WRONG, 3: WRONG}

    def spans(judged, **options):
        return estimate_causes(plan, judged, **options)[0]["spans"]["estimate"]

    assert spans(judged) == pytest.approx(450 / 550)
    assert spans(judged, only=[0, 2]) == pytest.approx(450 / 500)
    assert spans({0: RIGHT}) is None
    assert spans({}) is None


def test_a_sentence_counts_only_for_a_method_whose_sample_it_is_in():
    items = [Item(0, 0, (True, True), (True, False)), Item(1, 0, (True, True), (False, True))]
    reports = estimate_causes(Plan("precision", items, {"extracted": [9, 9]}), {0: RIGHT, 1: WRONG})
    assert [report["spans"]["estimate"] for report in reports] == [1, 0]
    assert reports[1]["directions"]["estimate"] is None
