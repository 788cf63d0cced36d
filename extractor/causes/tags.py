"""Causes as tags on characters, which is how networks learn them and give them.

Each character has three groups of numbers: outside, begins or continues a span; the directions; the drivers.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from extractor.phrases.ngrams import SEPARATOR, STOP, CharNgrams, char_offsets
from extractor.sentences import DIRECTIONS, DRIVERS, Cause

OUTSIDE, BEGINS, CONTINUES = range(3)
SPAN, DIRECTION, DRIVER = slice(0, 3), slice(3, 5), slice(5, 5 + len(DRIVERS))
TAGS = DRIVER.stop
_GROUPS = [group.stop - group.start for group in (SPAN, DIRECTION, DRIVER)]
_CHARACTERS_BEFORE = 40
"""The end of a Japanese sentence is where it says which way the results went."""


class InContext(NamedTuple):
    """A sentence's text, and that of the one before it, which may be empty."""

    text: str
    before: str = ""

    def joined(self) -> str:
        parts = [self.before[-_CHARACTERS_BEFORE:], self.text] if self.before else [self.text]
        return SEPARATOR.join(part.replace(SEPARATOR, " ") for part in parts)


def own_characters(ngrams: CharNgrams) -> np.ndarray:
    """Whether each character is of the sentence itself, and not a mark or of the sentence before."""
    first = ngrams.starts[:-1] + 1
    separators = np.flatnonzero(ngrams.codes == STOP)
    first[np.searchsorted(ngrams.starts, separators) - 1] = separators + 1
    own = np.arange(len(ngrams.codes)) >= np.repeat(first, np.diff(ngrams.starts))
    own[ngrams.starts[1:] - 1] = False
    return own


def own_offsets(inputs: Sequence[InContext], ngrams: CharNgrams) -> np.ndarray:
    """Where each character stands in its sentence's own text. Those before it have negative offsets."""
    joined = [item.joined() for item in inputs]
    shifts = [len(whole) - len(item.text) for whole, item in zip(joined, inputs, strict=True)]
    return char_offsets(joined) - np.repeat(np.array(shifts, np.int64), np.diff(ngrams.starts))


def tags_of(
    inputs: Sequence[InContext], causes: Sequence[Sequence[Cause] | None], ngrams: CharNgrams
) -> np.ndarray:
    """Targets (characters, TAGS). A group that is all zero teaches nothing, as where causes are not known."""
    offsets, own = own_offsets(inputs, ngrams), own_characters(ngrams)
    tags = np.zeros((len(offsets), TAGS), np.float32)
    for row, known in enumerate(causes):
        if known is None:
            continue
        characters = slice(ngrams.starts[row], ngrams.starts[row + 1])
        targets = tags[characters]
        targets[:, OUTSIDE] = own[characters]
        for cause in known:
            first, end = np.searchsorted(offsets[characters], [cause.start, cause.end])
            span = targets[first:end]
            span[:, OUTSIDE] = 0
            span[:1, BEGINS] = span[1:, CONTINUES] = 1
            span[:, DIRECTION.start + DIRECTIONS.index(cause.direction)] = 1
            span[:, DRIVER.start + DRIVERS.index(cause.driver)] = 1
    return tags


def log_probabilities(logits: Tensor) -> Tensor:
    return torch.cat([group.log_softmax(dim=1) for group in logits.float().split(_GROUPS, dim=1)], dim=1)


def soft_tags(probabilities: Tensor, weights: Tensor) -> Tensor:
    """One network's probabilities as another's targets. Direction and driver count only inside a span."""
    inside = 1 - probabilities[:, OUTSIDE, None]
    return (
        torch.cat([probabilities[:, SPAN], inside * probabilities[:, SPAN.stop :]], dim=1) * weights[:, None]
    )


def tag_loss(logits: Tensor, targets: Tensor) -> Tensor:
    return -(log_probabilities(logits) * targets).sum()
