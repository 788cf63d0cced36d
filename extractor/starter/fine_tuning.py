"""Fine-tuning a copy of the starter on a project's labels: each member goes on learning from where it stopped."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.residual import fit_residual, logits_of, one_hot
from extractor.base.settings import Settings
from extractor.base.splits import Split, sample
from extractor.classifiers.logistic import Logistic
from extractor.parts import Member
from extractor.progress import Progress, nth_portion
from extractor.sentences import LABELS, Sentence
from extractor.starter.model import Starter

_PENALTY = 0.03
_LEARNING_RATE = 0.0006
_VECTOR_RATE = 0.002
_EPOCHS = 4
_MAX_SENTENCES_READ = 100_000
_HALFWAY_LABELS = 100
"""At this effective label count, a network moves half of the way from its old weights to its new ones."""
_LABELS_PER_NAT = 3
_SAMPLED_FOR_SURPRISE = 1_000


def effective_label_count(starter: Starter, labelled: Sequence[Sentence]) -> float:
    """The number of labels, and more where they surprise the starter more than it expects to be surprised.

    So a few labels that agree with it change little, while those of another guideline soon prevail.
    """
    sentences = sample(labelled, _SAMPLED_FOR_SURPRISE)
    scores = starter.predict(sentences)
    excess = float((logits_of(scores) * (scores - one_hot(sentences))).sum())
    return len(labelled) + _LABELS_PER_NAT * max(excess, 0)


def fine_tune(
    starter: Starter, split: Split, effective_labels: float, seed: int, progress: Progress
) -> Starter:
    training, validation = (Examples(sentences, starter.analyser) for sentences in split)
    epochs = min(_EPOCHS, math.ceil(_MAX_SENTENCES_READ / len(training.sentences)))
    settings = Settings(epochs=epochs, learning_rate=_LEARNING_RATE)
    data = TrainingData(
        training, validation, corpus=[], analyser=starter.analyser, clues=[], settings=settings, seed=seed
    )
    data.classes = list(LABELS)  # Even those that nobody has used yet.
    members, count = [], len(starter.members)
    for done, member in enumerate(starter.members):
        tune = _BY_CLASSIFIER[member.names[1]]
        classifier = tune(member, data, effective_labels, nth_portion(progress, done, count))
        members.append(replace(member, classifier=classifier))
    return replace(starter, members=members)


def _fine_tune_linear(
    member: Member, data: TrainingData, effective_labels: float, progress: Progress
) -> Logistic:
    old: Any = member.classifier
    features = member.features.transform(data.training)
    logits = features @ old.weights + old.bias
    change = fit_residual(features, logits, one_hot(data.training.sentences), _PENALTY)
    return Logistic(old.weights + change, old.bias)


def _fine_tune_phrases(
    member: Member, data: TrainingData, effective_labels: float, progress: Progress
) -> Any:
    from torch import Tensor, nn

    from extractor.phrases import training
    from extractor.phrases.network import PhraseLstm
    from extractor.phrases.ngrams import CharNgrams

    old: Any = member.classifier
    targets = old.tensor(data.targets(data.training))

    def loss(network: PhraseLstm, batch: CharNgrams, rows: np.ndarray) -> Tensor:
        return nn.functional.cross_entropy(network(batch), targets[rows], reduction="sum")

    config = training.FineTuning(_EPOCHS, _LEARNING_RATE, _VECTOR_RATE, _HALFWAY_LABELS)
    ngrams = member.features.transform(data.training)
    return training.fine_tune(old, ngrams, loss, config, effective_labels, data.seed, progress)


def _fine_tune_words(member: Member, data: TrainingData, effective_labels: float, progress: Progress) -> Any:
    """The networks of the starter of 0.1.0, which the projects that began with it may go on building on."""
    from extractor.base.networks import seeded
    from extractor.classifiers.training_loop import train_network

    old: Any = member.classifier
    network = copy.deepcopy(old).train()
    inputs = member.features.transform(data.training), member.features.transform(data.validation)
    with seeded(data.seed):
        train_network(network, *inputs, data, progress)
    for new_weights, old_weights in zip(network.parameters(), old.parameters(), strict=True):
        new_weights.data.lerp_(old_weights.data, _HALFWAY_LABELS / (_HALFWAY_LABELS + effective_labels))
    return network.eval()


_BY_CLASSIFIER = {
    "logistic": _fine_tune_linear,
    "phrase-lstm": _fine_tune_phrases,
    "bilstm": _fine_tune_words,
}
