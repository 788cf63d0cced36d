import pytest

from extractor import LABELS, Sentence, quick
from tests.extractor.invented import alike, filings

UNSURE = (0.5, 0.3, 0.2)
POOL = filings(range(10, 13), size=12)


def test_with_no_labels_the_scores_stand():
    scores = alike(UNSURE, POOL)
    assert quick.correct([], scores[:0], POOL, scores) is scores


@pytest.mark.parametrize("opinion", [UNSURE, (0, 0, 1)])
def test_labels_overturn_a_model_that_knows_nothing_or_is_certain_and_wrong(opinion):
    labelled = filings()
    scores = quick.correct(labelled, alike(opinion, labelled), POOL, alike(opinion, POOL))
    assert [LABELS[column] for column in scores.argmax(axis=1)] == [sentence.label for sentence in POOL]


def test_a_single_label_moves_its_like_more_than_the_rest():
    labelled = [Sentence("為替差益を営業外収益に計上しました。", label="factor")]
    pool = [Sentence("為替差益を計上しました。"), Sentence("明日また訪問する。")]
    near, far = quick.correct(labelled, alike(UNSURE, labelled), pool, alike(UNSURE, pool))[:, 0] - UNSURE[0]
    assert near > 2 * far > 0
