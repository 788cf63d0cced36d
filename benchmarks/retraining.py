"""Time a full retrain on labelled/train: tokenising with janome, the ensemble, and ELMo-LSTM."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from extractor.base.splits import hold_out
from extractor.models.model import evaluate
from extractor.models.training import train
from extractor.readers import read_sentences
from extractor.starter.adapting import adapt
from extractor.text.analyser import Analyser

TARGET_SECONDS, TARGET_GIGABYTES = 240, 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--share", type=float, default=1, help="of the labels, for a quick run")
    parser.add_argument(
        "--on-starter", action="store_true", help="build both on the starter, as the app does"
    )


@contextmanager
def _step(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(
        f"{name}: {time.perf_counter() - wall:.0f} s ({time.process_time() - cpu:.0f} s of CPU)", flush=True
    )


def run(args: argparse.Namespace) -> int:
    import resource  # Not on Windows.

    started, models = time.perf_counter(), []
    labelled = list(read_sentences([args.data / "labelled" / "train"]))
    labelled = hold_out(labelled, args.share)[1] if args.share < 1 else labelled
    with _step(f"tokenising {len(labelled):,} sentences"):
        Analyser().analyse(sentence.text for sentence in labelled)
    for method in ("ensemble", "elmo-lstm"):
        with _step(method):
            models.append(adapt(labelled, method) if args.on_starter else train(labelled, method))
    seconds = time.perf_counter() - started
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e6
    )
    print(
        f"In all: {seconds:.0f} s and {gigabytes:.2f} GB, against {TARGET_SECONDS} s and {TARGET_GIGABYTES} GB"
    )
    test = list(read_sentences([args.data / "labelled" / "test"]))
    for model in models:
        print(
            f"{model.method}: factor F1 {evaluate(model, test)['strict']['f1']:.3f} on the pooled test sets"
        )
    return seconds > TARGET_SECONDS or gigabytes > TARGET_GIGABYTES
