"""Choosing how a corpus is scored."""

from collections.abc import Callable

from extractor.fast.scorer import Scorer
from extractor.model import Model
from extractor.progress import Progress, silent
from extractor.sentences import Sentence

Draw = Callable[[int, int], list[Sentence]]
"""From a size and a seed to about that many sentences of the corpus, at random, in whole documents."""


def prepare(
    model: Model,
    draw: Draw,
    total: int,
    *,
    known: Scorer | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Scorer:
    """The scorer for a corpus of `total` sentences. `known` is one prepared earlier for the same model."""
    progress(1)
    return Scorer(model, {"is_fast": False, "reason": "small", "checked": 0, "agreement": None})
