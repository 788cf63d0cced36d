"""Clues as the filter finds them and as the highlighter marks them. The two must agree."""

import pytest

from extractor.rules.clues import default_clues, split_clue
from extractor.rules.filters import has_clue, is_long_enough, passes
from extractor.rules.highlight import highlight
from extractor.sentences import Sentence

CASES = [
    ("が好調", "受注が好調に推移しました。", True),
    ("が好調", "受注も好調でした", True),
    ("が好調", "好調な受注に支えられた。", False),
    ("好調", "好調な受注に支えられた。", True),
    ("減少した", "客数は減少しております。", True),
    ("堅調だった", "内需は堅調に推移した。", True),
    ("伸び悩む", "客単価が伸び悩んだ。", True),
    ("伸び悩んだ", "客単価が伸び悩みました。", True),
    ("伸びない", "売上は伸びず、苦しい。", True),
    ("伸びない", "売上は伸びませんでした。", True),
    ("伸びない", "売上は伸びた。", False),
    ("が厳しい", "価格競争が厳しかった。", True),
    ("が減少", "販売台数が前年に比べ大幅に減少した。", True),
    ("が減少", "客数が増え、在庫は減少した。", False),
    ("が減少", "客数が減少傾向にある。", True),
    ("の増加", "人件費の大幅な増加による。", True),
    ("の増加", "売上債権の増加額は5億円。", False),
    ("の増加", "円安の影響により増加した。", False),
    ("を上回る", "計画を大きく上回りました。", True),
    ("が落ちる", "相場が落ち着いた。", False),
    ("落ち込み", "需要の落ち込みが響いた。", True),
    ("もたつく", "生産がもたついた。", True),
    ("ｺｽﾄ増", "コスト増が響いた。", True),
    (" ", "受注が好調でした。", False),
]


@pytest.mark.parametrize(("clue", "text", "found"), CASES)
def test_a_clue_is_found_in_any_inflection(analyser, clue, text, found):
    assert has_clue([Sentence(text)], analyser, [clue]) == [found]


@pytest.mark.parametrize(("clue", "text", "found"), CASES)
def test_the_highlighter_agrees_without_an_analyser(clue, text, found):
    assert any(kind == "clue" for _, kind in highlight(text, (clue,), [])) == found


def test_every_default_clue_can_be_found_and_marked(analyser):
    clues = default_clues()
    assert len(set(clues)) == len(clues) > 100
    for clue in clues:
        text = f"部品{clue}。" if split_clue(clue)[0] else f"部品は{clue}。"
        assert has_clue([Sentence(text)], analyser, [clue]) == [True], clue
        assert (clue, "clue") in highlight(text, (clue,), []), clue


def test_five_content_words_are_too_few(analyser):
    sentences = [
        Sentence("半導体製造装置の受注が好調でした"),
        Sentence("半導体製造装置の海外受注が好調でした"),
    ]
    assert is_long_enough(sentences, analyser) == [False, True]


def test_a_sentence_must_pass_every_filter_that_is_on(analyser):
    texts = [
        "受注が好調。",
        "半導体製造装置の海外受注が好調でした。",
        "本社工場の経理部長と来期計画について面談した。",
    ]
    sentences = [Sentence(text) for text in texts]
    assert passes(sentences, analyser, clues=["好調"]) == [True, True, False]
    assert passes(sentences, analyser, drop_short=True) == [False, True, True]
    assert passes(sentences, analyser, clues=["好調"], drop_short=True) == [False, True, False]
    assert passes(sentences, analyser, clues=[]) == [False, False, False]


def test_with_both_filters_off_no_analyser_is_touched():
    assert passes([Sentence("増収。")], None) == [True]
