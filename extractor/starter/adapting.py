"""A project's model: a method trained on the project's labels, built on the starter."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

import numpy as np

from extractor.base.examples import labels_of
from extractor.base.residual import one_hot
from extractor.base.splits import sample
from extractor.models.decision import RawScores, member_shares
from extractor.models.model import Model
from extractor.models.training import excluding, split_validation, train_on_split
from extractor.progress import Progress, portion, silent
from extractor.sentences import Sentence
from extractor.starter import load_starter
from extractor.starter.adapted import Adapted, sharpened
from extractor.starter.datasets import fictional_notes
from extractor.starter.fine_tuning import effective_label_count, fine_tune
from extractor.starter.model import Starter
from extractor.text.analyser import Analyser

_FIRST_RETRAIN, _LONGEST_WAIT = 20, 1_000
_MIN_TO_HOLD_OUT = 2_000
_CHOSEN_SHARE = 0.25
"""Unvalidated, `train` cuts at the share of factors. One above this tells of the queue, not of the text."""
_HALFWAY_LABELS = 300
"""With no labels to validate on, the method's share grows towards one half, and is a quarter at this many
effective labels."""
_SHARPNESSES = [step / 10 for step in range(8, 41)]
SAMPLED_FOR_SHARPNESS = 400


def adapt(
    sentences: Iterable[Sentence],
    method: str = "ensemble",
    *,
    base: Starter | Literal["starter"] | None = "starter",
    validation: Iterable[Sentence] = (),
    corpus: Iterable[Sentence] = (),
    analyser: Analyser | None = None,
    seed: int = 0,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """`train`, on top of `base`, for labels that a queue may have chosen. `options` go to `train`."""
    labelled, validation, corpus = list(sentences), list(validation), list(corpus)
    training, held_out = split_validation(labelled, validation, seed)
    if not (validation or preset):
        # Chosen labels are all hard cases, and few have neighbours: they mislead any choice made on them.
        settings = {"context_weight": 0, **(settings or {})}
        if len(labelled) < _MIN_TO_HOLD_OUT:
            training, held_out = labelled, []
    split = training, held_out
    own = train_on_split(
        split,
        method,
        corpus=corpus,
        analyser=analyser or Analyser(),
        seed=seed,
        preset=preset,
        settings=settings,
        progress=portion(progress, 0, 0.6) if base else progress,
        **options,
    )
    if base is None:
        if not (held_out or own.settings.threshold) and own.threshold > _CHOSEN_SHARE:
            own.threshold = 0.5
        return own
    original = load_starter() if isinstance(base, str) else base
    effective_labels = effective_label_count(original, training)
    starter = fine_tune(original, split, effective_labels, seed, portion(progress, 0.6, 0.98))
    model = Adapted(
        **vars(own), base=starter, base_share=_base_share(starter, own, effective_labels, held_out)
    )
    model.window = max(own.window, starter.window)
    model.threshold = own.settings.threshold or starter.threshold
    if held_out:
        model.sharpness = _best_sharpness(model, held_out)
    else:
        model.sharpness = _sharpness_like(original, model, excluding(corpus, training))
    progress(1)
    return model


def _best_sharpness(model: Adapted, held_out: Sequence[Sentence]) -> float:
    """The one under which the validation labels are likeliest."""
    mixed, truth = model.predict(held_out), one_hot(held_out)
    return max(_SHARPNESSES, key=lambda power: (truth * np.log(sharpened(mixed, power) + 1e-3)).sum())


def _sharpness_like(starter: Starter, model: Adapted, unlabelled: Sequence[Sentence]) -> float:
    """The one that makes the model as confident as the calibrated starter, on text that it was not trained on."""
    sentences = sample(unlabelled or chain(*fictional_notes().values()), SAMPLED_FOR_SHARPNESS)
    mixed, wanted = model.predict(sentences), starter.predict(sentences).max(axis=1).mean()
    return min(_SHARPNESSES, key=lambda power: abs(sharpened(mixed, power).max(axis=1).mean() - wanted))


def _base_share(starter: Starter, own: Model, effective_labels: float, held_out: Sequence[Sentence]) -> float:
    if not held_out:
        return 1 - effective_labels**2 / (effective_labels**2 + _HALFWAY_LABELS**2) / 2
    votes = np.array([starter.predict(held_out), own.predict(held_out)])
    return member_shares(RawScores(held_out, votes, np.ones(len(held_out), bool)), labels_of(held_out))[0]


def labels_between_retrains(total: int) -> int:
    """How many more labels to wait for, when the last training had `total`: 20, then half as many again."""
    return min(max(math.ceil(total / 2), _FIRST_RETRAIN), _LONGEST_WAIT)
