"""A project whose annotator answers from a file of labels, on the schedule that the app keeps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from extractor import quick, selection
from extractor.base.splits import sample
from extractor.models.model import Model
from extractor.sentences import LABELS, Sentence
from extractor.starter.adapting import adapt, labels_between_retrains
from extractor.starter.model import Starter
from extractor.text.analyser import Analyser
from extractor.text.identity import fold

_POOL = 3_000
_LABELS_BETWEEN_REFITS = 10

Strategy = Callable[[Sequence[Sentence], Starter | None, Sequence[int], int], Iterator[Model]]
"""From the corpus, the base, rising numbers of labels and a seed, to the model at each of those numbers."""


def retrain(labelled: Sequence[Sentence], base: Starter | None, seed: int) -> Model:
    return adapt(labelled, base=base, analyser=Analyser("mecab"), seed=seed)


def _distinct(corpus: Sequence[Sentence]) -> list[Sentence]:
    """The queue skips text that is labelled already."""
    return list({fold(sentence.text): sentence for sentence in corpus}.values())


def at_random(
    corpus: Sequence[Sentence], base: Starter | None, stops: Sequence[int], seed: int
) -> Iterator[Model]:
    order = sample(_distinct(corpus), stops[-1], seed)
    return (retrain(order[:stop], base, seed) for stop in stops)


def by_teaching(
    corpus: Sequence[Sentence], base: Starter | None, stops: Sequence[int], seed: int
) -> Iterator[Model]:
    model: Model | None = base
    unlabelled, labelled, due = _distinct(corpus), list[Sentence](), 0
    while len(labelled) < stops[-1]:
        if len(labelled) == due:
            due += labels_between_retrains(due)
        until = min(due, *(stop for stop in stops if stop > len(labelled)))
        pool = sample(unlabelled, _POOL, seed + len(labelled))
        labelled += _label(pool, model, until - len(labelled), seed)
        done = set(map(id, labelled))
        unlabelled = [sentence for sentence in unlabelled if id(sentence) not in done]
        model = retrain(labelled, base, seed)
        if len(labelled) in stops:
            yield model


def _label(pool: list[Sentence], model: Model | None, count: int, seed: int) -> list[Sentence]:
    """What the queue serves between two retrains. It sees a label only after choosing its sentence."""
    hidden = [replace(sentence, label=None) for sentence in pool]
    scores = model.predict(hidden) if model else np.full((len(pool), len(LABELS)), 1 / len(LABELS))
    taken: list[int] = []
    while len(taken) < count:
        rest = np.setdiff1d(range(len(pool)), taken)
        waiting = [hidden[row] for row in rest]
        corrected = quick.correct([pool[row] for row in taken], scores[taken], waiting, scores[rest])
        wanted = min(_LABELS_BETWEEN_REFITS, count - len(taken))
        taken += rest[selection.teach(waiting, corrected, wanted, seed + len(taken))].tolist()
    return [pool[row] for row in taken]
