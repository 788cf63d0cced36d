"""The starter's recipe. docs/starter.md says how it was chosen."""

from collections.abc import Iterable, Sequence

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.residual import fit_residual, one_hot
from extractor.base.settings import Settings
from extractor.base.splits import folds
from extractor.classifiers.logistic import Logistic
from extractor.embeddings.characters import CharTfIdf
from extractor.models.training import deduplicate
from extractor.parts import Member
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.sentences import LABELS, Sentence
from extractor.starter.model import STARTER, Starter
from extractor.starter.stack import WINDOW, apply_stack, fit_stack, mean_logits
from extractor.text.analyser import Analyser

_ANALYSER = Analyser("mecab")
_SETTINGS = Settings(epochs=6)
_PENALTY = 0.03
_LINEAR_SHARE = 0.25
_THRESHOLD = 0.4


def build_starter(
    labelled: Sequence[Sentence],
    extra: Sequence[Sentence] = (),
    *,
    fold_count: int = 4,
    networks: int = 2,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Starter, np.ndarray]:
    """The starter, and out-of-fold probabilities for `labelled`.

    The members learn from `extra` too. The stack does not, since those are no fair sample of any text.
    """
    share = fold_count / (fold_count + networks)
    logits = _out_of_fold(labelled, extra, fold_count, seed, portion(progress, 0, share))
    stack = fit_stack(logits, labelled)
    members = _train_members([*labelled, *extra], networks, seed, portion(progress, share, 1))
    starter = Starter(STARTER, members, None, _ANALYSER, _SETTINGS, seed, _shares(networks), stack=stack)
    starter.threshold, starter.window = _THRESHOLD, WINDOW
    starter.notes = {"training": len(labelled) + len(extra)}
    return starter, apply_stack(stack, logits, labelled)


def _shares(networks: int) -> list[float]:
    return [_LINEAR_SHARE] + [(1 - _LINEAR_SHARE) / networks] * networks


def _out_of_fold(
    labelled: Sequence[Sentence], extra: Sequence[Sentence], count: int, seed: int, progress: Progress
) -> np.ndarray:
    """Each sentence's logits, from members that never saw its company."""
    rows = {id(sentence): row for row, sentence in enumerate(labelled)}
    logits = np.zeros((len(labelled), len(LABELS)), np.float32)
    for done, (training, held_out) in enumerate(folds(labelled, count, seed)):
        step_progress = nth_portion(progress, done, count)
        members = _train_members([*training, *extra], 1, seed + done, step_progress)
        examples = Examples.analyse(held_out, _ANALYSER)
        votes = np.array([member.predict(examples) for member in members])
        logits[[rows[id(sentence)] for sentence in held_out]] = mean_logits(votes, _shares(1))
    return logits


def _train_members(
    sentences: Iterable[Sentence], networks: int, seed: int, progress: Progress
) -> list[Member]:
    training = Examples.analyse(deduplicate(sentences), _ANALYSER)
    validation = Examples.analyse([], _ANALYSER)
    data = TrainingData(
        training, validation, corpus=[], analyser=_ANALYSER, clues=[], settings=_SETTINGS, seed=seed
    )
    members = [_train_linear(data)]
    for done in range(networks):
        data.seed = seed + done
        step_progress = nth_portion(progress, done, networks)
        members.append(Member.fit(("word2vec", "bilstm"), data, step_progress))
    return members


def _train_linear(data: TrainingData) -> Member:
    characters, targets = CharTfIdf.fit(data, silent), one_hot(data.training.sentences)
    weights = fit_residual(characters.transform(data.training), np.zeros_like(targets), targets, _PENALTY)
    classifier = Logistic(weights, np.zeros(len(LABELS), np.float32))
    return Member(("characters", "logistic"), characters, classifier, list(LABELS))
