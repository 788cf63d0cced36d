"""Distilling the teachers into the starter's network, and then into the cause model's."""

import numpy as np
import torch
from torch import Tensor

from extractor.base.optimising import epochs_of, optimise
from extractor.causes.network import CauseTagger
from extractor.causes.tags import tag_loss
from extractor.phrases.network import PhraseLstm, PhraseShape
from extractor.phrases.ngrams import CharNgrams
from extractor.phrases.training import distillation_loss, learning_rates, with_unknowns
from extractor.progress import Progress
from extractor.starter.teaching.teacher import Targets

_BATCH_PHRASES = 24_000
_MIN_BATCHES = 30
_RATE, _VECTOR_RATE = 0.004, 0.004
_UNKNOWN_SHARE = 0.08
_DROPOUT = 0.05
_TAG_WEIGHT = 0.04


def distil_labels(
    shape: PhraseShape, ngrams: CharNgrams, targets: Targets, epochs: int, seed: int, progress: Progress
) -> tuple[PhraseLstm, CauseTagger]:
    """The causes are a second task, so the two networks that come back share all but their last layers."""
    network, tagger = PhraseLstm.untrained(shape).train(), CauseTagger.untrained(shape)
    tagger.vectors, tagger.norm, tagger.lstms = network.vectors, network.norm, network.lstms
    network.dropout.p, rng = _DROPOUT, np.random.default_rng(seed)

    def loss(rows: np.ndarray) -> Tensor:
        chosen = with_unknowns(ngrams.select(rows), _UNKNOWN_SHARE, rng)
        labels, tags = (
            targets.labels[network.tensor(rows)],
            targets.tags[network.tensor(ngrams.positions(rows))],
        )
        states, steps = network.encode(chosen)
        of_tags = tag_loss(tagger.tag(chosen, states), tags)
        return distillation_loss(network.classify(states, steps), labels) + _TAG_WEIGHT * of_tags

    rates = dict(learning_rates(network, _RATE, _VECTOR_RATE) + learning_rates(tagger, _RATE, _VECTOR_RATE))
    optimise(rates.items(), _batches(ngrams, epochs, rng), loss, progress)
    return network.rounded(), tagger.rounded()


def distil_causes(
    tagger: CauseTagger, ngrams: CharNgrams, targets: Targets, epochs: int, seed: int, progress: Progress
) -> CauseTagger:
    """Go on with the causes alone, and with the sentences that are likely to have some."""
    tagger.train()
    tagger.dropout.p, rng = _DROPOUT, np.random.default_rng(seed)
    chances = targets.labels[:, 0].sqrt()

    def loss(rows: np.ndarray) -> Tensor:
        chosen = with_unknowns(ngrams.select(rows), _UNKNOWN_SHARE, rng)
        # The chance of being read already weighs each sentence, so the targets' own weight is taken out.
        weights = torch.repeat_interleave(
            chances[tagger.tensor(rows)], tagger.tensor(np.diff(chosen.starts)), output_size=len(chosen.codes)
        )
        tags = targets.tags[tagger.tensor(ngrams.positions(rows))] / weights[:, None]
        return tag_loss(tagger(chosen), tags)

    batches = _batches(ngrams, epochs, rng, chances.cpu().numpy())
    optimise(learning_rates(tagger, _RATE, _VECTOR_RATE), batches, loss, progress)
    return tagger.rounded()


def _batches(
    ngrams: CharNgrams, epochs: int, rng: np.random.Generator, chances: np.ndarray | None = None
) -> list[np.ndarray]:
    size = min(_BATCH_PHRASES, int(ngrams.phrase_counts.sum()) // _MIN_BATCHES)
    return epochs_of(ngrams.phrase_counts, size, epochs, rng, chances)
