import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.audits import (
    Scored,
    choose_companies,
    draw_companies,
    draw_precision,
    draw_stratified,
    estimate,
    margin,
)
from extractor.audits.intervals import wilson
from extractor.errors import InputError
from tests.extractor.audits.worlds import KINDS, World, extraction

WORLD = World()


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_plan(kind):
    plan = WORLD.draw(kind, seed=1)
    assert plan == WORLD.draw(kind, seed=1)
    assert plan.items != WORLD.draw(kind, seed=2).items
    assert json.loads(json.dumps(plan.design)) == plan.design
    assert (plan.design["seed"], plan.design["population"]) == (1, 4000)
    assert len({item.id for item in plan.items}) == len(plan.items)
    for item in plan.items:
        assert item.extracted == tuple(method.extracted[(item.id - 7) // 3] for method in WORLD.methods)


def test_each_method_has_an_even_sample_of_its_own_from_the_start():
    methods = [extraction([1] * 40), extraction([1] * 10 + [0] * 30)]
    firsts = Counter()
    for seed in range(1000):
        items = draw_precision(methods, 8, seed).items
        samples = [[item for item in items if item.counts_for[method]] for method in (0, 1)]
        assert [len(sample) for sample in samples] == [8, 8]
        assert all(item.extracted[1] for item in samples[1])
        firsts[samples[0][0].extracted[1]] += 1
    assert firsts[True] == pytest.approx(250, abs=45)


def test_methods_that_agree_share_the_whole_sample():
    assert len(draw_precision([WORLD.methods[0]] * 2, 100, 0).items) == 100


def test_the_margin_is_that_of_the_widest_interval():
    assert margin(1000) == pytest.approx(wilson(500, 1000).high - 0.5)
    assert margin(1000, population=80) == margin(80)


def test_strata_part_at_the_threshold_and_the_filter_and_appear_early():
    plan = WORLD.draw("stratified", methods=1, size=300)
    method, strata = WORLD.methods[0], plan.design["strata"]
    assert sum(s["population"] for s in strata if s["extracted"][0]) == method.extracted.sum()
    assert [s["population"] for s in strata if s["filtered"]] == [(~method.passed).sum()]
    assert len(strata) > 3
    assert min(s["size"] for s in strata) >= 20
    assert {item.group for item in plan.items[:30]} == set(range(len(strata)))


def test_a_rare_extraction_still_gets_a_third_of_the_labels():
    plan = draw_stratified([extraction([1] * 500 + [0] * 99_500)], 300, 0)
    assert sum(item.extracted[0] for item in plan.items) == 100


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.data(), st.integers(1, 60), st.integers(1, 2), st.integers(1, 200))
def test_any_extraction_can_be_stratified(data, count, methods, size):
    def column(values):
        return np.array(data.draw(st.lists(values, min_size=count, max_size=count)))

    scores = st.floats(0, 1) | st.just(np.nan)
    scored = [
        Scored(np.arange(count), column(scores), column(st.booleans()), column(st.booleans()))
        for _ in range(methods)
    ]
    plan = draw_stratified(scored, size, 0)
    strata = plan.design["strata"]
    assert len({item.id for item in plan.items}) == len(plan.items) == min(size, count)
    assert sum(stratum["population"] for stratum in strata) == count
    assert all(list(item.extracted) == strata[item.group]["extracted"] for item in plan.items)
    assert size < len(strata) or all(stratum["size"] for stratum in strata)
    json.dumps(estimate(plan, {item.id: "factor" for item in plan.items}), allow_nan=False)


def test_companies_are_drawn_whole():
    assert choose_companies([3, 1, 2, 2], 2, 5) == choose_companies([1, 2, 3], 2, 5)
    assert sorted(choose_companies([3, 1], 10, 0)) == [1, 3]
    plan = draw_companies([extraction([1, 0, 0, 1, 0])], {0: 4, 3: 4, 4: 5}, [4, 5], 0, without_company=1)
    assert sorted((item.id, item.group) for item in plan.items) == [(0, 4), (3, 4), (4, 5)]
    assert plan.design["without_company"] == 1


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: draw_precision([extraction([0, 0])], 5, 0), "nothing to audit"),
        (lambda: draw_stratified([extraction([])], 5, 0), "nothing to audit"),
        (lambda: draw_companies([extraction([1])], {}, [], 0), "nothing to audit"),
        (lambda: draw_precision([extraction([1]), extraction([1, 1])], 5, 0), "different sentences"),
    ],
)
def test_what_cannot_be_audited_says_why(draw, cause):
    with pytest.raises(InputError, match=cause):
        draw()


@pytest.mark.parametrize("draw", [draw_precision, draw_stratified])
def test_a_corpus_read_in_blocks_gives_the_same_plan(draw):
    methods = World().methods

    def in_blocks():
        for start in range(0, 4000, 700):
            yield [Scored(*(column[start : start + 700] for column in vars(m).values())) for m in methods]

    assert draw(in_blocks, 150, 3) == draw(methods, 150, 3)
