"""The fast path beside the full model, on text that its student never saw: agreement, factor F1 and speed."""

import argparse
import time
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from benchmarks._load import Targets
from extractor import fast
from extractor.base.examples import labels_of
from extractor.fast.checking import check
from extractor.fast.passages import CorpusSampler
from extractor.fast.shipped import load_shipped
from extractor.fast.student import Student
from extractor.finding import draw_from, whole_documents
from extractor.metrics import score
from extractor.models.model import Model
from extractor.models.storage import load
from extractor.progress import silent
from extractor.sentences import Sentence
from extractor.starter.datasets import is_unseen, read_by_file

FILINGS_AGREEMENT, OTHER_AGREEMENT = 0.99, 0.98
FILINGS_RATE = 20_000
"""Sentences a CPU second, which is 40,000 a second on two cores."""
_FILINGS = ("tanshin", "yuho")
_SHARD = 5_000
_PRETENDED_SIZE = 600_000
"""The unseen text is too little to be worth a fast path, so it stands for a corpus of this size."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, help="a folder that youin train wrote (default: the starter)")


def _f1(truth: list[str], decided: list[str]) -> float:
    return score(truth, decided)["strict"]["f1"] or 0.0


def _student_for(model: Model, corpora: dict[str, list[Sentence]]) -> Student:
    """The shipped one, fine-tuned on the rest of the corpus if this model needs that."""
    seen = [sentence for corpus in corpora.values() for sentence in corpus if not is_unseen(sentence)]
    cascade = fast.prepare(model, partial(draw_from, seen), len(seen), patience=0).cascade
    return cascade.student if cascade else load_shipped()


def _check(name: str, student: Student, model: Model, corpus: list[Sentence]) -> fast.Scorer:
    started = time.process_time()
    result = check(student, model, CorpusSampler(partial(draw_from, corpus), _PRETENDED_SIZE, 0), silent)
    print(
        f"checked on {name} in {time.process_time() - started:.1f} CPU s: {result.reason},"
        f" and the full model reads {result.full_share:.1%}"
    )
    is_fast = result.reason == "passed"
    return fast.Scorer(
        model, {"is_fast": is_fast, "reason": result.reason, "checked": 0, "agreement": None}, result.cascade
    )


def _timed(scorer: fast.Scorer | Model, sentences: list[Sentence]) -> tuple[np.ndarray, float]:
    """Scores, and sentences a CPU second."""
    started = time.process_time()
    scores = np.vstack([scorer.predict(shard) for shard in whole_documents(sentences, _SHARD)])
    return scores, len(sentences) / (time.process_time() - started)


def _compare(name: str, scorer: fast.Scorer, sentences: list[Sentence], targets: Targets) -> float:
    """Print the figures, and return the fast path's rate."""
    (full, full_rate), (quick, rate) = _timed(scorer.model, sentences), _timed(scorer, sentences)
    by_full, by_fast = scorer.model.decide(full), scorer.model.decide(quick)
    print(
        f"  {name}, {len(sentences):,} sentences: {rate:,.0f} a CPU second, the full model {full_rate:,.0f}"
    )
    if all(sentence.label for sentence in sentences):
        truth = labels_of(sentences)
        print(f"  factor F1 {_f1(truth, by_full):.3f} full, {_f1(truth, by_fast):.3f} fast")
    wanted = FILINGS_AGREEMENT if name.startswith(_FILINGS) else OTHER_AGREEMENT
    targets.check(f"agreement on {name}", _f1(by_full, by_fast), at_least=wanted)
    return rate


def run(args: argparse.Namespace) -> int:
    """Each fast path is checked on one half of the unseen documents, and measured on the other and the tests."""
    torch.set_num_threads(1)
    model, targets = load(args.model), Targets()
    tests = read_by_file(args.data / "labelled" / "test")
    corpora = read_by_file(args.data / "corpus")
    student = _student_for(model, corpora) if args.model else load_shipped()
    for is_filings in (True, False):
        checked, measured = list[Sentence](), {}
        for name, corpus in corpora.items():
            if name.startswith(_FILINGS) == is_filings:
                documents = list(whole_documents(filter(is_unseen, corpus), 1))
                checked += chain(*documents[::2])
                measured[name] = list(chain(*documents[1::2]))
        scorer = _check("filings" if is_filings else "the survey", student, model, checked)
        for name, sentences in measured.items():
            rate = _compare(name, scorer, sentences, targets)
            if is_filings:
                targets.check(f"sentences a CPU second on {name}", rate, at_least=FILINGS_RATE)
        for name, sentences in tests.items():
            if name == "notes" or name.startswith(_FILINGS) == is_filings:
                _compare(f"{name} (test)", scorer, sentences, targets)
    notes = list(whole_documents(tests["notes"], 1))
    _compare(
        "notes (test)",
        _check("notes", student, model, list(chain(*notes[::2]))),
        list(chain(*notes[1::2])),
        targets,
    )
    return int(targets.missed > 0)
