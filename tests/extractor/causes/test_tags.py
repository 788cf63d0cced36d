import random

import pytest

from extractor import DRIVERS, Cause
from extractor.causes.decoding import decode
from extractor.causes.metrics import score_causes
from extractor.causes.snapping import snap
from extractor.causes.tags import BEGINS, InContext, tags_of
from extractor.phrases.ngrams import char_ngrams

PHRASES = ["円安", "ｶﾞｽ代の上昇", "𠮷野の不作", "㈱架空の倒産", "値上げ 5％", "ＡＩ向け"]
JOINTS = ["により", "、", "と\u3000", "。また"]


def invented(seed):
    chance, text, causes = random.Random(seed), "", []
    for phrase in chance.choices(PHRASES, k=chance.randrange(4)):
        causes.append(
            Cause(len(text), len(text + phrase), chance.choice(["up", "down"]), chance.choice(DRIVERS))
        )
        text += phrase + chance.choice(JOINTS)
    return InContext(text, chance.choice(["", "売上は1,200円でした。", "ｶﾞ" * 50])), causes


def test_causes_become_tags_and_come_back_unchanged():
    inputs, causes = zip(*map(invented, range(200)), strict=True)
    ngrams = char_ngrams([item.joined() for item in inputs])
    assert decode(inputs, ngrams, tags_of(inputs, causes, ngrams)) == list(causes)


def test_unknown_causes_teach_nothing_and_none_teaches_that_there_are_none():
    inputs = [InContext("増収です。", "前の文。")]
    ngrams = char_ngrams([inputs[0].joined()])
    assert [tags_of(inputs, [known], ngrams).sum() for known in (None, ())] == [0, 4]


def test_a_span_whose_start_is_in_doubt_is_still_found_whole():
    inputs, cause = [InContext("原材料価格の高騰で減益")], Cause(0, 8, "down", "input")
    ngrams = char_ngrams([inputs[0].text])
    tags = tags_of(inputs, [[cause]], ngrams)
    tags[1, :3] = 0.55, 0.45, 0
    assert tags[:, BEGINS].max() < 0.5
    assert decode(inputs, ngrams, tags) == [[cause]]


@pytest.mark.parametrize(
    ("marked", "whole"),
    [("円安の進", "円安の進行"), ("行が追", "進行が追い風"), ("円安", "円安")],
)
def test_a_span_never_ends_inside_a_word(marked, whole):
    text = "今期は円安の進行が追い風となった。"
    start, end = snap(text, text.index(marked), text.index(marked) + len(marked), 0)
    assert text[start:end] == whole


def test_spans_match_one_to_one_from_half_of_their_union():
    known = [[Cause(0, 4, "up", "fx"), Cause(4, 8, "up", "price")], [Cause(0, 9, "down", "cost")], []]
    found = [[Cause(0, 8, "down", "fx")], [Cause(0, 4, "down", "cost")], []]
    figures = score_causes(known, found)
    assert (figures["spans"]["precision"], figures["spans"]["recall"]) == pytest.approx((1 / 2, 1 / 3))
    assert (figures["pairs"]["f1"], figures["direction"], figures["driver"]) == (0.4, 0, 1)
    assert score_causes([[]], [[]])["direction"] is None
