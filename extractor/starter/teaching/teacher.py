"""The teacher: an encoder of the XLM-RoBERTa family that reads our text, then learns labels and causes together."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.hugging_face import layer_rates, mixed_precision
from extractor.base.networks import batches_by_length, best_device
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
from extractor.phrases.ngrams import CharNgrams, char_ngrams
from extractor.progress import Progress
from extractor.sentences import LABELS, Sentence
from extractor.starter.teaching.tokens import TokenBatch, tokenise

_PRETRAINING_CHARACTERS, _TRAINING_CHARACTERS, _READING_CHARACTERS = 40_000, 8_000, 100_000
"""In a batch."""
_PRETRAINING_RATE, _RATE, _HEAD_RATE = 2e-4, 1.2e-4, 1e-3
_MASKED_RUNS = 0.12
"""The chance that a run of two masked tokens starts at a token."""
_HIDDEN, _CHARACTER_BUCKETS, _PLACES = 256, 4_096, 6
_TAG_WEIGHT = 0.08
_LABEL_SMOOTHING = 0.01


class Targets(NamedTuple):
    labels: Tensor
    """(sentences, 3): probabilities."""
    tags: Tensor
    """(characters, TAGS), which weigh as much as their sentence is likely to be a factor."""


def pretrain(
    tokeniser: Any, network: Any, ngrams: CharNgrams, epochs: int, seed: int, progress: Progress
) -> None:
    """Go on with masked language modelling, on our own text (Gururangan et al. 2020)."""
    special = torch.tensor(tokeniser.all_special_ids, device=best_device())

    def loss(rows: np.ndarray) -> Tensor:
        batch = tokenise(tokeniser, ngrams.select(rows))
        starts = torch.rand(batch.ids.shape, device=best_device()) < _MASKED_RUNS
        chosen = (starts | starts.roll(1, 1)) & ~torch.isin(batch.ids, special)
        hidden = chosen & (torch.rand(batch.ids.shape, device=best_device()) < 0.9)
        inputs = batch.ids.masked_fill(hidden, tokeniser.mask_token_id)
        with mixed_precision():
            states = network.base_model(input_ids=inputs, attention_mask=batch.is_real).last_hidden_state
            return nn.functional.cross_entropy(
                network.lm_head(states[chosen]), batch.ids[chosen], reduction="sum"
            )

    batches = epochs_of(np.diff(ngrams.starts), _PRETRAINING_CHARACTERS, epochs, np.random.default_rng(seed))
    optimise(
        [(weights, _PRETRAINING_RATE) for weights in network.train().parameters()], batches, loss, progress
    )


class Teacher(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        self.encoder = copy.deepcopy(encoder)
        self.heads = nn.ModuleDict(
            {
                "label": nn.Linear(size, len(LABELS)),
                "token": nn.Linear(size, _HIDDEN),
                "character": nn.Embedding(_CHARACTER_BUCKETS, _HIDDEN),
                "place": nn.Embedding(_PLACES, _HIDDEN),
                "tags": nn.Linear(_HIDDEN, TAGS),
            }
        )
        nn.init.zeros_(self.heads["character"].weight)
        nn.init.zeros_(self.heads["place"].weight)
        self.to(best_device())

    def forward(self, batch: TokenBatch, codes: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the labels and of the tags. A span may end inside a token, so characters have a say."""
        heads = self.heads
        with mixed_precision():
            states = self.encoder(input_ids=batch.ids, attention_mask=batch.is_real).last_hidden_state
            states = nn.functional.dropout(states, 0.1, self.training)
            hidden = nn.functional.embedding(batch.token_of_character, heads["token"](states).flatten(0, 1))
            hidden = hidden + heads["character"](codes % _CHARACTER_BUCKETS)
            hidden = hidden + heads["place"](batch.place_in_token.clamp(max=_PLACES - 1))
            return heads["label"](states[:, 0]).float(), heads["tags"](nn.functional.gelu(hidden)).float()


def train_teacher(
    tokeniser: Any,
    encoder: Any,
    labelled: Sequence[tuple[Sentence, InContext]],
    epochs: int,
    seed: int,
    progress: Progress,
) -> Teacher:
    """Each sentence is read alone in about half of the epochs, and after the one before it in the others."""
    sentences = [sentence for sentence, _ in labelled] * 2
    inputs = [item for _, item in labelled] + [InContext(item.text) for _, item in labelled]
    ngrams = char_ngrams([item.joined() for item in inputs])
    labels, tags = one_hot(sentences), tags_of(inputs, [sentence.causes for sentence in sentences], ngrams)
    teacher = Teacher(encoder).train()

    def loss(rows: np.ndarray) -> Tensor:
        chosen = ngrams.select(rows)
        targets = _on_device(labels[rows]), _on_device(tags[ngrams.positions(rows)])
        label_logits, tag_logits = teacher(tokenise(tokeniser, chosen), _on_device(chosen.codes).long())
        of_labels = nn.functional.cross_entropy(
            label_logits, targets[0], reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )
        return of_labels + _TAG_WEIGHT * tag_loss(tag_logits, targets[1])

    # Most sentences are no factors, and easy. Reading half of them leaves more steps for the causes.
    chances = np.where(labels[:, -1] > 0, 0.3, 0.5)
    batches = epochs_of(
        np.diff(ngrams.starts), _TRAINING_CHARACTERS, epochs, np.random.default_rng(seed), chances
    )
    rates = layer_rates(teacher.encoder, _RATE) + [
        (weights, _HEAD_RATE) for weights in teacher.heads.parameters()
    ]
    optimise(rates, batches, loss, progress)
    return teacher.eval()


@torch.no_grad()
def teach(tokeniser: Any, teachers: Sequence[Teacher], ngrams: CharNgrams, progress: Progress) -> Targets:
    """What the teachers say together."""
    labels = torch.empty(len(ngrams), len(LABELS), device=best_device())
    tags = torch.empty(len(ngrams.codes), TAGS, dtype=torch.float16, device=best_device())
    batches = batches_by_length(np.diff(ngrams.starts), _READING_CHARACTERS)
    for done, rows in enumerate(batches, 1):
        chosen = ngrams.select(rows)
        batch = tokenise(tokeniser, chosen)
        sentence_of_character = np.repeat(rows, np.diff(chosen.starts))
        codes, own, places, positions, sentences = map(
            _on_device,
            (chosen.codes, own_characters(chosen), rows, ngrams.positions(rows), sentence_of_character),
        )
        votes = [teacher(batch, codes.long()) for teacher in teachers]
        labels[places] = torch.stack([logits for logits, _ in votes]).mean(dim=0).softmax(dim=1)
        mean_tags = torch.stack([log_probabilities(logits).exp() for _, logits in votes]).mean(dim=0)
        tags[positions] = soft_tags(mean_tags, labels[sentences, 0].sqrt() * own).half()
        progress(done / len(batches))
    return Targets(labels, tags)


def _on_device(array: np.ndarray) -> Tensor:
    signed = array.astype(np.int32) if array.dtype == np.uint16 else array
    return torch.from_numpy(signed).to(best_device())
