"""The convolutional sentence classifier of Kim (2014), on static word vectors."""

import torch
from torch import Tensor, nn

from extractor.classifiers.network import Network, Shape, max_over_time

_WIDTHS = (3, 4, 5)
_LARGEST_NORM = 3.0


class KimCnn(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.filters = nn.ModuleList(
            nn.Conv1d(shape.size, shape.units, width, padding=width - 1) for width in _WIDTHS
        )
        self.dropout = nn.Dropout(shape.dropout)
        self.output = nn.Linear(len(_WIDTHS) * shape.units, shape.classes)

    def classify(self, words: Tensor, lengths: Tensor) -> Tensor:
        channels = words.transpose(1, 2) * 0.25
        pooled = [
            max_over_time(convolve(channels).transpose(1, 2), lengths + width - 1)
            for width, convolve in zip(_WIDTHS, self.filters, strict=True)
        ]
        return self.output(self.dropout(torch.cat(pooled, dim=1).relu()))

    @torch.no_grad()
    def constrain(self) -> None:
        self.output.weight.renorm_(2, 0, _LARGEST_NORM)
