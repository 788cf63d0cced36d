"""Distilling a full model's scores into a student (Hinton et al. 2015), from the student's present weights."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from extractor.base.networks import batches_by_length, seeded
from extractor.base.residual import fit_residual
from extractor.fast.network import PhraseLstm
from extractor.fast.ngrams import HASH_BUCKETS, CharNgrams, char_ngrams
from extractor.fast.student import Student, margins
from extractor.progress import Progress, portion

_MIN_USES = 4
_NEW_VECTOR_SPREAD = 0.02
_LINEAR_SENTENCES = 200_000
_LINEAR_PENALTY = 0.004
_MIN_WEIGHT = 0.08
_BATCH_PHRASES = 3_000
_MIN_BATCHES = 60
_TEMPERATURE = 2
_RATE = 0.004
_WARM_UP_STEPS = 30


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
    ngrams = ngrams.renumbered(student.rows)
    some = rng.permutation(len(texts))[:_LINEAR_SENTENCES]
    _train_linear(student, ngrams.select(some), targets[some])
    batches = [batch for _ in range(config.epochs) for batch in _epoch(ngrams, chances, rng)]
    _train_network(student.network, ngrams, targets, batches, config.vector_rate, portion(progress, 0.1, 1))
    return Student.restore(student.state())  # Rounded as it will be saved, so that the check sees the same.


def _with_new_ngrams(student: Student, ngrams: CharNgrams, most: int) -> Student:
    """A copy that also knows the commonest of the n-grams that are new to it, up to `most` in all."""
    uses = np.bincount(ngrams.ids.ravel(), minlength=HASH_BUCKETS) * (student.rows == 0)
    common = np.flatnonzero(uses >= _MIN_USES)
    new = common[np.argsort(-uses[common], kind="stable")[: most - len(student.buckets)]].astype(np.int32)
    network = copy.deepcopy(student.network)
    # A new n-gram starts as the unknown one that it was, so nothing that was learnt is upset.
    vectors = network.vectors.data[0].repeat(len(new), 1)
    vectors += _NEW_VECTOR_SPREAD * torch.randn_like(vectors)
    network.vectors = nn.Parameter(torch.cat([network.vectors.data, vectors]))
    linear = np.vstack([student.linear, student.linear[:1].repeat(len(new), axis=0)])
    return Student(np.append(student.buckets, new), linear, network)


def _train_linear(student: Student, ngrams: CharNgrams, targets: np.ndarray) -> None:
    features = student.features(ngrams)
    logits = features @ student.linear
    # With columns of like length, the solver reaches the rare n-grams within its few steps.
    features.sum_duplicates()
    scales = (np.bincount(features.indices, np.square(features.data), len(student.linear)) + 1) ** -0.5
    features.data *= scales.astype(np.float32)[features.indices]
    student.linear += fit_residual(features, logits, targets, _LINEAR_PENALTY) * scales[:, None]


def _epoch(ngrams: CharNgrams, chances: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    rows = np.flatnonzero(rng.random(len(chances)) < chances)
    lengths = ngrams.phrase_counts[rows]
    size = min(_BATCH_PHRASES, lengths.sum() // _MIN_BATCHES)
    return [rows[batch] for batch in batches_by_length(lengths, size, rng)]


def _train_network(
    network: PhraseLstm,
    ngrams: CharNgrams,
    targets: np.ndarray,
    batches: list[np.ndarray],
    vector_rate: float,
    progress: Progress,
) -> None:
    softened = torch.from_numpy(targets ** (1 / _TEMPERATURE)).to(network.vectors.device)
    softened /= softened.sum(dim=1, keepdim=True)
    others = [weights for weights in network.parameters() if weights is not network.vectors]
    groups: list[dict] = [{"params": [network.vectors], "lr": vector_rate}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, _RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1) * (1 - step / len(batches))
    )
    network.train()
    for done, rows in enumerate(batches, 1):
        optimiser.zero_grad()
        logits = network(ngrams.select(rows)) / _TEMPERATURE
        nn.functional.cross_entropy(logits, softened[rows], reduction="sum").backward()
        optimiser.step()
        schedule.step()
        progress(done / len(batches))
