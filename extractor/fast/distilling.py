"""Distilling a full model's scores into a student (Hinton et al. 2015), from the student's present weights."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from extractor.base.networks import seeded
from extractor.base.optimising import epochs_of, optimise
from extractor.base.residual import fit_residual
from extractor.fast.student import Student, margins
from extractor.phrases.ngrams import CharNgrams, char_ngrams
from extractor.phrases.training import distillation_loss, learning_rates
from extractor.progress import Progress, portion

_NEW_VECTOR_SPREAD = 0.02
_LINEAR_SENTENCES = 200_000
_LINEAR_PENALTY = 0.004
_MIN_WEIGHT = 0.08
_BATCH_PHRASES = 3_000
_MIN_BATCHES = 60
_RATE = 0.004


class DistillConfig(NamedTuple):
    epochs: int
    vector_rate: float
    """The learning rate of the n-gram vectors. Short training needs a high one: it meets most n-grams seldom."""
    max_ngrams: int


def sampling_weights(scores: np.ndarray, threshold: float) -> np.ndarray:
    """How much each sentence can teach: one at the threshold, and a little however far from it."""
    return np.minimum(_MIN_WEIGHT + 1 / np.cosh(margins(scores, threshold) / 2), 1)


def distil(
    student: Student,
    texts: Sequence[str],
    targets: np.ndarray,
    chances: np.ndarray,
    *,
    config: DistillConfig,
    seed: int,
    progress: Progress,
) -> Student:
    """A new student that gives `texts` the `targets`. `chances` says how likely an epoch is to read each."""
    rng, ngrams = np.random.default_rng(seed), char_ngrams(texts)
    with seeded(seed):
        student = _with_new_ngrams(student, ngrams, config.max_ngrams)
    ngrams = ngrams.renumbered(student.table.rows)
    some = rng.permutation(len(texts))[:_LINEAR_SENTENCES]
    student.linear += linear_change(student.features(ngrams.select(some)), student.linear, targets[some])
    network, lengths = student.network.train(), ngrams.phrase_counts

    def loss(rows: np.ndarray) -> Tensor:
        return distillation_loss(network(ngrams.select(rows)), network.tensor(targets[rows]))

    size = min(_BATCH_PHRASES, int(lengths @ chances) // _MIN_BATCHES)
    batches = epochs_of(lengths, size, config.epochs, rng, chances)
    optimise(learning_rates(network, _RATE, config.vector_rate), batches, loss, portion(progress, 0.1, 1))
    return Student.restore(student.state())  # Rounded as it will be saved, so that the check sees the same.


def _with_new_ngrams(student: Student, ngrams: CharNgrams, most: int) -> Student:
    """A copy that also knows the commonest of the n-grams that are new to it, up to `most` in all."""
    table, network = student.table.extended(ngrams, most), copy.deepcopy(student.network)
    added = len(table) - len(student.table)
    # A new n-gram starts as the unknown one that it was, so nothing that was learnt is upset.
    vectors = network.vectors.data[0].repeat(added, 1)
    vectors += _NEW_VECTOR_SPREAD * torch.randn_like(vectors)
    network.vectors = nn.Parameter(torch.cat([network.vectors.data, vectors]))
    network.shape = replace(network.shape, ngrams=len(table))
    linear, kinds = (
        np.vstack([old, old[:1].repeat(added, axis=0)]) for old in (student.linear, student.kinds)
    )
    return Student(table, linear, network, kinds)


def linear_change(features: sparse.csr_array, weights: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """What to add to a linear model's weights for it to give the targets."""
    logits = features @ weights
    # With columns of like length, the solver reaches the rare n-grams within its few steps.
    features.sum_duplicates()
    scales = (np.bincount(features.indices, np.square(features.data), len(weights)) + 1) ** -0.5
    features.data *= scales.astype(np.float32)[features.indices]
    return fit_residual(features, logits, targets, _LINEAR_PENALTY) * scales[:, None]
