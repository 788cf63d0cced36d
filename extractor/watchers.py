"""Kondo et al., section 2.2.3: find what reads like an Economy Watchers comment, then learn from it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from extractor.base.examples import labels_of
from extractor.base.splits import sample
from extractor.errors import InputError
from extractor.methods import PAPER
from extractor.models.decision import best_threshold
from extractor.models.model import Model
from extractor.models.training import excluding, split_validation, train, train_on_split
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.sentences import FACTOR, WRONG, Sentence
from extractor.starter.adapting import adapt
from extractor.starter.model import Starter
from extractor.text.analyser import Analyser


class Mix(NamedTuple):
    """The sentences to add, for each labelled one."""

    survey: float
    corpus: float


PAPER_MIX = Mix(15_875 / 24_056, 24_390 / 24_056)
"""Table 1."""

_MIXES = [Mix(0.0, 0.0), Mix(0.0, 0.25), Mix(0.1, 0.25), Mix(0.25, 0.5), PAPER_MIX]
_MIN_GAIN = 0.01
_MIN_SAMPLED = 2


def train_similarity(
    survey: Iterable[Sentence],
    corpus: Iterable[Sentence],
    *,
    size: int = 30_000,
    analyser: Analyser | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """The ensemble on equally many sentences of each kind. p_factor says how survey-like a sentence is."""
    from_survey, from_corpus = sample(survey, size, seed), sample(corpus, size, seed)
    size = min(len(from_survey), len(from_corpus))
    if size < _MIN_SAMPLED:
        raise InputError(
            "This needs both Economy Watchers comments and sentences of your own. Import both first."
        )
    sentences = _labelled_as(FACTOR, from_survey[:size]) + _labelled_as(WRONG, from_corpus[:size])
    # The two sources are easy to tell apart, and the model only has to rank.
    settings = {"threshold": 0.5, "window": 0, "epochs": 2, "equal_shares": True}
    model = train(sentences, analyser=analyser, seed=seed, settings=settings, progress=progress)
    model.notes = {"survey": size, "corpus": size}
    return model


def train_final(
    labelled: Iterable[Sentence],
    survey: Iterable[Sentence],
    corpus: Iterable[Sentence],
    *,
    base: Starter | Literal["starter"] | None = "starter",
    validation: Iterable[Sentence] = (),
    preset: str | None = None,
    analyser: Analyser | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """The ensemble on the labels, plus survey sentences taken for factors and corpus sentences for wrong.

    It is built on `base`, as in `adapt`. How many are added is chosen on validation sentences, and without
    enough of those, none are. The paper's preset has no base, and adds the paper's shares.
    """
    labelled, validation, analyser = list(labelled), list(validation), analyser or Analyser()
    known = {sentence.text for sentence in labelled + validation}
    kept, held = split_validation(labelled, validation, seed)

    def pool(label: str, sentences: Iterable[Sentence], share: float) -> list[Sentence]:
        new = (sentence for sentence in sentences if sentence.text not in known)
        return _labelled_as(label, sample(new, round(share * len(kept)), seed))

    survey_pool = pool(FACTOR, survey, PAPER_MIX.survey)
    corpus_pool = pool(WRONG, corpus, PAPER_MIX.corpus)

    def additions(mix: Mix) -> tuple[list[Sentence], list[Sentence]]:
        return survey_pool[: round(mix.survey * len(kept))], corpus_pool[: round(mix.corpus * len(kept))]

    def fit(mix: Mix, method: str, step_progress: Progress) -> Model:
        from_survey, from_corpus = additions(mix)
        # The added sentences have no true labels, so none of them may be held out to validate on.
        split = kept + from_survey + from_corpus, held
        return train_on_split(
            split, method, analyser=analyser, seed=seed, preset=preset, progress=step_progress
        )

    def fit_on_starter(training: list[Sentence], held_out: list[Sentence], start: float, end: float) -> Model:
        step_progress = portion(progress, start, end)
        return adapt(
            training, base=base, validation=held_out, analyser=analyser, seed=seed, progress=step_progress
        )

    mix = PAPER_MIX if preset == PAPER else _best_mix(fit, held, portion(progress, 0, 0.3))
    count = len(kept)
    if preset or base is None:
        model = fit(mix, "ensemble", portion(progress, 0.3, 1))
    elif any(mix):
        # What helps a method that knows only the labels may mislead the starter, which knows far more.
        model = fit_on_starter(kept, held, 0.3, 0.6)
        mixed = fit_on_starter([*kept, *chain(*additions(mix))], held, 0.6, 1)
        if _f1(mixed, held) - _MIN_GAIN > _f1(model, held):
            model = mixed
        else:
            mix = _MIXES[0]
    else:
        model, count = fit_on_starter(labelled, validation, 0.3, 1), len(excluding(labelled, validation))
    from_survey, from_corpus = additions(mix)
    model.notes = {"labelled": count, "survey": len(from_survey), "corpus": len(from_corpus)}
    return model


def _f1(model: Model, held: list[Sentence]) -> float:
    return best_threshold(model.predict(held)[:, 0], np.equal(labels_of(held), FACTOR))[1]


def _best_mix(fit: Callable[[Mix, str, Progress], Model], held: list[Sentence], progress: Progress) -> Mix:
    """Judged by the ensemble's two linear members, which take seconds. A near tie adds nothing."""
    if not held:
        return _MIXES[0]
    factors = np.equal(labels_of(held), FACTOR)
    f1_of = {}
    for done, mix in enumerate(_MIXES):
        step_progress = nth_portion(progress, done, len(_MIXES))
        models = (
            fit(mix, "tfidf-lr", portion(step_progress, 0, 0.7)),
            fit(mix, "swem-lr", portion(step_progress, 0.7, 1)),
        )
        scores = np.mean([model.predict(held)[:, 0] for model in models], axis=0)
        _, f1 = best_threshold(scores, factors)
        f1_of[mix] = f1 - _MIN_GAIN if any(mix) else f1
    return max(f1_of, key=lambda mix: f1_of[mix])


def _labelled_as(label: str, sentences: Iterable[Sentence]) -> list[Sentence]:
    return [replace(sentence, label=label) for sentence in sentences]
