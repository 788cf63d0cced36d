"""The syntax of a search."""

import random

import pytest

from extractor.text import query
from extractor.text.identity import fold


def read(typed):
    return [
        [f"not {term.text}" if term.is_excluded else term.text for term in clause]
        for clause in query.parse(typed)
    ]


@pytest.mark.parametrize(
    ("typed", "clauses"),
    [
        ("", []),
        ("原材料 高騰", [["原材料"], ["高騰"]]),
        ("　原材料　高騰　", [["原材料"], ["高騰"]]),
        ("原材料 高騰 OR 上昇 ＯＲ 値上がり", [["原材料"], ["高騰", "上昇", "値上がり"]]),
        ("円安 AND 増収", [["円安"], ["増収"]]),
        ("this or that", [["this"], ["or"], ["that"]]),
        ("-円安 －円高 ー為替 −金利", [["not 円安"], ["not 円高"], ["not 為替"], ["not 金利"]]),
        ("円安 OR -為替", [["円安", "not 為替"]]),
        ('"New York" ＂a　b＂ “c d” ”e f”', [["New York"], ["a b"], ["c d"], ["e f"]]),
        ('-"a b" "OR" "-c"', [["not a b"], ["OR"], ["-c"]]),
        ('"27"" の画面"', [['27" の画面']]),
        ('円安 "原材料 高騰', [["円安"], ["原材料 高騰"]]),
        ('-5% －５％ -"5%"', [["-5%"], ["not 5%"]]),
        ('e-commerce コーヒー 27"', [["e-commerce"], ["コーヒー"], ['27"']]),
        ('OR 円安 - "" OR', [["円安"]]),
        ("円安 OR OR 円高", [["円安", "円高"]]),
        ("-", [["-"]]),
        ("OR", [["OR"]]),
        ('"', [['"']]),
    ],
)
def test_it_is_read_as_people_type_it(typed, clauses):
    assert read(typed) == clauses


def test_any_text_is_a_query_that_can_be_written_again_and_a_phrase_that_can_be_quoted():
    rng = random.Random(0)
    for _ in range(3000):
        typed = "".join(rng.choices([*'  　"“”-ー5円Ａ', "OR", "AND", "ｶﾞ"], k=rng.randint(1, 8)))
        clauses = query.parse(typed)
        assert bool(clauses) == bool(typed.strip())
        assert query.parse(query.as_text(clauses)) == clauses, typed
        if clauses:
            ((term,),) = query.parse(query.quoted(typed))
            assert (term.folded, term.is_excluded) == (fold(typed), False)


@pytest.mark.parametrize(
    ("typed", "text", "hits"),
    [
        ("ec ガス", "𠮷田のＥＣとｶﾞｽ、Ec。", ["ＥＣ", "ｶﾞｽ", "Ec"]),
        ("原材料 材料費 -高騰", "原材料費の高騰", ["原材料費"]),
        ('"a b" (株)', "㈱ Ａ　 ｂ", ["㈱", "Ａ　 ｂ"]),
        ("カ", "ｶﾞｽ", []),
    ],
)
def test_hits_are_found_in_the_text_as_it_was_written(typed, text, hits):
    found = query.find(query.wanted_words(query.parse(typed)), text)
    assert [text[start:end] for start, end in found] == hits
