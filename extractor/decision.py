"""Choosing the threshold and the weight of the context bias on validation sentences."""

from collections.abc import Sequence

import numpy as np

from extractor.context import with_context
from extractor.sentences import FACTOR, Sentence
from extractor.settings import Settings

UNVALIDATED_THRESHOLD = 0.35
"""The best cut for F1 is half of the F1 that can be reached, and few labels reach little."""

_THRESHOLDS = np.arange(2, 19) / 20
_WEIGHTS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_SOFTNESS = 0.05
_LEAST_GAIN = 0.005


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


def choose_decision(
    scores: np.ndarray, sentences: Sequence[Sentence], counted: int, settings: Settings
) -> tuple[float, float]:
    """The threshold and the context weight, where `settings` leaves them open.

    The first `counted` sentences are the validation set, and the rest are their neighbours.
    """
    if not counted:
        return settings.threshold or UNVALIDATED_THRESHOLD, settings.context_weight or 0.0
    factors = np.array([sentence.label == FACTOR for sentence in sentences[:counted]], float)
    choices = {}
    for weight in _WEIGHTS if settings.context_weight is None else [settings.context_weight]:
        biased = with_context(scores, sentences, settings.window, weight)[:counted, 0]
        threshold, f1 = best_threshold(biased, factors, settings.threshold)
        choices[threshold, weight] = f1 - _LEAST_GAIN * (weight > 0)
    return max(choices, key=choices.__getitem__)
