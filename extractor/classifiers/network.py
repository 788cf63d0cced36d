"""What the neural classifiers share: the scalar mix, prediction and saving. Subclasses add `classify`."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.examples import TrainingData
from extractor.base.networks import (
    batches_by_length,
    best_device,
    load_weights,
    seeded,
    threads_for,
    token_mask,
    weights_of,
)
from extractor.base.tensors import State
from extractor.classifiers.training_loop import read_batch, train_network
from extractor.embeddings.sequences import as_sequences
from extractor.progress import Progress

_BATCH_WORDS = 4_096


@dataclass(frozen=True)
class Shape:
    layers: int
    size: int
    units: int
    classes: int
    dropout: float


class ScalarMix(nn.Module):
    """ELMo's gamma * sum_j softmax(w)_j * h_j, from (rows, width, layers, size) to (rows, width, size)."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(1))

    def forward(self, layers: Tensor) -> Tensor:
        shares = self.gamma * self.weights.softmax(dim=0)
        mixed = layers[:, :, 0] * shares[0]
        for layer in range(1, len(shares)):
            mixed = mixed + layers[:, :, layer] * shares[layer]
        return mixed


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.mix = ScalarMix(shape.layers) if shape.layers > 1 else nn.Flatten(2)

    def classify(self, words: Tensor, lengths: Tensor) -> Tensor:
        """Logits (rows, classes) from word vectors (rows, width, size), whose padding is zero."""
        raise NotImplementedError

    def constrain(self) -> None:
        """Called after each step of training."""

    def forward(self, layers: Tensor, lengths: Tensor) -> Tensor:
        words = self.mix(layers)
        if self.training:  # One mask for all of a sentence's words.
            words = words * nn.functional.dropout(torch.ones_like(words[:, :1]), self.shape.dropout / 2)
        return self.classify(words, lengths)

    @classmethod
    def fit(cls, training: Any, validation: Any, data: TrainingData, progress: Progress) -> Self:
        inputs, settings = as_sequences(training), data.settings
        with seeded(data.seed):
            shape = Shape(inputs.layers, inputs.size, settings.units, len(data.classes), settings.dropout)
            network = cls(shape).to(best_device())
            train_network(network, inputs, as_sequences(validation), data, progress)
        return network.eval()

    @torch.no_grad()
    def predict(self, inputs: Any) -> np.ndarray:
        sequences = as_sequences(inputs)
        scores = np.empty((len(sequences.lengths), self.shape.classes), np.float32)
        with threads_for(len(scores)):
            for rows in batches_by_length(sequences.lengths, _BATCH_WORDS):
                scores[rows] = self(*read_batch(sequences, rows)).softmax(dim=1).cpu().numpy()
        return scores

    def state(self) -> State:
        return {"shape": asdict(self.shape), "weights": weights_of(self)}

    @classmethod
    def restore(cls, state: State) -> Self:
        network = cls(Shape(**state["shape"]))
        load_weights(network, state["weights"])
        return network.to(best_device()).eval()


def perceptron(inputs: int, shape: Shape) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, shape.units),
        nn.ReLU(),
        nn.Dropout(shape.dropout),
        nn.Linear(shape.units, shape.classes),
    )


def max_over_time(states: Tensor, lengths: Tensor) -> Tensor:
    """(rows, width, size) to (rows, size). Padding is left out, or a score would depend on its batch."""
    padding = ~token_mask(lengths, states.shape[1])
    return states.masked_fill(padding[:, :, None], -torch.inf).max(dim=1).values
