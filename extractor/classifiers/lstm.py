"""LSTMs whose outputs, pooled over the sentence, feed a multilayer perceptron."""

import torch
from torch import Tensor, nn

from extractor.base.networks import reverse
from extractor.classifiers.network import Network, Shape, max_over_time, perceptron


class ForwardLstm(Network):
    """Kato and Sakai, section 4: it reads in one direction only."""

    directions = 1

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        # Two plain LSTMs on padded batches are much faster than a bidirectional one on packed sequences.
        self.lstms = nn.ModuleList(
            nn.LSTM(shape.size, shape.units, batch_first=True) for _ in range(self.directions)
        )
        self.output = nn.Sequential(
            nn.Dropout(shape.dropout), perceptron(self.directions * shape.units, shape)
        )

    def classify(self, words: Tensor, lengths: Tensor) -> Tensor:
        pooled = []
        for direction, lstm in enumerate(self.lstms):
            states, _ = lstm(words if direction == 0 else reverse(words, lengths))
            pooled.append(max_over_time(states, lengths))
        return self.output(torch.cat(pooled, dim=1))


class BiLstm(ForwardLstm):
    """Kondo et al., section 2.2.2."""

    directions = 2
