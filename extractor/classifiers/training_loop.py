"""The training loop of every neural classifier: AdamW, a running average of the weights, early stopping."""

import copy
import math
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.examples import TrainingData
from extractor.base.networks import batches_by_length, best_device
from extractor.embeddings.sequences import Sequences
from extractor.progress import Progress

if TYPE_CHECKING:
    from extractor.classifiers.network import Network

_BATCH_SENTENCES = 48
_MIN_STEPS = 100
"""Few labels make short epochs, and then need more of them."""
_STEPS_BETWEEN_CHECKS = 150
_PATIENCE = 2
_MIN_GAIN = 0.002
_CACHE_BYTES = 1 << 30


def read_batch(sequences: Sequences, rows: np.ndarray) -> tuple[Tensor, Tensor]:
    device = best_device()
    layers, lengths = torch.from_numpy(sequences.fetch(rows)), torch.from_numpy(sequences.lengths[rows])
    return layers.to(device), lengths.to(device)


class Batches:
    """Labelled sentences in fixed batches of like length. Slow features are kept, as far as memory allows."""

    def __init__(self, sequences: Sequences, targets: np.ndarray, sentences: int, seed: int) -> None:
        self.sequences, self.targets = sequences, torch.from_numpy(targets).to(best_device())
        words = math.ceil(sentences * sequences.lengths.mean()) if len(targets) else 0
        self.rows = batches_by_length(sequences.lengths, words, np.random.default_rng(seed))
        self._cache: dict[int, tuple[Tensor, Tensor]] = {}
        self._cache_room = _CACHE_BYTES if sequences.slow else 0

    def loss(self, network: nn.Module, number: int) -> Tensor:
        """The summed cross-entropy of one batch."""
        layers, lengths = self._cache.get(number) or read_batch(self.sequences, self.rows[number])
        if number not in self._cache and self._cache_room > 0:
            self._cache[number] = layers.half(), lengths
            self._cache_room -= 2 * layers.numel()
        logits = network(layers.float(), lengths)
        return nn.functional.cross_entropy(
            logits, self.targets[self.rows[number]], ignore_index=-1, reduction="sum"
        )

    @torch.no_grad()
    def mean_loss(self, network: nn.Module) -> float:
        return sum(float(self.loss(network, number)) for number in range(len(self.rows))) / len(self.targets)


def train_network(
    network: "Network", training: Sequences, validation: Sequences, data: TrainingData, progress: Progress
) -> None:
    """Leave `network` with the averaged weights that did best on validation, or with the last ones."""
    size = int(np.clip(len(training.lengths) // 8, 8, _BATCH_SENTENCES))
    batches = Batches(training, data.targets(data.training), size, data.seed)
    held_out = Batches(validation, data.targets(data.validation), _BATCH_SENTENCES, data.seed)
    rng = np.random.default_rng(data.seed)
    epochs = max(data.settings.epochs, math.ceil(_MIN_STEPS / len(batches.rows)))
    order = np.concatenate([rng.permutation(len(batches.rows)) for _ in range(epochs)]).tolist()
    check_every = min(_STEPS_BETWEEN_CHECKS, len(batches.rows))
    optimiser = torch.optim.AdamW(
        network.parameters(), data.settings.learning_rate, weight_decay=0.05, fused=True
    )
    average = copy.deepcopy(network).eval().requires_grad_(False)
    best = average.state_dict()  # Until the first check, this follows the average as it moves.
    best_loss, checks_without_gain = math.inf, 0
    for step, number in enumerate(order, 1):
        optimiser.zero_grad()
        (batches.loss(network, number) / size).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        network.constrain()
        for mean, weight in zip(average.parameters(), network.parameters(), strict=True):
            mean.lerp_(weight.detach(), 5 / (step + 4))  # About the last fifth of the steps so far.
        progress(step / len(order))
        if held_out.rows and step % check_every == 0:
            loss = held_out.mean_loss(average)
            checks_without_gain = 0 if loss < best_loss - _MIN_GAIN else checks_without_gain + 1
            if loss < best_loss:
                best, best_loss = copy.deepcopy(average.state_dict()), loss
            if checks_without_gain >= _PATIENCE:
                break
    network.load_state_dict(best)
