import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor import Sentence
from extractor.base.context import with_context
from extractor.models.decision import RawScores


def document(positions, name="report"):
    return [Sentence("文", name, position) for position in positions]


def biased(scores, sentences, window, weight=0.5):
    return with_context(np.array(scores, float)[:, None], sentences, window, weight)[:, 0]


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        (0, [0, 0, 0, 0, 1, 0, 0, 0, 0]),
        (1, [0, 0, 0, 1 / 4, 1 / 2, 1 / 4, 0, 0, 0]),
        (2, [0, 0, 1 / 12, 1 / 6, 1 / 2, 1 / 6, 1 / 12, 0, 0]),
    ],
)
def test_the_weights_of_equations_6_and_7(window, expected):
    assert biased([0, 0, 0, 0, 1, 0, 0, 0, 0], document(range(9)), window) == pytest.approx(expected)


def test_at_the_edges_only_existing_neighbours_count():
    # b = (2 * 0.3 + 0.6) / 3, (0.9 + 0.6) / 2 and (2 * 0.3 + 0.9) / 3
    assert biased([0.9, 0.3, 0.6], document(range(3)), 2) == pytest.approx([0.65, 0.525, 0.55])


def test_a_gap_keeps_its_distance():
    assert biased([1, 0, 0.4], document([0, 2, 5]), 2, weight=0.25) == pytest.approx([0.75, 0.25, 0.4])


def test_it_never_crosses_documents_and_a_bare_sentence_has_no_neighbours():
    sentences = document([0], "a") + document([1], "b") + document([0, 1], "")
    assert biased([1, 0, 1, 0], sentences, 2) == pytest.approx([1, 0, 1, 0])


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.integers(0, 5), st.floats(0, 1)), min_size=1),
    st.randoms(),
)
def test_the_order_of_the_input_does_not_matter(rows, chance):
    sentences = [Sentence("文", name, position) for name, position, _ in rows]
    scores = np.array([score for *_, score in rows])
    order = chance.sample(range(len(rows)), len(rows))
    shuffled = biased(scores[order], [sentences[i] for i in order], 2)
    assert shuffled == pytest.approx(biased(scores, sentences, 2)[order])


def test_the_filter_runs_after_the_bias_has_read_the_raw_scores():
    members = np.array([[[1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 0, 1]]], np.float32)
    raw = RawScores(document(range(2)), members, passes=np.array([False, True]))
    np.testing.assert_allclose(raw.combine([0.75, 0.25], 1, 0.5), [[0, 0.75, 0.25], [0.5, 0.375, 0.125]])
