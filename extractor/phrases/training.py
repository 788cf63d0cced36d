"""What every training of a phrase network shares."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from torch import Tensor, nn

from extractor.base.networks import seeded
from extractor.base.optimising import epochs_of, optimise
from extractor.phrases.network import PhraseEncoder
from extractor.phrases.ngrams import CharNgrams
from extractor.progress import Progress

TEMPERATURE = 2

_MIN_BATCHES, _MAX_BATCH_PHRASES = 10, 2_000
_UNKNOWN_SHARE = 0.1

N = TypeVar("N", bound=PhraseEncoder)


class FineTuning(NamedTuple):
    epochs: int
    rate: float
    vector_rate: float
    halfway_labels: int
    """With this many labels, a network moves half of the way from its old weights to its new ones."""
    dropout: float = 0.1
    max_sentences_read: int = 100_000


def learning_rates(
    network: PhraseEncoder, rate: float, vector_rate: float
) -> list[tuple[nn.Parameter, float]]:
    """The vectors need a rate of their own, since most n-grams are met seldom."""
    return [
        (weights, vector_rate if weights is network.vectors else rate) for weights in network.parameters()
    ]


def with_unknowns(ngrams: CharNgrams, share: float, rng: np.random.Generator) -> CharNgrams:
    """Some n-grams made unknown, as they will be in unfamiliar text."""
    return replace(ngrams, ids=ngrams.ids * (rng.random(ngrams.ids.shape, np.float32) >= share))


def distillation_loss(logits: Tensor, probabilities: Tensor) -> Tensor:
    """Hinton et al. (2015): both sides are softened, so that the unlikely labels teach something too."""
    softened = probabilities ** (1 / TEMPERATURE)
    softened = softened / softened.sum(dim=1, keepdim=True)
    return nn.functional.cross_entropy(logits / TEMPERATURE, softened, reduction="sum")


def fine_tune(
    old: N,
    ngrams: CharNgrams,
    loss: Callable[[N, CharNgrams, np.ndarray], Tensor],
    config: FineTuning,
    labels: float,
    seed: int,
    progress: Progress,
) -> N:
    """A copy that went on learning, then stepped back towards the old weights (WiSE-FT), to forget little.

    `loss` gets the copy, a batch, and the batch's rows in `ngrams`.
    """
    network, rng = copy.deepcopy(old).train(), np.random.default_rng(seed)
    network.dropout.p = config.dropout
    epochs = min(config.epochs, math.ceil(config.max_sentences_read / len(ngrams)))
    size = min(_MAX_BATCH_PHRASES, int(ngrams.phrase_counts.sum()) // _MIN_BATCHES)
    with seeded(seed):
        optimise(
            learning_rates(network, config.rate, config.vector_rate),
            epochs_of(ngrams.phrase_counts, size, epochs, rng),
            lambda rows: loss(network, with_unknowns(ngrams.select(rows), _UNKNOWN_SHARE, rng), rows),
            progress,
        )
    for new_weights, old_weights in zip(network.parameters(), old.parameters(), strict=True):
        new_weights.data.lerp_(old_weights.data, config.halfway_labels / (config.halfway_labels + labels))
    return network.rounded()
