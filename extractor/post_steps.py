"""From what the members say of each sentence alone to a model's probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from extractor.context import with_context
from extractor.sentences import Sentence


@dataclass
class RawScores:
    sentences: Sequence[Sentence]
    by_member: np.ndarray
    """(members, sentences, 3)"""
    passes: np.ndarray
    """Whether the method's filter, if it has one, lets each sentence be a factor."""

    def finish(self, shares: Sequence[float], window: int, context_weight: float) -> np.ndarray:
        """The ensemble, then the context bias, then the filter, which must not change what neighbours see."""
        mixed = np.tensordot(shares, self.by_member, axes=1)
        scores = with_context(mixed, self.sentences, window, context_weight)
        others = scores[~self.passes] * (0, 1, 1) + (0, 0, 1e-12)
        scores[~self.passes] = others / others.sum(axis=1, keepdims=True)
        return scores.astype(np.float32)
