"""How long the quick learner and the selection take."""

import random
import time

from extractor import quick, selection
from extractor.sentences import Sentence
from extractor.starter import load_starter


def refit_seconds(sentences: list[Sentence], seed: int) -> list[float]:
    """The CPU time of the quick learner on 2,000 labels and a pool of 3,000, and of choosing 200 from it."""
    drawn = random.Random(seed).sample(sentences, 5_000)
    scores, started = load_starter().predict(drawn), time.process_time()
    corrected = quick.correct(drawn[:2_000], scores[:2_000], drawn[2_000:], scores[2_000:])
    refitted = time.process_time()
    selection.teach(drawn[2_000:], corrected, 200, seed)
    return [refitted - started, time.process_time() - refitted]
