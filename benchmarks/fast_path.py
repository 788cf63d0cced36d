"""The fast path beside the full model: CPU time and agreement on each corpus, and factor F1 on labelled/test."""

import argparse
import time
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from extractor import fast
from extractor.base.examples import labels_of
from extractor.fast.checking import check
from extractor.fast.passages import CorpusSampler
from extractor.fast.shipped import is_held_out
from extractor.finding import draw_from, whole_documents
from extractor.metrics import Criterion, score
from extractor.models.model import Model
from extractor.models.storage import load
from extractor.progress import silent
from extractor.sentences import Sentence
from extractor.starter.datasets import read_by_file

RATE_TARGET = 30_000
MAX_F1_LOST = 0.01
_SHARD = 5_000
_COMPARED = 3_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, help="a folder that youin train wrote (default: the starter)")
    add("--sentences", type=int, default=100_000, help="the most to take from each corpus")
    add("--only", choices=("speed", "quality"))


def _f1(truth: list[str], decided: list[str], criterion: Criterion = "strict") -> float:
    return score(truth, decided)[criterion]["f1"] or 0.0


def _prepare(name: str, model: Model, corpus: list[Sentence]) -> fast.Scorer:
    started = time.process_time()
    scorer = fast.prepare(model, partial(draw_from, corpus), len(corpus))
    print(f"{name}: {len(corpus):,} sentences, prepared in {time.process_time() - started:.1f} s")
    print(f"  {scorer.report}", flush=True)
    return scorer


def _timed(scorer: fast.Scorer | Model, sentences: list[Sentence]) -> tuple[np.ndarray, float]:
    """Scores, and sentences a CPU second."""
    started = time.process_time()
    scores = np.vstack([scorer.predict(shard) for shard in whole_documents(sentences, _SHARD)])
    return scores, len(sentences) / (time.process_time() - started)


def _speed(name: str, model: Model, corpus: list[Sentence], most: int) -> bool:
    distinct = list({sentence.text: sentence for sentence in reversed(corpus)}.values())
    distinct.sort(key=lambda sentence: (sentence.document, sentence.position))
    timed = draw_from([s for s in distinct if not is_held_out(s)], most, 0)
    scorer = _prepare(name, model, timed)
    rate = _timed(scorer, timed)[1]
    unseen = [s for s in distinct if is_held_out(s)]
    compared = draw_from(unseen, _COMPARED, 0)
    full, full_rate = _timed(model, compared)
    print(f"  {rate:,.0f} sentences a CPU second; the full model {full_rate:,.0f}")
    if scorer.cascade:
        # The shipped student has seen the corpus, which flatters the check. New text needs more of the full model.
        result = check(
            scorer.cascade.student, model, CorpusSampler(partial(draw_from, unseen), len(timed), 0), silent
        )
        scorer.report["is_fast"], scorer.cascade = result.reason == "passed", result.cascade
        rate = _timed(scorer, unseen)[1]
        decided = model.decide(full), model.decide(scorer.predict(compared))
        print(
            f"  on {len(unseen):,} that no student saw: {result.reason}, full share {result.full_share},"
            f" {rate:,.0f} a CPU second; agreement {_f1(*decided):.3f},"
            f" on factor or related {_f1(*decided, 'lenient'):.3f}"
        )
    return rate >= RATE_TARGET


def _quality(model: Model, corpus: list[Sentence], tests: dict[str, list[Sentence]]) -> bool:
    """The fast path is prepared on the corpus alone, so it is neither taught nor checked on the tests."""
    scorer = _prepare("all corpora", model, corpus)
    labels = {
        kind: (labels_of(test), model.decide(model.predict(test)), model.decide(scorer.predict(test)))
        for kind, test in tests.items()
    }
    pooled = [list(chain.from_iterable(column)) for column in zip(*labels.values(), strict=True)]
    for kind, (truth, full, quick) in [*labels.items(), ("pooled", pooled)]:
        print(
            f"  test {kind}: factor F1 {_f1(truth, full):.3f} full, {_f1(truth, quick):.3f} fast;"
            f" factor or related {_f1(truth, full, 'lenient'):.3f}, {_f1(truth, quick, 'lenient'):.3f}"
        )
    return _f1(pooled[0], pooled[1]) - _f1(pooled[0], pooled[2]) <= MAX_F1_LOST


def run(args: argparse.Namespace) -> int:
    import torch

    torch.set_num_threads(1)
    model, corpora, met = load(args.model), read_by_file(args.data / "corpus"), dict[str, bool]()
    if args.only != "quality":
        met |= {f"speed on {name}": _speed(name, model, c, args.sentences) for name, c in corpora.items()}
    if args.only != "speed":
        mixed = [s for corpus in corpora.values() for s in draw_from(corpus, args.sentences, 0)]
        met["F1"] = _quality(model, mixed, read_by_file(args.data / "labelled" / "test"))
    print("Targets missed:", ", ".join(target for target in met if not met[target]) or "none")
    return not all(met.values())
