"""The starter's student, which ships ready trained, and the recipe for it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from extractor.base.networks import seeded
from extractor.causes.tags import InContext
from extractor.embeddings.pretrained import SHIPPED
from extractor.fast.distilling import DistillConfig, distil, linear_change, sampling_weights
from extractor.fast.student import KINDS, Student
from extractor.models.model import Model
from extractor.models.storage import open_model
from extractor.progress import Progress, portion, silent
from extractor.starter.teaching.splicing import Splicer

FOLDER = SHIPPED / "fast"

_CONFIG = DistillConfig(epochs=6, vector_rate=0.01, max_ngrams=65_535)
_ENOUGH_OF_A_KIND, _SPLICES_PER_SENTENCE = 300_000, 15
_OF_EACH_KIND = 40_000


@cache
def load_shipped() -> Student:
    with open_model(FOLDER) as (_, state):
        return Student.restore(state)


def build_student(
    model: Model, kinds: Mapping[str, Sequence[InContext]], seed: int = 0, progress: Progress = silent
) -> Student:
    """From real text of each of the first three KINDS, and splices of it."""
    scores = {kind: model.predict([item.text for item in inputs]) for kind, inputs in kinds.items()}
    splicer = Splicer(kinds, {kind: shares[:, 0] for kind, shares in scores.items()}, seed)
    wanted = {
        kind: min(_ENOUGH_OF_A_KIND - len(real), _SPLICES_PER_SENTENCE * len(real))
        for kind, real in kinds.items()
    }
    spliced = list(dict.fromkeys(item.text for kind in kinds for item in splicer.splices(kind, wanted[kind])))
    targets = np.vstack([*scores.values(), model.predict(spliced, portion(progress, 0.1, 0.4))])
    with seeded(seed):
        blank = Student.blank()
    student = distil(
        blank,
        [item.text for inputs in kinds.values() for item in inputs] + spliced,
        targets,
        sampling_weights(targets, model.threshold),
        config=_CONFIG,
        seed=seed,
        progress=portion(progress, 0.4, 1),
    )
    return _knowing_kinds(student, kinds, random.Random(seed))


def _knowing_kinds(student: Student, kinds: Mapping[str, Sequence[InContext]], rng: random.Random) -> Student:
    size = min(_OF_EACH_KIND, max(map(len, kinds.values())))
    texts = [item.text for inputs in kinds.values() for item in rng.choices(inputs, k=size)]
    targets = np.eye(len(KINDS) - 1, dtype=np.float32)[[KINDS.index(kind) for kind in kinds]].repeat(
        size, axis=0
    )
    return replace(
        student, kinds=linear_change(student.features(student.table.read(texts)), student.kinds, targets)
    )
