"""Teaching a copy of the starter a project's labels: each member goes on learning from where it stopped."""

import copy
import math
from dataclasses import replace
from typing import Any

from extractor.classifiers.logistic import Logistic
from extractor.examples import Examples, Lesson
from extractor.parts import Member
from extractor.progress import Progress, portion
from extractor.residual import fit_residual, one_hot
from extractor.sentences import LABELS
from extractor.settings import Settings
from extractor.splits import Split
from extractor.starter.model import Starter

_PENALTY = 0.03
_LEARNING_RATE = 0.002
_EPOCHS = 4
_MOST_SENTENCES_READ = 100_000
_HALFWAY_LABELS = 50
"""With this many labels, a network moves half of the way from its old weights to its new ones."""


def taught(starter: Starter, split: Split, seed: int, progress: Progress) -> Starter:
    training, validation = (Examples.analyse(sentences, starter.analyser) for sentences in split)
    epochs = min(_EPOCHS, math.ceil(_MOST_SENTENCES_READ / len(training.sentences)))
    settings = Settings(epochs=epochs, learning_rate=_LEARNING_RATE)
    lesson = Lesson(training, validation, [], starter.analyser, [], settings, seed)
    lesson.classes = list(LABELS)  # Even those that nobody has used yet.
    members, count = [], len(starter.members)
    for done, member in enumerate(starter.members):
        teach = _teach_linear if isinstance(member.classifier, Logistic) else _teach_network
        report = portion(progress, done / count, (done + 1) / count)
        members.append(replace(member, classifier=teach(member, lesson, report)))
    return replace(starter, members=members)


def _teach_linear(member: Member, lesson: Lesson, progress: Progress) -> Logistic:
    old: Any = member.classifier
    features = member.features.transform(lesson.training)
    logits = features @ old.weights + old.bias
    change = fit_residual(features, logits, one_hot(lesson.training.sentences), _PENALTY)
    progress(1)
    return Logistic(old.weights + change, old.bias)


def _teach_network(member: Member, lesson: Lesson, progress: Progress) -> Any:
    """Fine-tuning, then a step back towards the old weights (Wortsman et al. 2022), so that little is lost."""
    from extractor.classifiers.descent import descend
    from extractor.networks import seeded

    old: Any = member.classifier
    network, count = copy.deepcopy(old).train(), len(lesson.training.sentences)
    inputs = member.features.transform(lesson.training), member.features.transform(lesson.validation)
    with seeded(lesson.seed):
        descend(network, *inputs, lesson, progress)
    for new_weights, old_weights in zip(network.parameters(), old.parameters(), strict=True):
        new_weights.data.lerp_(old_weights.data, _HALFWAY_LABELS / (_HALFWAY_LABELS + count))
    return network.eval()
