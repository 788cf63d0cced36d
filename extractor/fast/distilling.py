"""Teaching a student a full model's scores (Hinton et al. 2015), from where the student stands."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from extractor.base.networks import batches_of_like_length, seeded
from extractor.base.residual import fit_residual
from extractor.fast.reader import Reader
from extractor.fast.spelling import SLOTS, Spelling, spell
from extractor.fast.student import Student, margins
from extractor.progress import Progress, portion

_FEWEST_USES = 4
_NEW_VECTOR_SPREAD = 0.02
_SCREEN_SENTENCES = 200_000
_SCREEN_PENALTY = 0.004
_LEAST_INTEREST = 0.08
_BATCH_PHRASES = 3_000
_FEWEST_BATCHES = 60
_TEMPERATURE = 2
_RATE = 0.004
_WARM_UP_STEPS = 30


class Course(NamedTuple):
    epochs: int
    vector_rate: float
    """The learning rate of the runs' vectors. A short course needs a high one: it meets most runs seldom."""
    most_runs: int


def interest(scores: np.ndarray, threshold: float) -> np.ndarray:
    """How much each sentence can teach: one at the threshold, and a little however far from it."""
    return np.minimum(_LEAST_INTEREST + 1 / np.cosh(margins(scores, threshold) / 2), 1)


def distil(
    student: Student,
    texts: Sequence[str],
    targets: np.ndarray,
    chances: np.ndarray,
    *,
    course: Course,
    seed: int,
    progress: Progress,
) -> Student:
    """A new student that gives `texts` the `targets`. `chances` says how likely an epoch is to read each."""
    random, spelling = np.random.default_rng(seed), spell(texts)
    with seeded(seed):
        student = _grown(student, spelling, course.most_runs)
    spelling = spelling.renumbered(student.rows)
    some = random.permutation(len(texts))[:_SCREEN_SENTENCES]
    _teach_screen(student, spelling.select(some), targets[some])
    batches = [batch for _ in range(course.epochs) for batch in _epoch(spelling, chances, random)]
    _descend(student.reader, spelling, targets, batches, course.vector_rate, portion(progress, 0.1, 1))
    return Student.restore(student.state())  # Rounded as it will be saved, so that the check sees the same.


def _grown(student: Student, spelling: Spelling, most: int) -> Student:
    """A copy that also knows the commonest of the runs that are new to it, up to `most` in all."""
    uses = np.bincount(spelling.runs.ravel(), minlength=SLOTS) * (student.rows == 0)
    common = np.flatnonzero(uses >= _FEWEST_USES)
    new = common[np.argsort(-uses[common], kind="stable")[: most - len(student.slots)]].astype(np.int32)
    reader = copy.deepcopy(student.reader)
    # A new run starts as the unknown one that it was, so nothing that was learnt is upset.
    vectors = reader.vectors.data[0].repeat(len(new), 1)
    vectors += _NEW_VECTOR_SPREAD * torch.randn_like(vectors)
    reader.vectors = nn.Parameter(torch.cat([reader.vectors.data, vectors]))
    screen = np.vstack([student.screen, student.screen[:1].repeat(len(new), axis=0)])
    return Student(np.append(student.slots, new), screen, reader)


def _teach_screen(student: Student, spelling: Spelling, targets: np.ndarray) -> None:
    features = student.features(spelling)
    logits = features @ student.screen
    # With columns of like length, the solver reaches the rare runs within its few steps.
    features.sum_duplicates()
    scales = (np.bincount(features.indices, np.square(features.data), len(student.screen)) + 1) ** -0.5
    features.data *= scales.astype(np.float32)[features.indices]
    student.screen += fit_residual(features, logits, targets, _SCREEN_PENALTY) * scales[:, None]


def _epoch(spelling: Spelling, chances: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    rows = np.flatnonzero(random.random(len(chances)) < chances)
    lengths = spelling.phrases[rows]
    size = min(_BATCH_PHRASES, lengths.sum() // _FEWEST_BATCHES)
    return [rows[batch] for batch in batches_of_like_length(lengths, size, random)]


def _descend(
    reader: Reader,
    spelling: Spelling,
    targets: np.ndarray,
    batches: list[np.ndarray],
    vector_rate: float,
    progress: Progress,
) -> None:
    softened = torch.from_numpy(targets ** (1 / _TEMPERATURE)).to(reader.vectors.device)
    softened /= softened.sum(dim=1, keepdim=True)
    others = [weights for weights in reader.parameters() if weights is not reader.vectors]
    groups: list[dict] = [{"params": [reader.vectors], "lr": vector_rate}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, _RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1) * (1 - step / len(batches))
    )
    reader.train()
    for done, rows in enumerate(batches, 1):
        optimiser.zero_grad()
        logits = reader(spelling.select(rows)) / _TEMPERATURE
        nn.functional.cross_entropy(logits, softened[rows], reduction="sum").backward()
        optimiser.step()
        schedule.step()
        progress(done / len(batches))
