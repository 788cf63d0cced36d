"""Teaching a copy of the starter a project's labels: each member goes on learning from where it stopped."""

import copy
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from extractor.base.examples import Examples, Lesson
from extractor.base.residual import fit_residual, logits_of, one_hot
from extractor.base.settings import Settings
from extractor.base.splits import Split, sample
from extractor.classifiers.logistic import Logistic
from extractor.parts import Member
from extractor.progress import Progress, portion
from extractor.sentences import LABELS, Sentence
from extractor.starter.model import Starter

_PENALTY = 0.03
_LEARNING_RATE = 0.0006
_EPOCHS = 4
_MOST_SENTENCES_READ = 100_000
_HALFWAY_EVIDENCE = 100
"""With this much, a network moves half of the way from its old weights to its new ones."""
_LABELS_A_NAT = 3
_SAMPLED_FOR_SURPRISE = 1_000


def weigh_evidence(starter: Starter, labelled: Sequence[Sentence]) -> float:
    """The number of labels, and more where they surprise the starter more than it expects to be surprised.

    So a few labels that agree with it change little, while those of another guideline soon prevail.
    """
    sentences = sample(labelled, _SAMPLED_FOR_SURPRISE)
    scores = starter.predict(sentences)
    excess = float((logits_of(scores) * (scores - one_hot(sentences))).sum())
    return len(labelled) + _LABELS_A_NAT * max(excess, 0)


def taught(starter: Starter, split: Split, evidence: float, seed: int, progress: Progress) -> Starter:
    training, validation = (Examples.analyse(sentences, starter.analyser) for sentences in split)
    epochs = min(_EPOCHS, math.ceil(_MOST_SENTENCES_READ / len(training.sentences)))
    settings = Settings(epochs=epochs, learning_rate=_LEARNING_RATE)
    lesson = Lesson(training, validation, [], starter.analyser, [], settings, seed)
    lesson.classes = list(LABELS)  # Even those that nobody has used yet.
    members, count = [], len(starter.members)
    for done, member in enumerate(starter.members):
        if isinstance(member.classifier, Logistic):
            classifier = _teach_linear(member, lesson)
        else:
            report = portion(progress, done / count, (done + 1) / count)
            classifier = _teach_network(member, lesson, evidence, report)
        members.append(replace(member, classifier=classifier))
    return replace(starter, members=members)


def _teach_linear(member: Member, lesson: Lesson) -> Logistic:
    old: Any = member.classifier
    features = member.features.transform(lesson.training)
    logits = features @ old.weights + old.bias
    change = fit_residual(features, logits, one_hot(lesson.training.sentences), _PENALTY)
    return Logistic(old.weights + change, old.bias)


def _teach_network(member: Member, lesson: Lesson, evidence: float, progress: Progress) -> Any:
    """Fine-tuning, then a step back towards the old weights (WiSE-FT), so that little is forgotten."""
    from extractor.base.networks import seeded
    from extractor.classifiers.descent import descend

    old: Any = member.classifier
    network = copy.deepcopy(old).train()
    inputs = member.features.transform(lesson.training), member.features.transform(lesson.validation)
    with seeded(lesson.seed):
        descend(network, *inputs, lesson, progress)
    for new_weights, old_weights in zip(network.parameters(), old.parameters(), strict=True):
        new_weights.data.lerp_(old_weights.data, _HALFWAY_EVIDENCE / (_HALFWAY_EVIDENCE + evidence))
    return network.eval()
