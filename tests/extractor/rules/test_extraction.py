import pytest

from extractor.rules.clues import default_clues
from extractor.rules.extraction import follows_rule, keyword_score, passes_kato_filter
from extractor.rules.grammar import Parse
from extractor.rules.keywords import sentence_keywords
from extractor.sentences import Sentence

SONY = "この大幅な減収は、主に液晶テレビの販売台数が大幅に減少したことによるものです"
KEYWORDS = {"液晶テレビ": 3.0, "液晶": 1.0, "カメラ": 0.5}


@pytest.mark.parametrize(
    ("text", "extracted"),
    [
        (SONY, True),
        ("液晶テレビは、北米での販売が減少しました。", True),
        ("液晶テレビを発売しましたが、配当は減少しました。", False),
        ("液晶テレビを発売し、配当は減少しました。", False),
        ("配当が減少したため、液晶テレビを発売しました。", False),
        ("液晶テレビを発売しました。", False),
    ],
)
def test_the_keyword_must_be_in_the_clues_clause(analyser, text, extracted):
    assert follows_rule([Sentence(text)], analyser, ["減少した"], [KEYWORDS]) == [extracted]


def test_the_papers_example_needs_nothing_but_the_defaults(analyser):
    sentences = [
        Sentence(SONY, "2011", company="ソニー"),
        Sentence("液晶テレビの新製品を発売しました。", "2012", company="ソニー"),
        Sentence("従業員数が減少しました。", "2012", company="ソニー"),
        Sentence("緑茶の販売台数を開示します。", "2012", company="北野茶園"),
    ]
    keywords = sentence_keywords(sentences, analyser)
    assert "液晶テレビ" in keywords[0]
    assert follows_rule(sentences, analyser, default_clues(), keywords) == [True, False, False, False]


def test_the_score_counts_each_longest_keyword_once(analyser):
    parse = Parse(analyser.analyse(["大型液晶テレビとカメラ、小型の液晶テレビ"])[0])
    assert keyword_score(parse, KEYWORDS) == 3.5


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("液晶テレビが伸びました。", True),
        ("液晶テレビが伸びました", True),
        ("「液晶テレビが落ち込んだ。」", True),
        ("液晶テレビが好調だ。", False),
        ("液晶テレビを伸ばします。", False),
        ("カメラが伸びました。", False),
        ("。", False),
    ],
)
def test_katos_filter_wants_a_high_score_and_the_past_tense(analyser, text, kept):
    assert passes_kato_filter([Sentence(text)], analyser, [KEYWORDS], min_score=1) == [kept]
