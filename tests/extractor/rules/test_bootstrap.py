from math import log2

import pytest

from extractor.rules.bootstrap import bootstrap_clues
from extractor.rules.filters import has_clue
from extractor.sentences import Sentence

SUBJECTS = ["売上", "受注", "出荷"]
PREDICATES = ["好調に推移した", "大幅に減少しました", "伸び悩んだ", "振るわなかった"]
CORPUS = [Sentence(f"{subject}が{predicate}。") for subject in SUBJECTS for predicate in PREDICATES]


def found(sentences, analyser, **settings):
    return {candidate.clue: candidate for candidate in bootstrap_clues(sentences, analyser, **settings)}


def test_seeds_lead_to_the_predicates_that_share_their_subjects(analyser):
    candidates = found([*CORPUS, Sentence("社長が退任した。"), Sentence("売上が倍増した。")], analyser)
    assert set(candidates) == {"が好調", "が減少", "が伸び悩む", "が振るわない", "が倍増"}
    assert list(candidates)[-1] == "が倍増"
    assert candidates["が伸び悩む"].entropy == pytest.approx(log2(3))
    assert candidates["が伸び悩む"].count == 3


def test_a_candidate_finds_its_own_examples(analyser):
    for clue, candidate in found(CORPUS, analyser).items():
        assert has_clue([Sentence(text) for text in candidate.examples], analyser, [clue]) == [True] * 3


def test_a_companys_boilerplate_counts_once(analyser):
    repeated = [
        Sentence("売上が伸び悩んだ。", company=company) for company in ["北野", "北野", "北野", "南田"]
    ]
    assert found(CORPUS + repeated, analyser)["が伸び悩む"].count == 3 + 2


def test_a_rejected_clue_neither_appears_nor_leads_to_others(analyser):
    corpus = [*CORPUS, *map(Sentence, ["売上が変わった。", "社長が変わった。", "社長が退任した。"])]
    assert {"が変わる", "が退任"} <= set(found(corpus, analyser))
    assert set(found(corpus, analyser, rejected=["変わった"])) == set(found(CORPUS, analyser))


def test_with_plenty_of_candidates_those_of_low_entropy_are_dropped(analyser):
    wide = "増加 拡大 縮小 回復 改善 悪化 上昇 低下 下落 停滞 減速 伸長 急増 急減 半減 倍増"
    corpus = [Sentence(f"{subject}が{word}した。") for subject in SUBJECTS for word in wide.split()]
    candidates = found([*corpus, Sentence("売上が消えた。")], analyser)
    assert set(candidates) == {f"が{word}" for word in wide.split()}


def test_without_a_seed_in_the_text_nothing_is_found(analyser):
    assert found([], analyser) == {}
    assert found(CORPUS, analyser, seeds=["が高騰"]) == {}
