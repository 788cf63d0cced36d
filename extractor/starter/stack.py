"""Learned context and calibration: a small regression from the members' votes to final probabilities."""

from collections.abc import Sequence

import numpy as np

from extractor.base.context import neighbour_scores
from extractor.base.residual import fit_residual, logits_of, one_hot, softmax
from extractor.sentences import Sentence

WINDOW = 1
_PENALTY = 3.0
_TINY = 1e-12


def _neighbours(scores: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    return np.hstack(list(neighbour_scores(scores, sentences, (-1, 1))))


def _features(logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    return np.hstack([logits, np.ones((len(logits), 1)), _neighbours(softmax(logits), sentences)])


def mean_logits(votes: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """Logits (sentences, 3) from the members' probabilities (members, sentences, 3)."""
    return np.tensordot(shares, logits_of(votes), axes=1)


def fit_stack(logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    """Learn from out-of-fold logits. Each sentence counts twice: in its document, and all alone."""
    alone = [Sentence(sentence.text, label=sentence.label) for sentence in sentences]
    both, twice = [*sentences, *alone], np.vstack([logits, logits])
    return fit_residual(_features(twice, both), twice, one_hot(both), _PENALTY)


def apply_stack(weights: np.ndarray, logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    return softmax(logits + _features(logits, sentences) @ weights).astype(np.float32)


def apply_context(weights: np.ndarray, alone: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    """The whole stack, from what it gave each sentence with no neighbours."""
    labels = alone.shape[1]
    centre = np.eye(labels) - 1 / labels
    # With no neighbours the stack is an affine map of the centred logits, which can be undone.
    scale, shift = centre @ (np.eye(labels) + weights[:labels]) @ centre, weights[labels]
    logits = (np.log(alone + _TINY) - shift) @ centre @ np.linalg.pinv(scale, rcond=1e-6)
    return apply_stack(weights, logits, sentences)
