"""A teacher: a network too slow to ship, which learns labels and causes together, and then marks much text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import batches_by_length, best_device, mixed_precision
from extractor.base.optimising import epochs_of, optimise
from extractor.base.residual import one_hot
from extractor.causes.tags import (
    TAGS,
    InContext,
    log_probabilities,
    own_characters,
    soft_tags,
    tag_loss,
    tags_of,
)
from extractor.classifiers.network import max_over_time
from extractor.phrases.ngrams import CharNgrams, char_ngrams
from extractor.progress import Progress
from extractor.sentences import LABELS, Sentence
from extractor.starter.teaching.words import WordBatch, WordEncoder, word_batch

_TRAINING_CHARACTERS, _READING_CHARACTERS = 4_000, 8_000
"""In a batch."""
_RATE, _ELMO_RATE = 0.003, 0.0008
_UNITS, _HIDDEN, _PLACES = 160, 128, 6
_TAG_WEIGHT = 0.08
_LABEL_SMOOTHING = 0.01


class Targets(NamedTuple):
    labels: Tensor
    """(sentences, 3): probabilities."""
    tags: Tensor
    """(characters, TAGS), which weigh as the root of their sentence's probability of being a factor."""


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = WordEncoder(_UNITS)
        self.label = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(2 * _UNITS, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, len(LABELS))
        )
        self.word = nn.Linear(2 * _UNITS, _HIDDEN)
        self.place = nn.Embedding(_PLACES, _HIDDEN)
        self.tags = nn.Linear(_HIDDEN, TAGS)
        self.to(best_device())

    def forward(self, batch: WordBatch) -> tuple[Tensor, Tensor]:
        """The logits of the labels, and of each character's tags."""
        with mixed_precision():
            states = self.encoder(batch)
            words = nn.functional.embedding(batch.word_of_character, self.word(states).flatten(0, 1))
            hidden = words + 0.3 * self.place(batch.place_in_word.clamp(max=_PLACES - 1))
            return self.label(max_over_time(states, batch.lengths)).float(), self.tags(hidden.relu()).float()


def train_teacher(
    labelled: Sequence[tuple[Sentence, InContext]], epochs: int, seed: int, progress: Progress
) -> Teacher:
    """Each sentence is read alone in about half of the epochs, and after the one before it in the others."""
    sentences = [sentence for sentence, _ in labelled] * 2
    inputs = [item for _, item in labelled] + [InContext(item.text) for _, item in labelled]
    ngrams = char_ngrams([item.joined() for item in inputs])
    labels, tags = one_hot(sentences), tags_of(inputs, [sentence.causes for sentence in sentences], ngrams)
    teacher = Teacher().train()

    def loss(rows: np.ndarray) -> Tensor:
        label_logits, tag_logits = teacher(word_batch(ngrams.select(rows)))
        of_labels = nn.functional.cross_entropy(
            label_logits, _on_device(labels[rows]), reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )
        return of_labels + _TAG_WEIGHT * tag_loss(tag_logits, _on_device(tags[ngrams.positions(rows)]))

    # Those labelled wrong are many, and easy. Reading fewer of them leaves more steps for the causes.
    chances = np.where(labels[:, -1] > 0, 0.25, 0.5)
    batches = epochs_of(
        np.diff(ngrams.starts), _TRAINING_CHARACTERS, epochs, np.random.default_rng(seed), chances
    )
    rates = [
        (weights, _ELMO_RATE if ".elmo." in name else _RATE) for name, weights in teacher.named_parameters()
    ]
    optimise(rates, batches, loss, progress)
    return teacher.eval()


@torch.no_grad()
def teach(teachers: Sequence[Teacher], ngrams: CharNgrams, progress: Progress) -> Targets:
    """What the teachers say together."""
    labels = torch.empty(len(ngrams), len(LABELS), device=best_device())
    tags = torch.empty(len(ngrams.codes), TAGS, dtype=torch.float16, device=best_device())
    batches = batches_by_length(np.diff(ngrams.starts), _READING_CHARACTERS)
    for done, rows in enumerate(batches, 1):
        chosen = ngrams.select(rows)
        batch = word_batch(chosen)
        votes = [teacher(batch) for teacher in teachers]
        labels[_on_device(rows)] = torch.stack([logits for logits, _ in votes]).mean(dim=0).softmax(dim=1)
        mean_tags = torch.stack([log_probabilities(logits).exp() for _, logits in votes]).mean(dim=0)
        p_factor = labels[_on_device(np.repeat(rows, np.diff(chosen.starts))), 0]
        weights = p_factor.sqrt() * _on_device(own_characters(chosen))
        tags[_on_device(ngrams.positions(rows))] = soft_tags(mean_tags, weights).half()
        progress(done / len(batches))
    return Targets(labels, tags)


def _on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(best_device())
