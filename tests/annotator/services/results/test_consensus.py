"""One label for each sentence."""

from annotator.services.results import consensus


def test_a_ruling_wins_and_otherwise_labels_must_be_unanimous():
    labels = [(3, "factor"), (1, "wrong"), (2, "wrong"), (4, "factor"), (3, "factor"), (2, "factor")]
    labels += [(4, "wrong"), (2, "wrong"), (5, "wrong")]
    decided = consensus.decide(labels, [(6, "factor"), (4, "related"), (5, "factor")])
    assert list(decided.items()) == [
        (3, "factor"),
        (1, "wrong"),
        (4, "related"),
        (5, "factor"),
        (6, "factor"),
    ]
