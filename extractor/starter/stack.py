"""Learned context and calibration: a small regression from the members' votes to final probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from extractor.residual import fit_residual, logits_of, one_hot
from extractor.sentences import Sentence

WINDOW = 1
_PENALTY = 3.0


def _beside(scores: np.ndarray, sentences: Sequence[Sentence], offset: int) -> np.ndarray:
    """Each sentence's neighbour's scores, or zeros where it has none."""
    rows = {(s.company, s.document, s.position): row for row, s in enumerate(sentences) if s.document}
    found = [rows.get((s.company, s.document, s.position + offset), -1) for s in sentences]
    return np.pad(scores, ((0, 1), (0, 0)))[found]


def _features(logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    own = softmax(logits, axis=1)
    return np.hstack(
        [logits, np.ones((len(own), 1)), _beside(own, sentences, -1), _beside(own, sentences, 1)]
    )


def pooled(votes: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """Logits (sentences, 3) from the members' probabilities (members, sentences, 3)."""
    return np.tensordot(shares, logits_of(votes), axes=1)


def fit_stack(logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    """Learn from out-of-fold logits. Each sentence counts twice: in its document, and all alone."""
    alone = [Sentence(sentence.text, label=sentence.label) for sentence in sentences]
    both, twice = [*sentences, *alone], np.vstack([logits, logits])
    return fit_residual(_features(twice, both), twice, one_hot(both), _PENALTY)


def apply_stack(weights: np.ndarray, logits: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    return softmax(logits + _features(logits, sentences) @ weights, axis=1).astype(np.float32)
