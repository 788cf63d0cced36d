"""From what the members say of each sentence alone to a model's decision, and choosing its settings on validation.

Validation sentences come first in each `RawScores`, one for each label. Any further sentences are their neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extractor.base.context import with_context
from extractor.base.settings import Settings
from extractor.sentences import FACTOR, LABELS, Sentence

_THRESHOLDS = np.arange(2, 19) / 20
_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_SOFTNESS = 0.05
_MIN_GAIN = 0.005
_PRIOR_SENTENCES = 10


@dataclass
class RawScores:
    sentences: Sequence[Sentence]
    by_member: np.ndarray
    """(members, sentences, 3)"""
    passes: np.ndarray
    """Whether the method's filter, if it has one, lets each sentence be a factor."""

    def combine(self, shares: Sequence[float], window: int, context_weight: float) -> np.ndarray:
        """The ensemble, then the context bias, then the filter, which must not change what neighbours see."""
        mixed = np.tensordot(shares, self.by_member, axes=1)
        scores = with_context(mixed, self.sentences, window, context_weight)
        others = scores[~self.passes] * (0, 1, 1) + (0, 0, 1e-12)
        scores[~self.passes] = others / others.sum(axis=1, keepdims=True)
        return scores.astype(np.float32)


def decide(probabilities: np.ndarray, threshold: float) -> list[str]:
    """Factor at or above the threshold; otherwise the likelier of related and wrong."""
    factor, related, wrong = np.reshape(probabilities, (-1, len(LABELS))).T
    columns = np.where(factor >= threshold, 0, np.where(related > wrong, 1, 2))
    return [LABELS[column] for column in columns.tolist()]


def unvalidated_threshold(training_labels: Sequence[str]) -> float:
    """A model that has learnt little stays near the share of factors, and at one half would find none."""
    return round(min(max(training_labels.count(FACTOR) / len(training_labels), 0.2), 0.5), 2)


def best_threshold(scores: np.ndarray, factors: np.ndarray, only: float | None = None) -> tuple[float, float]:
    """The threshold with the best F1, and that F1.

    A sentence near a threshold counts partly on each side, so that no single one decides.
    Ties go to the middle.
    """
    thresholds = _THRESHOLDS if only is None else np.array([only])
    taken = np.clip(0.5 + (scores - thresholds[:, None]) / (4 * _SOFTNESS), 0, 1)
    f1 = 2 * (taken @ factors) / np.maximum(taken.sum(axis=1) + factors.sum(), 1e-9)
    best = np.argmax(f1 - 0.01 * np.abs(thresholds - 0.5))
    return float(thresholds[best]), float(f1[best])


def member_shares(raw: RawScores, labels: Sequence[str]) -> list[float]:
    """The mixture of the members under which the labels are likeliest, drawn towards equal shares."""
    columns = [LABELS.index(label) for label in labels]
    likelihoods = raw.by_member[:, range(len(labels)), columns].astype(float) + 1e-6
    shares = np.ones(len(likelihoods))
    for _ in range(50):  # Expectation-maximisation.
        credit = shares[:, None] * likelihoods
        shares = (credit / credit.sum(axis=0)).sum(axis=1) + _PRIOR_SENTENCES
    return (shares / shares.sum()).tolist()


def choose_decision(
    raw: RawScores, labels: Sequence[str], shares: list[float], settings: Settings
) -> tuple[float, float]:
    """The threshold and the context weight, where `settings` leaves them open."""
    factors = np.array([label == FACTOR for label in labels])
    choices = {}
    weights = _WEIGHTS if settings.context_weight is None else [settings.context_weight]
    for weight in weights:
        scores = raw.combine(shares, settings.window, weight)[: len(labels), 0]
        threshold, f1 = best_threshold(scores, factors, settings.threshold)
        choices[threshold, weight] = f1 - _MIN_GAIN if weight > 0 else f1
    return max(choices, key=lambda choice: choices[choice])
