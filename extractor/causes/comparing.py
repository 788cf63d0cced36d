"""Whether one cause model is better than another on the same sentences."""

from collections.abc import Sequence

import numpy as np

from extractor.causes.metrics import pairs_of
from extractor.metrics import Comparison
from extractor.sentences import Cause
from extractor.validation import DRAWS, verdict_of

MIN_SENTENCES = 10

Causes = Sequence[Sequence[Cause]]


def compare(known: Causes, new: Causes, old: Causes) -> Comparison:
    """`validation.compare` for pair F1. Whole sentences are swapped, since their causes err together."""
    if len(known) < MIN_SENTENCES:
        return "unchecked"
    own, rival = _hits_and_sizes(known, new), _hits_and_sizes(known, old)
    swaps = np.random.default_rng(0).random((DRAWS, len(known)), np.float32) < 0.5
    moved = swaps @ (rival - own)
    gain = _f1(own.sum(axis=0)) - _f1(rival.sum(axis=0))
    return verdict_of(gain, _f1(own.sum(axis=0) + moved) - _f1(rival.sum(axis=0) - moved))


def _hits_and_sizes(known: Causes, found: Causes) -> np.ndarray:
    """(sentences, 2): the pairs that both sides have, and those of the two together."""
    pairs = zip(map(pairs_of, known), map(pairs_of, found), strict=True)
    return np.array([(len(real & said), len(real) + len(said)) for real, said in pairs], np.float32)


def _f1(totals: np.ndarray) -> np.ndarray:
    return 2 * totals[..., 0] / np.maximum(totals[..., 1], 1)
