"""From labelled sentences to a model."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from extractor.base.context import neighbours
from extractor.base.examples import Examples, TrainingData, labels_of
from extractor.base.settings import check_number
from extractor.base.splits import Split, hold_out
from extractor.errors import InputError
from extractor.methods import method_named
from extractor.models.decision import choose_decision, member_shares, unvalidated_threshold
from extractor.models.model import Model
from extractor.parts import Member, part_class
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.rules.clues import default_clues
from extractor.sentences import FACTOR, Sentence
from extractor.text.analyser import Analyser

_HELD_OUT_SHARE = 0.1
_MIN_PER_CLASS = 15
"""With fewer factors than this, or fewer others, validation says more about chance than about the model."""


def train(
    sentences: Iterable[Sentence],
    method: str = "ensemble",
    *,
    validation: Iterable[Sentence] = (),
    corpus: Iterable[Sentence] = (),
    analyser: Analyser | None = None,
    clues: Iterable[str] | None = None,
    seed: int = 0,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Model:
    """Train one of `METHODS`. docs/library.md describes the arguments."""
    return train_on_split(
        split_validation(list(sentences), list(validation), seed),
        method,
        corpus=corpus,
        analyser=analyser or Analyser(),
        clues=clues,
        seed=seed,
        preset=preset,
        settings=settings,
        progress=progress,
    )


def train_on_split(
    split: Split,
    method: str,
    *,
    corpus: Iterable[Sentence] = (),
    analyser: Analyser,
    clues: Iterable[str] | None = None,
    seed: int,
    preset: str | None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress,
) -> Model:
    """`train`, for a caller that has already decided what is trained on and what validates."""
    definition = method_named(method)
    training, validation = split
    chosen = definition.settings(preset, settings)
    check_number("seed", seed)
    data = TrainingData(
        training=Examples.analyse(deduplicate(training), analyser, portion(progress, 0, 0.15)),
        validation=Examples.analyse(validation, analyser, portion(progress, 0.15, 0.17)),
        corpus=excluding(corpus, [*training, *validation]),
        analyser=analyser,
        clues=default_clues() if clues is None else list(clues),
        settings=chosen,
        seed=seed,
    )
    if not any(data.training.words):
        raise InputError("The labelled sentences hold no words. Check that the text column is the right one.")
    fitting, count = portion(progress, 0.17, 0.95), len(definition.members)
    members = [
        Member.fit(names, data, nth_portion(fitting, done, count))
        for done, names in enumerate(definition.members)
    ]
    sentence_filter = None
    if definition.filter:
        sentence_filter = part_class(definition.filter).fit(data, portion(progress, 0.95, 0.97))
    model = Model(
        method,
        members,
        sentence_filter,
        analyser,
        chosen,
        seed,
        shares=[1 / count] * count,
        window=chosen.window,
    )
    model.notes = {"training": len(training), "validation": len(validation)}
    if validation:
        _validate(model, validation, data.corpus, portion(progress, 0.97, 1))
    else:
        model.threshold = chosen.threshold or unvalidated_threshold(labels_of(training))
        model.context_weight = chosen.context_weight or 0.0
    if not (model.context_weight and chosen.window):
        model.window, model.context_weight = 0, 0.0
    progress(1)
    return model


def _can_validate(sentences: Sequence[Sentence]) -> bool:
    factors = labels_of(sentences).count(FACTOR)
    return min(factors, len(sentences) - factors) >= _MIN_PER_CLASS


def excluding(sentences: Iterable[Sentence], others: Iterable[Sentence]) -> list[Sentence]:
    reserved = {(s.document, s.position, s.text) for s in others}
    return [s for s in sentences if (s.document, s.position, s.text) not in reserved]


def split_validation(sentences: list[Sentence], validation: list[Sentence], seed: int) -> Split:
    """The sentences to train on, and those to validate on: the ones given, some held out, or none."""
    sentences = excluding(sentences, validation)
    classes = set(labels_of(sentences))
    if len(classes) < 2:
        raise InputError(
            "Training needs sentences with at least two different labels. Label some more first."
        )
    if _can_validate(validation):
        return sentences, validation
    kept, held = hold_out(sentences, _HELD_OUT_SHARE, seed)
    if _can_validate(held + validation) and set(labels_of(kept)) == classes:
        return kept, held + validation
    return sentences, []


def deduplicate(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Boilerplate teaches nothing the second time."""
    return list({(sentence.text, sentence.label): sentence for sentence in sentences}.values())


def _validate(
    model: Model, validation: list[Sentence], corpus: Sequence[Sentence], progress: Progress
) -> None:
    """Make the choices of decision.py. The corpus may hold validation sentences' neighbours."""
    scored = [*validation, *neighbours(validation, corpus, model.settings.window)]
    raw, labels = model.score_alone(scored, progress), labels_of(validation)
    if not model.settings.equal_shares:
        model.shares = member_shares(raw, labels)
    model.threshold, model.context_weight = choose_decision(raw, labels, model.shares, model.settings)
