import json
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from extractor.audits import draw_companies, draw_precision, draw_stratified, estimate
from extractor.audits.intervals import difference, wilson
from extractor.audits.ratios import Ratio, correlation, student_95
from tests.extractor.audits.worlds import KINDS, World, extraction

WORLD = World()
UNDEFINED = {"estimate": None, "low": None, "high": None}


def strict(report, measure="precision"):
    return report["methods"][0]["strict"][measure]


def test_the_papers_figures():
    plan = draw_precision([extraction([1] * 50_000)], 1000, 0)
    labels = ["factor"] * 653 + ["related"] * 203 + ["wrong"] * 144
    report = estimate(plan, {item.id: label for item, label in zip(plan.items, labels, strict=True)})
    (method,) = report["methods"]
    assert strict(report) == pytest.approx({"estimate": 0.653, "low": 0.623, "high": 0.682}, abs=5e-4)
    assert method["lenient"]["precision"]["estimate"] == 0.856
    assert method["counts"] == {"factor": 653, "related": 203, "wrong": 144}
    assert method["shares"] == {"factor": 0.653, "related": 0.203, "wrong": 0.144}
    assert (strict(report, "recall"), report["difference"], report["is_partial"]) == (None, None, False)


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (5, 5), (1, 1), (81, 263)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials)[1:] == pytest.approx(expected)


@pytest.mark.parametrize("freedom", [1, 2, 9, 29, 2000])
def test_students_t_agrees_with_scipy(freedom):
    assert student_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


def test_samples_that_agree_on_everything_still_leave_room_for_a_difference():
    same = Ratio(np.arange(100) < 50, np.ones(100, dtype=bool))
    gap = difference(wilson(50, 100), wilson(50, 100), correlation(same, same))
    assert -0.03 < gap.low < -0.01
    assert gap.high == pytest.approx(-gap.low)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("case", ["whole", "partial", "domain"])
def test_intervals_cover_the_truth_and_estimates_centre_on_it(kind, case):
    # A domain that is tied to the score, as the sentences that a model was trained on are.
    domain = (WORLD.methods[0].p_factor > 0.7) | (WORLD.ids % 2 == 0) if case == "domain" else True
    only = set(WORLD.ids[domain].tolist()) if case == "domain" else None
    first, second = (WORLD.figures(method, domain) for method in (0, 1))
    covered, errors, runs = Counter(), Counter(), 100
    for seed in range(runs):
        plan = WORLD.draw(kind, seed)
        report = estimate(plan, WORLD.verdicts(plan.items[: 100 if case == "partial" else None]), only=only)
        for measure in ["precision"] if kind == "precision" else first:
            for name, found, true in [
                ("second", report["methods"][1], second[measure]),
                ("difference", report["difference"], first[measure] - second[measure]),
            ]:
                interval = found["strict"][measure]
                covered[name, measure] += interval["low"] <= true <= interval["high"]
                errors[name, measure] += (interval["estimate"] - true) / runs
                assert interval["high"] - interval["low"] < (0.9 if case == "partial" else 0.6)
    assert min(covered.values()) >= 88, covered
    assert max(map(abs, errors.values())) < 0.025, errors


def test_a_stratified_census_is_exact():
    plan = WORLD.draw("stratified", size=4000)
    report = estimate(plan, WORLD.truth)
    for measure, true in WORLD.figures(0).items():
        assert strict(report, measure) == pytest.approx(dict.fromkeys(UNDEFINED, true))


def test_a_stratum_with_no_verdict_leaves_recall_undefined():
    plan = WORLD.draw("stratified", methods=1)
    seen = [item for item in plan.items if not plan.design["strata"][item.group]["filtered"]]
    report = estimate(plan, WORLD.verdicts(seen))
    assert strict(report, "recall") == strict(report, "f1") == UNDEFINED
    assert strict(report)["estimate"] == strict(estimate(plan, WORLD.truth))["estimate"]
    assert report["is_partial"]


def test_finding_no_miss_in_a_large_stratum_does_not_prove_full_recall():
    plan = draw_stratified([extraction([1] * 100 + [0] * 100_000)], 100, 0)
    report = estimate(plan, {item.id: "factor" if item.extracted[0] else "wrong" for item in plan.items})
    assert strict(report, "recall")["estimate"] == 1
    assert strict(report, "recall")["low"] < 0.1


@pytest.mark.parametrize("kind", KINDS)
def test_skipping_the_mistakes_cannot_raise_the_lower_end(kind):
    plan = WORLD.draw(kind)
    honest = WORLD.verdicts(plan.items)
    mistakes = [item.id for item in plan.items if item.extracted[0] != (honest[item.id] == "factor")]
    skipping = estimate(plan, honest | dict.fromkeys(mistakes, "skipped"))
    assert (skipping["skipped"], skipping["reviewed"]) == (len(mistakes), len(honest) - len(mistakes))
    assert strict(skipping)["estimate"] == 1
    for measure, interval in estimate(plan, honest)["methods"][0]["strict"].items():
        assert interval is None or strict(skipping, measure)["low"] <= interval["low"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_repeats_and_is_json_from_the_first_verdict_on(kind):
    plan = WORLD.draw(kind)
    for verdicts in ({}, {plan.items[0].id: "skipped"}, WORLD.verdicts(plan.items[:1]), WORLD.truth):
        report = estimate(plan, verdicts)
        assert json.loads(json.dumps(report, allow_nan=False)) == report == estimate(plan, verdicts)
    for empty in (estimate(plan, {}), estimate(plan, WORLD.truth, only=[])):
        assert strict(empty) == empty["difference"]["strict"]["precision"] == UNDEFINED
        assert (empty["reviewed"], empty["methods"][0]["shares"]["factor"]) == (0, None)


def test_errors_that_cluster_in_companies_widen_the_interval():
    plan = draw_companies([extraction([1] * 400)], {pk: pk // 40 for pk in range(400)}, range(10), 0)
    spread, clustered = (
        strict(estimate(plan, {id: "factor" if id // run % 2 else "wrong" for id in range(400)}))
        for run in (1, 40)
    )
    assert spread["estimate"] == clustered["estimate"] == 0.5
    assert clustered["low"] < 0.25 < 0.43 < spread["low"] < wilson(200, 400).low


def test_few_companies_are_approximate_and_one_bounds_nothing():
    one, few, many = (estimate(WORLD.draw("companies", size=20 * n), WORLD.truth) for n in (1, 29, 30))
    assert (strict(one, "recall")["low"], strict(one, "recall")["high"]) == (0, 1)
    assert (few["is_approximate"], many["is_approximate"]) == (True, False)
