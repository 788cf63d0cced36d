"""Gold rows carry only confirmed causes, and the card and the comparison count them."""

from dataclasses import replace

import pytest

from extractor.exports import write_csv
from extractor.gold import cause_changes, count_causes, data_card, difference, sentence_row, table_columns
from extractor.sentences import Cause, Sentence
from tests.extractor.gold.invented import FACTS, gold_row

FX, INPUT = Cause(0, 2, "up", "fx"), Cause(3, 6, "down", "input")
SENTENCE = Sentence("円安と原料高で横ばい。", label="factor", causes=(FX, INPUT))


def row(number, causes, label="factor"):
    return gold_row(number, replace(SENTENCE, causes=causes, label=label))


@pytest.mark.parametrize(
    "change",
    [{"causes": (FX, replace(INPUT, confidence=0.99))}, {"label_source": "model"}, {"label": "wrong"}],
)
def test_only_a_persons_causes_of_a_factor_enter_a_row(change):
    assert sentence_row(SENTENCE)["causes"] == [FX.as_row(), INPUT.as_row()]
    assert "causes" not in sentence_row(replace(SENTENCE, **change))


def test_a_gold_set_without_causes_gains_no_column_and_no_section():
    rows = [row(1, None)]
    assert table_columns(["text"], rows) == ["text"]
    assert table_columns(["text"], [*rows, row(2, ())]) == ["text", "causes"]
    assert data_card(FACTS | {"causes": count_causes(rows)}) == data_card(FACTS)
    assert "`test` |\n\n## Guideline" in data_card(FACTS)


def test_only_the_causes_are_json_in_a_cell():
    rows = [{"annotators": [], "causes": []}, {"annotators": ["甲", "乙"]}]
    lines = b"".join(write_csv(rows, ["annotators", "causes"])).decode().splitlines()
    assert lines[1:] == ['"","[]"', '"甲; 乙",""']


def test_the_card_counts_causes():
    rows = [row(1, (FX, INPUT)), row(2, (FX,)), row(3, ()), row(4, None), row(5, None, "wrong")]
    card = data_card(FACTS | {"causes": count_causes(rows)})
    for fact in (
        "Causes: 3",
        "with causes: 2",
        "none: 1",
        "not confirmed: 1",
        "| input | 0 | 1 |\n| fx | 2 | 0 |",
    ):
        assert fact in card


def test_the_comparison_counts_causes():
    flipped = replace(FX, direction="down")
    old = [row(1, None), row(2, (FX, INPUT)), row(3, ()), row(4, (FX,)), row(5, (FX,)), row(7, None)]
    new = [row(1, (FX,)), row(2, (flipped, INPUT)), row(3, None), row(5, (FX,)), row(6, (INPUT,)), row(7, ())]
    changes = cause_changes(difference(old, new))
    assert changes == {"confirmed": 2, "corrected": 1, "withdrawn": 1, "added": 3, "removed": 2}
