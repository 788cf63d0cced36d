"""Smaller questions, asked of the shipped starter on test sentences, which it has never seen."""

import random
import time
from dataclasses import replace

from benchmarks.active_learning.replay import by_teaching
from extractor import quick, selection
from extractor.model import evaluate
from extractor.sentences import LABELS, Sentence
from extractor.splits import folds
from extractor.starter import load_starter
from extractor.validation import disputed

_SLIPS = 0.05


def fifty_labels(sentences: list[Sentence], seed: int) -> list[float]:
    """F1 on half of the companies, before and after 50 labels from the other half."""
    corpus, held_out = folds(sentences, 2, seed)[0]
    models = [load_starter(), *by_teaching(corpus, load_starter(), [50], seed)]
    return [evaluate(model, held_out)["strict"]["f1"] for model in models]


def slips_found(sentences: list[Sentence], seed: int) -> list[float]:
    """Change 5% of the labels at random. The share of disputes that are slips, and of slips that are disputed."""
    chance, labelled = random.Random(seed), list(sentences)
    slips = set(chance.sample(range(len(labelled)), round(_SLIPS * len(labelled))))
    for row in sorted(slips):
        others = [label for label in LABELS if label != labelled[row].label]
        labelled[row] = replace(labelled[row], label=chance.choice(others))
    found = {row for row, _, _ in disputed(labelled, seed=seed)}
    return [len(found & slips) / len(found), len(found & slips) / len(slips)]


def refit_seconds(sentences: list[Sentence], seed: int) -> list[float]:
    """The CPU time of the quick learner on 2,000 labels and a pool of 3,000, and of choosing 200 from it."""
    drawn = random.Random(seed).sample(sentences, 5_000)
    scores, started = load_starter().predict(drawn), time.process_time()
    corrected = quick.correct(drawn[:2_000], scores[:2_000], drawn[2_000:], scores[2_000:])
    refitted = time.process_time()
    selection.teach(drawn[2_000:], corrected, 200, seed)
    return [refitted - started, time.process_time() - refitted]
