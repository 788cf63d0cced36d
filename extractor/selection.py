"""Which sentences to put before a person first. Each takes (n, 3) probabilities and returns row numbers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extractor.embeddings.characters import character_vectors
from extractor.sentences import Sentence

_FACTOR_WEIGHT = 0.75
"""The weight of uncertainty about factor. The rest is uncertainty between related and wrong."""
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

    Each pick lowers the value of the sentences like it, so that every prefix of the result is varied,
    and boilerplate is asked about once.
    """
    if not sentences:
        return np.zeros(0, np.intp)
    vectors = character_vectors(sentences)
    names = [sentence.document or str(row) for row, sentence in enumerate(sentences)]
    _, documents = np.unique(names, return_inverse=True)
    lengths = np.array([len(sentence.text) + 1 for sentence in sentences])
    value = _uncertainty(probabilities) * np.minimum(lengths / _FULL_LENGTH, 1)
    value *= np.random.default_rng(seed).uniform(1 - _JITTER, 1, len(value))
    transposed = vectors.T.tocsr()
    similarity = np.zeros(len(value))  # To the nearest sentence chosen so far.
    chosen: list[int] = []
    for _ in range(min(count, len(value))):
        priority = value * np.maximum(1 - similarity / _NEAR_DUPLICATE, 1e-9)
        priority[chosen] = -1
        row = int(priority.argmax())
        chosen.append(row)
        similarity = np.maximum(similarity, (vectors[[row]] @ transposed).toarray()[0])
        value[documents == documents[row]] *= _SAME_DOCUMENT
    return np.array(chosen, np.intp)


def _uncertainty(probabilities: NDArray[np.floating]) -> NDArray[np.float64]:
    """Above zero, and greatest where the model cannot tell whether the sentence is a factor."""
    factor, related, wrong = np.asarray(probabilities, float).T
    return _FACTOR_WEIGHT * factor * (1 - factor) + (1 - _FACTOR_WEIGHT) * related * wrong + 1e-6
