"""The cause model that ships, and adapting it."""

from dataclasses import replace
from itertools import pairwise

import pytest

import extractor
from extractor import Cause, Sentence, find_causes
from tests.extractor.invented import PRODUCTS, Stop, stop_at

BOTH_WAYS = "原材料価格の高騰はあったものの、価格改定の浸透により増益となりました。"


def described(text, causes):
    return [(text[cause.start : cause.end], cause.direction, cause.driver) for cause in causes]


def test_one_sentence_can_hold_both_directions():
    (causes,) = find_causes(BOTH_WAYS)
    assert described(BOTH_WAYS, causes) == [
        ("原材料価格の高騰", "down", "input"),
        ("価格改定の浸透", "up", "price"),
    ]
    assert not any(cause.is_doubtful for cause in causes)


def test_offsets_count_the_code_points_of_the_text_as_written():
    text = "𠮷田工場では、\u3000ｶﾞｽ料金の高騰により１，２００万円の減益となりました。"
    assert described(text, find_causes([text])[0]) == [("ｶﾞｽ料金の高騰", "down", "input")]


@pytest.mark.parametrize(("result", "direction"), [("増益", "up"), ("減益", "down")])
def test_the_sentence_before_gives_the_direction(result, direction):
    before = Sentence(f"営業利益は前期比20％の{result}となりました。", "report", 0)
    reason = Sentence("これは主に、為替の影響によるものです。", "report", 1)
    assert [cause.direction for cause in find_causes([reason], context=[before])[0]] == [direction]
    assert find_causes([before, reason])[1] == find_causes([reason], context=[before])[0]


def test_any_text_gets_causes_in_order_and_inside_it_whatever_its_batch():
    texts = ["", " ", "。", "𠮷\x00\ud800\ufffe", "Sales rose.", "㈱㈱㈱", "受注が増加し、" * 300, BOTH_WAYS]
    found = find_causes(texts)
    assert found == [find_causes(text)[0] for text in texts]
    for text, causes in zip(texts, found, strict=True):
        edges = [0, *(edge for cause in causes for edge in (cause.start, cause.end)), len(text)]
        assert all(one <= other for one, other in pairwise(edges))
        assert all(cause.start < cause.end and 0 <= cause.confidence <= 1 for cause in causes)
    assert find_causes([]) == []


def by_another_guide(products):
    """A team that counts orders as demand."""
    return [
        Sentence(f"{product}の受注が伸び、{result}", causes=(Cause(0, len(product) + 6, "up", "demand"),))
        for product in products
        for result in ("増収となった。", "売上は前年を上回りました。", "好調とのこと。", "黒字に転じた。")
    ]


def test_confirmed_causes_are_learnt_saved_and_leave_the_shipped_model_alone(tmp_path):
    unseen = [replace(sentence, causes=None) for sentence in by_another_guide(PRODUCTS[12:])]
    before = find_causes(unseen)
    adapted = extractor.adapt_causes(by_another_guide(PRODUCTS[:12]))
    adapted.save(tmp_path)
    after = find_causes(unseen, model=extractor.load_cause_model(tmp_path))
    assert [[cause.driver for cause in causes] for causes in after] == [["demand"]] * len(unseen)
    assert after == find_causes(unseen, model=adapted) != before == find_causes(unseen)
    assert find_causes(BOTH_WAYS, model=adapted) == find_causes(BOTH_WAYS)


def test_adapting_needs_confirmed_causes_and_can_be_cancelled():
    with pytest.raises(extractor.InputError, match="Confirm some first"):
        extractor.adapt_causes([Sentence(BOTH_WAYS)])
    with pytest.raises(Stop):
        extractor.adapt_causes(by_another_guide(PRODUCTS[:2]), progress=stop_at(0.1))


def test_the_two_kinds_of_model_are_not_mistaken_for_each_other(tmp_path):
    extractor.load().save(tmp_path / "factors")
    extractor.load_cause_model().save(tmp_path / "causes")
    with pytest.raises(extractor.InputError, match="finds factors, not their causes"):
        extractor.load_cause_model(tmp_path / "factors")
    with pytest.raises(extractor.InputError, match="finds causes, not factors"):
        extractor.load(tmp_path / "causes")
