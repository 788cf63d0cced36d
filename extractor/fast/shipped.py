"""The starter's student, which ships ready trained, and the recipe for it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from extractor.base.networks import seeded
from extractor.embeddings.pretrained import SHIPPED
from extractor.fast.distilling import DistillConfig, distil, sampling_weights
from extractor.fast.student import Student
from extractor.models.model import Model
from extractor.models.storage import open_model
from extractor.progress import Progress, portion, silent
from extractor.sentences import Sentence
from extractor.starter.datasets import read_by_file
from extractor.text.identity import digest

FOLDER = SHIPPED / "fast"

_HELD_OUT_ONE_IN = 20
_CONFIG = DistillConfig(epochs=7, vector_rate=0.01, max_ngrams=65_535)
_ENOUGH_OF_A_KIND = 150_000
_SPLICES_PER_SENTENCE, _MAX_SPLICES = 40, 70_000
_FOREIGN_ENDINGS = 0.25
_BETWEEN_PHRASES = re.compile("(?<=[ぁ-ゖ、])(?=[^ぁ-ゖ、。])")


@cache
def load_shipped() -> Student:
    with open_model(FOLDER) as (_, state):
        return Student.restore(state)


def is_held_out(sentence: Sentence) -> bool:
    """Whether a sentence of the corpus is kept from the student, for the benchmark to measure it on."""
    return digest(sentence.company or sentence.document) % _HELD_OUT_ONE_IN == 0


def texts_by_kind(data: Path) -> list[list[str]]:
    """The distinct texts of corpus/ and labelled/train/. A file's name, up to any hyphen, is its kind."""
    kinds = defaultdict[str, list[str]](list)
    for name, sentences in read_by_file(data / "corpus").items():
        kinds[name.partition("-")[0]] += [s.text for s in sentences if not is_held_out(s)]
    for name, sentences in read_by_file(data / "labelled" / "train").items():
        kinds[name.partition("-")[0]] += [s.text for s in sentences]
    return [list(dict.fromkeys(texts)) for texts in kinds.values()]


def build_student(
    model: Model, kinds: list[list[str]], seed: int = 0, progress: Progress = silent
) -> Student:
    texts = list(chain.from_iterable(kinds))
    scores = model.predict(texts, portion(progress, 0, 0.4))
    p_factor = np.split(scores[:, 0], np.cumsum([len(kind) for kind in kinds])[:-1])
    spliced = list(dict.fromkeys(_splices(kinds, p_factor, random.Random(seed))))
    targets = np.vstack([scores, model.predict(spliced, portion(progress, 0.4, 0.65))])
    with seeded(seed):
        blank = Student.blank()
    return distil(
        blank,
        texts + spliced,
        targets,
        sampling_weights(targets, model.threshold),
        config=_CONFIG,
        seed=seed,
        progress=portion(progress, 0.65, 1),
    )


def _splices(kinds: list[list[str]], p_factor: list[np.ndarray], rng: random.Random) -> Iterator[str]:
    """The start of one sentence with the end of another, for the kinds of text that are scarce.

    Filings hold few sentences that the model is unsure of, and those are what a student learns from.
    """
    weights = [np.cumsum(0.05 + shares.astype(float) ** 0.5).tolist() for shares in p_factor]

    def cut(kind: int) -> tuple[str, str]:
        phrases = _BETWEEN_PHRASES.split(rng.choices(kinds[kind], cum_weights=weights[kind])[0])
        place = rng.randrange(len(phrases))
        return "".join(phrases[:place]), "".join(phrases[place:])

    for kind, texts in enumerate(kinds):
        for _ in range(min(_ENOUGH_OF_A_KIND - len(texts), _SPLICES_PER_SENTENCE * len(texts), _MAX_SPLICES)):
            other = rng.randrange(len(kinds)) if rng.random() < _FOREIGN_ENDINGS else kind
            beginning, _ = cut(kind)
            _, ending = cut(other)
            yield beginning + ending
