"""ELMo (Peters et al. 2018): a character CNN with highway layers under two one-way LSTM stacks."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import load_weights, reverse, weights_of
from extractor.base.tensors import State

BOUNDARY = ""
"""Stands before and after each sentence. No real word is empty."""

LAYERS = 3
"""The character encoder, then two LSTM layers."""

_PADDING, _UNKNOWN, _WORD_START, _WORD_END, _FIRST_CHARACTER = range(5)
_LONGEST_WORD = 8
_CHARACTER_SIZE = 32
_FILTER_WIDTHS = (1, 2, 3)


class Highway(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(size, 2 * size)

    def forward(self, inputs: Tensor) -> Tensor:
        change, gate = self.linear(inputs).chunk(2, dim=-1)
        return torch.lerp(inputs, change.relu(), torch.sigmoid(gate - 1))  # Starts by carrying its input.


class CharacterCnn(nn.Module):
    """Character ids (words, characters) to vectors (words, size)."""

    def __init__(self, characters: int, size: int) -> None:
        super().__init__()
        filters = size // 2
        features = filters * len(_FILTER_WIDTHS)
        self.characters = nn.Embedding(_FIRST_CHARACTER + characters, _CHARACTER_SIZE, padding_idx=_PADDING)
        self.filters = nn.ModuleList(nn.Linear(width * _CHARACTER_SIZE, filters) for width in _FILTER_WIDTHS)
        self.highways = nn.Sequential(Highway(features), Highway(features))
        self.projection = nn.Sequential(nn.Linear(features, size), nn.LayerNorm(size))

    def forward(self, character_ids: Tensor) -> Tensor:
        characters = self.characters(character_ids)
        pooled = [
            convolve(characters.unfold(1, width, 1).flatten(2)).max(dim=1).values
            for width, convolve in zip(_FILTER_WIDTHS, self.filters, strict=True)
        ]
        return self.projection(self.highways(torch.cat(pooled, dim=1).relu()))


class LstmStack(nn.Module):
    """Two one-way layers with a skip connection.

    Each direction has its own stack: a two-layer bidirectional LSTM would see the word that it is to predict.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.lower = nn.LSTM(size, size, batch_first=True)
        self.upper = nn.LSTM(size, size, batch_first=True)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        lower = self.lower(words)[0]
        return lower, lower + self.upper(lower)[0]


class Elmo(nn.Module):
    """The language model without its softmax. No state is carried from one sentence to the next."""

    def __init__(self, alphabet: str, size: int) -> None:
        super().__init__()
        self.alphabet, self.size = alphabet, size
        self._numbers = {character: number for number, character in enumerate(alphabet, _FIRST_CHARACTER)}
        self.encoder = CharacterCnn(len(alphabet), size)
        self.forwards = LstmStack(size)
        self.backwards = LstmStack(size)

    def encode_characters(self, words: Sequence[str]) -> Tensor:
        """Words as rows of character numbers, all of one width."""
        character_ids = np.full((len(words), _LONGEST_WORD + 2), _PADDING)
        for row, word in zip(character_ids, words, strict=True):
            characters = [self._numbers.get(character, _UNKNOWN) for character in word[:_LONGEST_WORD]]
            row[: len(characters) + 2] = [_WORD_START, *characters, _WORD_END]
        return torch.from_numpy(character_ids).to(self.encoder.characters.weight.device)

    def forward(self, words: Tensor, lengths: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each layer's forward and backward states, from encoded words. All are (rows, width, size)."""
        forward = self.forwards(words)
        backward = [reverse(layer, lengths) for layer in self.backwards(reverse(words, lengths))]
        return [(words, words), *zip(forward, backward, strict=True)]

    def state(self) -> State:
        weights = {name: array.astype(np.float16) for name, array in weights_of(self).items()}
        return {"alphabet": self.alphabet, "size": self.size, "weights": weights}

    @classmethod
    def restore(cls, state: State) -> Self:
        elmo = cls(state["alphabet"], state["size"])
        load_weights(elmo, state["weights"])
        return elmo.eval()
