"""What validation labels say about a model, and what a model says about the labels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from extractor.base.examples import labels_of
from extractor.base.residual import one_hot
from extractor.base.splits import folds
from extractor.metrics import (
    Comparison,
    CurveVerdict,
    LearningCurve,
    LearningCurvePoint,
    PrecisionRecallPoint,
)
from extractor.progress import Progress, portion, silent
from extractor.quick import Corrector
from extractor.sentences import FACTOR, LABELS, Sentence
from extractor.starter import load_starter
from extractor.starter.model import Starter
from extractor.starter.stack import apply_stack, mean_logits

DRAWS = 4_000
_SIGNIFICANCE = 0.05
_MIN_PER_CLASS = 10
_THRESHOLDS = np.arange(1, 50) / 50
_SMALLEST_STEP, _MAX_STEPS = 20, 8
_WORTHWHILE_GAIN = 0.03
_MIN_LABELS_TO_LEVEL_OFF, _MIN_FACTORS_TO_LEVEL_OFF = 300, 30
_FOLDS = 5
_CONFIDENCE = (0.7, 0.9)
"""A dispute needs at least the first, and never more than the second."""
_MAX_CACHED = 300_000
_logit_cache = WeakKeyDictionary[Starter, dict[int, np.ndarray]]()


def _starter_scores(starter: Starter, sentences: Sequence[Sentence], progress: Progress) -> np.ndarray:
    """The same labels are measured again and again, so the starter reads each only the first time."""
    known = _logit_cache.setdefault(starter, {})
    keys = [hash((sentence.company, sentence.text)) for sentence in sentences]
    if len(known) > _MAX_CACHED:
        known.clear()
    new = {key: sentence for key, sentence in zip(keys, sentences, strict=True) if key not in known}
    if new:
        votes = starter.score_alone(list(new.values()), progress).by_member
        known.update(zip(new, mean_logits(votes, starter.shares), strict=True))
    return apply_stack(starter.stack, np.array([known[key] for key in keys]), sentences)


def _is_factor(labels: Sequence[str]) -> np.ndarray:
    return np.array([label == FACTOR for label in labels], bool)


def _too_few(factors: np.ndarray) -> bool:
    return min(factors.sum(), (~factors).sum()) < _MIN_PER_CLASS


def _f1(hits: Any, predicted: Any, actual: Any) -> Any:
    return 2 * hits / np.maximum(predicted + actual, 1)


def _contingency(factors: np.ndarray, new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Counts [is a factor, the new model says so, the old model says so]: all that F1 depends on."""
    return np.bincount(4 * factors + 2 * new + old, minlength=8).reshape(2, 2, 2)


def _f1_of_table(table: np.ndarray) -> Any:
    """From counts [..., is a factor, the model says so]."""
    return _f1(table[..., 1, 1], table[..., 1].sum(axis=-1), table[..., 1, :].sum(axis=-1))


def _new_f1(cells: np.ndarray) -> Any:
    return _f1_of_table(cells.sum(axis=-1))


def _f1_gain(cells: np.ndarray) -> Any:
    """The new model's F1 less the old one's, from cells (..., 2, 2, 2)."""
    return _new_f1(cells) - _f1_of_table(cells.sum(axis=-2))


def compare(truth: Sequence[str], new: Sequence[str], old: Sequence[str]) -> Comparison:
    """A paired randomisation test of factor F1, one-sided at 5% each way.

    If the models were equally good, each sentence that they disagree on could as well have gone the other way.
    """
    factors = _is_factor(truth)
    if _too_few(factors):
        return "unchecked"
    cells = _contingency(factors, _is_factor(new), _is_factor(old))
    disagreements = cells[:, 1, 0] + cells[:, 0, 1]
    swapped = np.tile(cells, (DRAWS, 1, 1, 1))
    swapped[:, :, 1, 0] = np.random.default_rng(0).binomial(disagreements, 0.5, (DRAWS, 2))
    swapped[:, :, 0, 1] = disagreements - swapped[:, :, 1, 0]
    return verdict_of(_f1_gain(cells), _f1_gain(swapped))


def verdict_of(gain: Any, by_chance: np.ndarray) -> Comparison:
    """From the gain that was seen, and those that random swaps gave."""
    if np.mean(by_chance >= gain) < _SIGNIFICANCE:
        return "better"
    return "worse" if np.mean(by_chance <= gain) < _SIGNIFICANCE else "level"


def precision_recall(
    truth: Sequence[str], p_factor: Sequence[float] | np.ndarray
) -> list[PrecisionRecallPoint]:
    """A point for each threshold from 0.02 to 0.98 that extracts anything. With no factors, there are none."""
    factors, scores = _is_factor(truth), np.asarray(p_factor)
    actual = int(factors.sum())
    points: list[PrecisionRecallPoint] = []
    for threshold in _THRESHOLDS.tolist():
        taken = scores >= threshold
        hits, predicted = int((taken & factors).sum()), int(taken.sum())
        if predicted and actual:
            points.append(
                {
                    "threshold": threshold,
                    "precision": hits / predicted,
                    "recall": hits / actual,
                    "f1": float(_f1(hits, predicted, actual)),
                }
            )
    return points


def _bootstrap(cells: np.ndarray, seed: int) -> np.ndarray:
    """The cells of each draw of a paired Bayesian bootstrap, whose prior keeps a perfect score uncertain."""
    return np.random.default_rng(seed).gamma(cells + 0.25, size=(DRAWS, 2, 2, 2))


def learning_curve(
    training: Sequence[Sentence],
    validation: Sequence[Sentence],
    *,
    starter: Starter | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> LearningCurve:
    """Factor F1, with 95% intervals, as the quick learner corrects the starter by ever more of `training`.

    Each point has twice the labels of the one before, and the verdict is about the last doubling.
    """
    factors = _is_factor(labels_of(validation))
    if _too_few(factors):
        return {"points": [], "verdict": "too-few"}
    starter, sentences = starter or load_starter(), [*training, *validation]
    corrector = Corrector(sentences, _starter_scores(starter, sentences, portion(progress, 0, 0.6)))
    halves = (math.ceil(len(training) / 2**step) for step in range(1, _MAX_STEPS))
    sizes = sorted({0, len(training), *(size for size in halves if size >= _SMALLEST_STEP)})
    points: list[LearningCurvePoint] = []
    predictions = []
    for size in sizes:
        scores = corrector.scores(range(size), range(len(training), len(sentences)))
        predicted = scores[:, 0] >= starter.threshold
        predictions.append(predicted)
        cells = _contingency(factors, predicted, predicted)
        f1 = float(_new_f1(cells))
        low, high = np.quantile(_new_f1(_bootstrap(cells, seed)), [0.025, 0.975]).tolist()
        points.append({"labels": size, "f1": f1, "low": min(low, f1), "high": max(high, f1)})
        progress(0.6 + 0.4 * len(points) / len(sizes))
    return {"points": points, "verdict": _curve_verdict(factors, predictions, len(training), seed)}


def _curve_verdict(
    factors: np.ndarray, predictions: list[np.ndarray], labels: int, seed: int
) -> CurveVerdict:
    """`levelled` needs evidence that the gain is small, not merely a lack of evidence that there is one."""
    if not labels:
        return "too-few"
    with_none, with_half, with_all = predictions[0], predictions[-2], predictions[-1]
    over_half = _f1_gain(_bootstrap(_contingency(factors, with_all, with_half), seed))
    over_none = _f1_gain(_bootstrap(_contingency(factors, with_all, with_none), seed))
    low, high = np.quantile(over_half, [_SIGNIFICANCE, 1 - _SIGNIFICANCE])
    if low > 0 and np.quantile(over_none, _SIGNIFICANCE) > 0:  # Climbing out of a dip is no improvement.
        return "improving"
    enough = labels >= _MIN_LABELS_TO_LEVEL_OFF and factors.sum() >= _MIN_FACTORS_TO_LEVEL_OFF
    return "levelled" if enough and high < _WORTHWHILE_GAIN else "too-few"


def disputed(
    sentences: Sequence[Sentence],
    *,
    starter: Starter | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> list[tuple[int, str, float]]:
    """Row, suggested label and its probability, for labels that look mistaken, the most doubtful first.

    Confident learning (Northcutt et al. 2021): each company is scored by the starter as corrected by the
    other companies' labels, and a label counts as suggested where it is as likely as it usually is when given.
    """
    if not sentences:
        return []
    given = one_hot(sentences)
    corrector = Corrector(
        sentences, _starter_scores(starter or load_starter(), sentences, portion(progress, 0, 0.5))
    )
    numbered = [replace(sentence, position=row) for row, sentence in enumerate(sentences)]
    scores = np.zeros(given.shape)
    for done, (training, test) in enumerate(folds(numbered, _FOLDS, seed), 1):
        train_rows = [sentence.position for sentence in training]
        test_rows = [sentence.position for sentence in test]
        scores[test_rows] = corrector.scores(train_rows, test_rows)
        progress(0.5 + 0.5 * done / _FOLDS)
    usual = (scores * given).sum(axis=0) / np.maximum(given.sum(axis=0), 1)
    suggested, confidence = scores.argmax(axis=1), scores.max(axis=1)
    sure = confidence >= np.clip(usual, *_CONFIDENCE)[suggested]
    rows = np.flatnonzero(sure & (suggested != given.argmax(axis=1)))
    rows = rows[np.argsort((scores * given).sum(axis=1)[rows], kind="stable")]
    return [(row, LABELS[suggested[row]], float(confidence[row])) for row in rows.tolist()]
