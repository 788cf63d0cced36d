"""Score the starter on labelled/test: F1 with intervals, calibration, robustness and speed."""

import argparse
import time
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from extractor.base.residual import one_hot
from extractor.sentences import LABELS, Sentence
from extractor.starter import load_starter
from extractor.starter.datasets import read_by_file

TARGETS = {
    "factor": {"tanshin": 0.935, "yuho": 0.95, "watchers": 0.84, "notes": 0.925},
    "factor or related": {"tanshin": 0.95, "yuho": 0.95},
}
CALIBRATION_TARGET = 0.03
RATE_TARGET = 2_500
_POSITIVE = {"factor": LABELS[:1], "factor or related": LABELS[:2]}
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
_DISGUISES: dict[str, Callable[[Sentence], Sentence]] = {
    "final stop swapped": lambda s: replace(s, text=s.text[:-1] if s.text.endswith("。") else s.text + "。"),
    "narrow": lambda s: replace(s, text=unicodedata.normalize("NFKC", s.text)),
    "wide digits": lambda s: replace(s, text=s.text.translate(_WIDE)),
    "no document": lambda s: Sentence(s.text),
}


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def _f1(sentences: Sequence[Sentence], decided: Sequence[str], way: str) -> tuple[float, float, float]:
    """F1 and its 95% interval, by a bootstrap over documents, because their errors come in runs."""
    real, said = np.isin([s.label or "" for s in sentences], _POSITIVE[way]), np.isin(decided, _POSITIVE[way])
    documents = np.unique([s.document for s in sentences], return_inverse=True)[1]
    hits, total = np.bincount(documents, 2.0 * (real & said)), np.bincount(documents, 1.0 * real + said)
    draws = np.random.default_rng(0).integers(len(hits), size=(2_000, len(hits)))
    low, high = np.quantile(hits[draws].sum(axis=1) / total[draws].sum(axis=1), [0.025, 0.975])
    return hits.sum() / total.sum(), low, high


def _calibration_error(scores: np.ndarray, happened: np.ndarray) -> float:
    """The expected calibration error over ten equal bins."""
    bins = np.minimum(scores * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - happened)).sum() / len(scores))


def _report(kind: str, sentences: list[Sentence]) -> list[str]:
    """Print one kind of text's figures, and return the targets that it misses."""
    starter, missed = load_starter(), []
    starter.predict(["初回の準備を済ませる。"])
    started = time.process_time()
    scores = starter.predict(sentences)
    rate = len(sentences) / (time.process_time() - started)
    print(f"{kind}: {len(sentences):,} sentences, {rate:,.0f} a CPU second")
    if rate < RATE_TARGET:
        missed.append(f"speed on {kind}")
    for way, targets in TARGETS.items():
        f1, low, high = _f1(sentences, starter.decide(scores), way)
        print(f"  {way} F1 {f1:.3f} ({low:.3f}-{high:.3f})")
        if f1 < targets.get(kind, 0):
            missed.append(f"{way} F1 on {kind}")
    truth = one_hot(sentences)
    errors = [
        _calibration_error(scores[:, 0], truth[:, 0]),
        _calibration_error(scores.max(axis=1), scores.argmax(axis=1) == truth.argmax(axis=1)),
    ]
    print("  calibration error: p_factor {:.3f}, likeliest label {:.3f}".format(*errors))
    for name, disguise in _DISGUISES.items():
        changed = starter.predict(map(disguise, sentences))
        f1 = _f1(sentences, starter.decide(changed), "factor")[0]
        print(f"  {name}: factor F1 {f1:.3f}, largest change of a score {np.abs(changed - scores).max():.3f}")
    if max(errors) > CALIBRATION_TARGET:
        missed.append(f"calibration on {kind}")
    return missed


def run(args: argparse.Namespace) -> int:
    torch.set_num_threads(1)
    kinds = read_by_file(args.data / "labelled" / "test")
    missed = [target for kind, sentences in kinds.items() for target in _report(kind, sentences)]
    print("Targets missed:", ", ".join(missed) or "none")
    return bool(missed)
