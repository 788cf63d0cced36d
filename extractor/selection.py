"""Which sentences to put before a person first. Each takes (n, 3) probabilities and returns row numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extractor.embeddings.characters import character_vectors
from extractor.sentences import Sentence

_FACTOR_DOUBT = 0.75
"""The part of a sentence's worth that is doubt about factor, rather than between related and wrong."""
_JITTER = 0.1
_FULL_LENGTH = 15
_SAME_DOCUMENT = 0.9
_NEAR_DUPLICATE = 0.7


def most_likely(probabilities: NDArray[np.floating]) -> NDArray[np.intp]:
    """Likeliest factor first."""
    return np.argsort(-probabilities[:, 0], kind="stable")


def teach(
    sentences: Sequence[Sentence], probabilities: NDArray[np.floating], count: int, seed: int = 0
) -> NDArray[np.intp]:
    """Up to `count` rows that the model is unsure of, best first.

    Each pick lowers the worth of the sentences like it, so that every prefix of the result is varied,
    and boilerplate is asked about once.
    """
    if not sentences:
        return np.zeros(0, np.intp)
    vectors = character_vectors(sentences)
    documents = np.unique([s.document or str(row) for row, s in enumerate(sentences)], return_inverse=True)[1]
    worth = _doubt(probabilities) * np.minimum([(len(s.text) + 1) / _FULL_LENGTH for s in sentences], 1)
    worth *= np.random.default_rng(seed).uniform(1 - _JITTER, 1, len(worth))
    by_run, likeness = vectors.T.tocsr(), np.zeros(len(worth))
    chosen: list[int] = []
    for _ in range(min(count, len(worth))):
        merit = worth * np.maximum(1 - likeness / _NEAR_DUPLICATE, 1e-9)
        merit[chosen] = -1
        chosen.append(row := int(merit.argmax()))
        likeness = np.maximum(likeness, (vectors[[row]] @ by_run).toarray()[0])
        worth[documents == documents[row]] *= _SAME_DOCUMENT
    return np.array(chosen, np.intp)


def _doubt(probabilities: NDArray[np.floating]) -> NDArray[np.float64]:
    """Above zero, and greatest where the model cannot tell whether the sentence is a factor."""
    factor, related, wrong = np.asarray(probabilities, float).T
    return _FACTOR_DOUBT * factor * (1 - factor) + (1 - _FACTOR_DOUBT) * related * wrong + 1e-6
