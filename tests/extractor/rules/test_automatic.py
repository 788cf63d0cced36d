import pytest

from extractor.rules.automatic import automatic_labels
from extractor.rules.extended import ExtendedClue, extended_clues, extensions
from extractor.rules.grammar import Parse
from extractor.rules.matching import ClueMatcher
from extractor.sentences import Sentence

NOTICE = "なお、該当事項はありませんので、記載を省略しております。"


def report(company, main, second):
    texts = [
        f"{main}と{second}の販売が好調でした。",
        f"{second}の販売が好調でした。",
        f"{main}と{second}の販売が好調となる見込みです。",
        f"{main}は{company}で好調でした。",
        f"{main}の新しい工場について、ここに記載しております。",
        "わが国経済は、個人消費を中心として好調に推移しました。",
        NOTICE,
        "以上。",
    ]
    return [Sentence(text, company, position, company) for position, text in enumerate(texts)]


CORPUS = report("北海道", "緑茶", "麦茶") + report("九州", "醤油", "味噌")


def test_each_step_narrows_the_sentences(analyser):
    result = automatic_labels(CORPUS, analyser)
    assert result.counts == {
        "sentences": 16,
        "rule": 8,
        "extended": 4,
        "positives": 2,
        "no_keyword_or_clue": 4,
        "negatives": 2,
    }
    assert [(sentence.text, sentence.label) for sentence in result.sentences] == [
        ("緑茶と麦茶の販売が好調でした。", "factor"),
        (NOTICE, "wrong"),
        ("醤油と味噌の販売が好調でした。", "factor"),
        (NOTICE, "wrong"),
    ]
    assert all(sentence.label is None for sentence in CORPUS)


def test_the_papers_own_steps_let_forecasts_in(analyser):
    labelled = automatic_labels(CORPUS, analyser, past_only=False).sentences
    assert [sentence.position for sentence in labelled if sentence.label == "factor"] == [0, 2, 0, 2]


def test_a_single_company_still_yields_a_factor(analyser):
    assert automatic_labels(CORPUS[:8], analyser).counts["positives"] == 1


def test_no_clues_or_no_sentences_yield_no_factors(analyser):
    assert automatic_labels(CORPUS, analyser, []).counts["rule"] == 0
    assert automatic_labels([], analyser).sentences == []


def test_progress_never_goes_back(analyser):
    shares = []
    automatic_labels(CORPUS * 30, analyser, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "leads"),
    [
        ("北米の緑茶の受注が引き続き好調", {"引き続き", "受注が引き続き", "緑茶の受注が引き続き"}),
        ("円安が進み、受注が好調", {"受注が"}),
        ("10月の受注が好調", {"受注が"}),
        ("好調だった", set()),
    ],
)
def test_a_clue_is_extended_by_up_to_three_bunsetsu(analyser, text, leads):
    parse = Parse(analyser.analyse([text])[0])
    assert {found.lead for found in extensions(parse, ClueMatcher(["好調"], analyser).find(parse))} == leads


def test_extended_clues_worked_by_hand():
    uses = {"受注が": "AABB", "販売が": "AB", "輸出が": "AB", "緑茶が": "AAAAAAA", "天候が": "B"}
    # Of 16 uses, 受注が scores 4 * log2(16/4) = 8, and 販売が and 輸出が score 2 * log2(16/2) = 6.
    # 緑茶が would score 8.3, but only one company says it.
    chosen = extended_clues((who, {ExtendedClue("好調", lead, 1)}) for lead in uses for who in uses[lead])
    assert chosen == {ExtendedClue("好調", "受注が", 1)}
