"""Distilling the teachers into the starter's network and the cause model's."""

import numpy as np
from torch import Tensor

from extractor.base.networks import mixed_precision
from extractor.base.optimising import epochs_of, optimise
from extractor.causes.network import CauseTagger
from extractor.causes.tags import tag_loss
from extractor.embeddings.pretrained import WORD2VEC, read_pretrained
from extractor.embeddings.word2vec import WordVectors
from extractor.phrases.network import PhraseLstm, PhraseShape
from extractor.phrases.ngrams import MAX_N, CharNgrams
from extractor.phrases.table import NgramTable
from extractor.phrases.training import distillation_loss, learning_rates, with_unknowns
from extractor.progress import Progress
from extractor.starter.teaching.teacher import Targets

_UNITS, _LAYERS = 128, 2
_BATCH_PHRASES, _MIN_BATCHES = 4_500, 30
_RATE, _VECTOR_RATE = 0.004, 0.005
_WORD_SPREAD = 0.15
_UNKNOWN_SHARE = 0.06
_TAG_WEIGHT = 0.04


def untrained_student(table: NgramTable) -> PhraseLstm:
    """Each n-gram starts from the word2vec vectors of the words that hold it, the shortest counting most."""
    words = read_pretrained(WORD2VEC, "", WordVectors.restore)
    ngrams = table.read(words.words)
    sizes = np.diff(ngrams.starts)
    word = np.repeat(np.arange(len(sizes)), sizes)
    place, length = np.arange(len(word)) - ngrams.starts[word], sizes[word] - 2
    longest = length.clip(1, MAX_N)
    inside = np.flatnonzero((place >= longest) & (place <= length))
    rows, shares = ngrams.ids[inside, longest[inside] - 1], 1 / (length - longest + 1)[inside]
    sums = np.zeros((len(table), words.table.shape[1]), np.float32)
    np.add.at(sums, rows, words.table[1 + word[inside]] * (shares**3)[:, None])
    means = sums / (np.bincount(rows, shares**2, len(table)) + 1e-6)[:, None]
    network = PhraseLstm.untrained(PhraseShape(*sums.shape, _UNITS, _LAYERS))
    network.vectors.data[1:] += _WORD_SPREAD * network.tensor(means[1:])
    return network


def distil(
    network: PhraseLstm, ngrams: CharNgrams, targets: Targets, epochs: int, seed: int, progress: Progress
) -> tuple[PhraseLstm, CauseTagger]:
    """The causes are a second task, so the two networks that come back share all but their last layers."""
    tagger, rng = CauseTagger.untrained(network.train().shape), np.random.default_rng(seed)
    tagger.vectors, tagger.norm, tagger.lstms = network.vectors, network.norm, network.lstms

    def loss(rows: np.ndarray) -> Tensor:
        chosen = with_unknowns(ngrams.select(rows), _UNKNOWN_SHARE, rng)
        labels, tags = (
            targets.labels[network.tensor(rows)],
            targets.tags[network.tensor(ngrams.positions(rows))],
        )
        with mixed_precision():
            states, steps = network.encode(chosen)
            label_logits, tag_logits = network.classify(states, steps), tagger.tag(chosen, states)
        return distillation_loss(label_logits.float(), labels) + _TAG_WEIGHT * tag_loss(tag_logits, tags)

    rates = dict(learning_rates(network, _RATE, _VECTOR_RATE) + learning_rates(tagger, _RATE, _VECTOR_RATE))
    size = min(_BATCH_PHRASES, int(ngrams.phrase_counts.sum()) // _MIN_BATCHES)
    optimise(rates.items(), epochs_of(ngrams.phrase_counts, size, epochs, rng), loss, progress)
    return network.rounded(), tagger.rounded()
