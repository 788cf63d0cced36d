import json
from dataclasses import asdict

import pytest

from extractor.rules.keywords import Background, company_keywords, learn_background, sentence_keywords
from extractor.sentences import Sentence


def reports(company, *texts):
    return [Sentence(text, document=f"{company}{n}", company=company) for n, text in enumerate(texts)]


OTHERS = [*reports("B", "醤油と豆腐と味噌。"), *reports("C", "醤油と納豆。"), *reports("D", "醤油と海苔。")]


def test_weights_worked_by_hand(analyser):
    own = reports("A", "緑茶と緑茶と紅茶と豆腐と醤油と麦茶。", "緑茶と緑茶と紅茶と豆腐と醤油。")
    # H is 1 but for 麦茶, which is in one report. 緑茶: 1 * log2(4/1). 紅茶: 0.75 * log2(4/1).
    # 豆腐, at 0.75 * log2(4/2), is below the mean of the three, and every company has 醤油.
    keywords = company_keywords(own + OTHERS, analyser)["A"]
    assert list(keywords.items()) == [("緑茶", pytest.approx(2)), ("紅茶", pytest.approx(1.5))]


def test_one_report_a_company_is_enough(analyser):
    keywords = company_keywords(reports("A", "緑茶と緑茶と豆腐と醤油。") + OTHERS, analyser)
    assert keywords == {"A": {"緑茶": 2}, "B": {"味噌": 2}, "C": {"納豆": 2}, "D": {"海苔": 2}}


def test_a_single_company_gets_its_own_words_and_not_those_of_every_filing(analyser):
    own = reports("A", "当社の売上高は、緑茶が3億円。当社の売上高は、緑茶と麦茶がこのうち5億円。")
    assert company_keywords(own, analyser) == {"A": {"緑茶": 1}}


def test_compounds_and_their_parts_are_candidates(analyser):
    keywords = company_keywords(reports("A", "冷凍うどん向け"), analyser)["A"]
    assert set(keywords) == {"冷凍", "うどん", "冷凍うどん", "うどん向け", "冷凍うどん向け"}


def test_a_saved_background_serves_companies_it_never_saw(analyser):
    saved = json.dumps(asdict(learn_background(OTHERS, analyser)), ensure_ascii=False)
    assert "納豆" not in saved
    background = Background(**json.loads(saved))
    new = reports("E", "醤油と緑茶。")
    assert [list(own) for own in sentence_keywords(new, analyser, background)] == [["緑茶"]]
    beside_a_rival = sentence_keywords(new + reports("F", "緑茶。"), analyser, background)
    assert beside_a_rival[0] == sentence_keywords(new, analyser, background)[0]


def test_sentences_of_no_company_do_not_pool_their_words(analyser):
    lone = [Sentence("醤油と緑茶。"), Sentence("醤油と紅茶。"), Sentence("")]
    keywords = sentence_keywords(lone, analyser, learn_background(OTHERS, analyser))
    assert [list(own) for own in keywords] == [["緑茶"], ["紅茶"], []]
    assert company_keywords(lone, analyser) == {}
