"""Score the cause model on labelled/test, time it, and simulate what confirming some notes' causes gains."""

import argparse
import random
import time
from dataclasses import replace
from itertools import chain

import numpy as np

import extractor
from benchmarks._load import Targets
from extractor.base.splits import folds
from extractor.causes.metrics import CauseMetrics, match_spans, score_causes
from extractor.sentences import FACTOR, Cause, Sentence
from extractor.starter.datasets import read_by_file

PAIR_TARGETS = {"tanshin": 0.84, "yuho": 0.85, "watchers": 0.82, "notes": 0.78}
DIRECTION_TARGET, SPAN_TARGET, RATE_TARGET = 0.96, 0.82, 5_000
_TIMED = 20_000
_FOLDS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--confirmations", type=int, default=200)


def _factors(sentences: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.label == FACTOR]


def _known(sentences: list[Sentence]) -> list[tuple[Cause, ...]]:
    return [sentence.causes or () for sentence in sentences]


def _show(title: str, figures: CauseMetrics) -> CauseMetrics:
    shown = figures["pairs"]["f1"], figures["spans"]["f1"], figures["direction"], figures["driver"]
    print(f"{title:32}{figures['n']:>10,}" + "".join(f"{value or 0:>11.3f}" for value in shown))
    return figures


def _end_to_end(sentences: list[Sentence]) -> CauseMetrics:
    """A factor that the starter misses loses its causes, and one that it invents has only wrong ones."""
    starter = extractor.load()
    labels = starter.decide(starter.predict(sentences))
    found = [
        c if label == FACTOR else []
        for label, c in zip(labels, extractor.find_causes(sentences), strict=True)
    ]
    return score_causes(_known(sentences), found)


def _show_doubt(known: list[tuple[Cause, ...]], found: list[list[Cause]]) -> None:
    matched = [pair for both in zip(known, found, strict=True) for pair in match_spans(*both)]
    for title, is_doubtful in (("sure", False), ("doubtful", True)):
        count = sum(cause.is_doubtful == is_doubtful for cause in chain(*found))
        right = [
            real.direction == said.direction for real, said in matched if said.is_doubtful == is_doubtful
        ]
        print(
            f"{title}: {count:,} causes, {len(right) / count:.3f} match a span, direction {np.mean(right):.3f}"
        )


def _simulate(notes: list[Sentence], confirmations: int) -> None:
    """Each third of the companies is read by a model that adapted to confirmed causes of the others."""
    tested, adapted = list[Sentence](), list[list[Cause]]()
    for training, test in folds(_factors(notes), _FOLDS):
        confirmed = random.Random(0).sample(training, min(confirmations, len(training)))
        model = extractor.adapt_causes(confirmed, context=notes)
        tested += test
        adapted += extractor.find_causes(test, context=notes, model=model)
    _show(f"notes, {len(confirmed)} confirmed", score_causes(_known(tested), adapted))


def _rate(filings: list[Sentence]) -> float:
    """On every core. Each copy is a document of its own, with the sentences before."""
    copies = range(_TIMED // len(_factors(filings)) + 1)
    sentences = [replace(s, document=f"{s.document}/{copy}") for copy in copies for s in filings]
    factors, started = _factors(sentences), time.perf_counter()
    extractor.find_causes(factors, context=sentences)
    return len(factors) / (time.perf_counter() - started)


def run(args: argparse.Namespace) -> int:
    tests, targets = read_by_file(args.data / "labelled" / "test"), Targets()
    print(
        f"{'':32}{'sentences':>10}"
        + "".join(f"{name:>11}" for name in ("pair F1", "span F1", "direction", "driver"))
    )
    known = {name: _known(_factors(sentences)) for name, sentences in tests.items()}
    found = {
        name: extractor.find_causes(_factors(sentences), context=sentences)
        for name, sentences in tests.items()
    }
    figures = {name: _show(name, score_causes(known[name], found[name])) for name in tests}
    all_known, all_found = list(chain(*known.values())), list(chain(*found.values()))
    pooled = _show("pooled", score_causes(all_known, all_found))
    for name, sentences in tests.items():
        _show(f"{name}, end to end", _end_to_end(sentences))
    _simulate(tests["notes"], args.confirmations)
    _show_doubt(all_known, all_found)
    for name, target in PAIR_TARGETS.items():
        targets.check(f"pair F1 on {name}", figures[name]["pairs"]["f1"] or 0, at_least=target)
    targets.check("span F1", pooled["spans"]["f1"] or 0, at_least=SPAN_TARGET)
    targets.check("direction", pooled["direction"] or 0, at_least=DIRECTION_TARGET)
    targets.check(
        "factor sentences of filings a second", _rate(tests["tanshin"] + tests["yuho"]), at_least=RATE_TARGET
    )
    return int(targets.missed > 0)
