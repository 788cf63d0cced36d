"""How often the audits' 95% intervals hold the truth, in simulated audits of the labelled sentences."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from extractor import audits
from extractor.audits import Plan, Scored
from extractor.base.splits import folds
from extractor.models.training import train
from extractor.readers import read_sentences
from extractor.rules.clues import default_clues
from extractor.rules.filters import has_clue
from extractor.sentences import FACTOR, LABELS, WRONG, Sentence
from extractor.text.analyser import Analyser

TARGET = 0.93
PARTIAL_SHARE = 1 / 3


@dataclass
class Corpus:
    labels: np.ndarray
    company_of: np.ndarray
    methods: list[Scored]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--audits", type=int, default=1000, help="how many of each kind to simulate")
    parser.add_argument("--seed", type=int, default=0, help="the first audit's seed")


def run(args: argparse.Namespace) -> int:
    corpus = scored_corpus(args.data / "labelled")
    with_company, company_count = (corpus.company_of >= 0).sum(), corpus.company_of.max() + 1
    print(f"{len(corpus.labels):,} sentences, {with_company:,} of them from {company_count} companies")
    for method, truth in zip(corpus.methods, true_figures(corpus, "strict"), strict=False):
        figures = ", ".join(f"{measure} {value:.3f}" for measure, value in truth.items())
        print(f"extracts {method.extracted.sum():,}, filters out {(~method.passed).sum():,}: {figures}")
    print("\n| audit | labels | precision | recall | F1 | lowest coverage |\n" + "| --- " * 6 + "|")
    missed = []
    for name, draw in designs(corpus):
        lowest = simulate(name, corpus, map(draw, range(args.seed, args.seed + args.audits)))
        if lowest < TARGET and "companies" not in name:
            missed.append(name)
    print("\nCoverage and median width, strict. The last column takes in lenient and both methods too.")
    time_a_million(corpus)
    print(f"Below {TARGET:.0%}:", "; ".join(missed) or "none")
    return bool(missed)


def scored_corpus(folder: Path) -> Corpus:
    """No sentence is scored by a model that saw its company, and test/ is never trained on."""
    analyser = Analyser("mecab")
    training, test = (list(read_sentences([folder / name])) for name in ("train", "test"))
    parts = [*folds(training, 3), (training, test)]
    sentences = [sentence for _, held in parts for sentence in held]
    ids = np.arange(len(sentences))

    def scores(step: int) -> np.ndarray:
        predictions = [train(seen[::step], "tfidf-lr", analyser=analyser).predict(new) for seen, new in parts]
        return np.concatenate(predictions)[:, LABELS.index(FACTOR)]

    # The second method learns from a tenth of the labels, and takes Kondo's clue filter and threshold.
    first, second = scores(1), scores(10)
    with_clue = np.array(has_clue(sentences, analyser, default_clues()))
    methods = [
        Scored(ids, first, np.ones_like(with_clue), first >= 0.5),
        Scored(ids, second, with_clue, with_clue & (second >= 0.25)),
    ]
    return Corpus(np.array([sentence.label for sentence in sentences]), companies(sentences, folder), methods)


def companies(sentences: Sequence[Sentence], folder: Path) -> np.ndarray:
    """What a Watchers comment gives as its company is a respondent with a sentence or two, so it gets none."""
    respondents = {sentence.company for sentence in read_sentences(folder.glob("*/watchers.jsonl"))}
    numbers = {name: n for n, name in enumerate(sorted({s.company for s in sentences} - respondents))}
    return np.array([numbers.get(sentence.company, -1) for sentence in sentences])


def true_figures(corpus: Corpus, reading: str, by_company: bool = False) -> list[dict[str, float]]:
    """Each method's, and then their difference."""
    correct = corpus.labels == FACTOR if reading == "strict" else corpus.labels != WRONG
    drawable = corpus.company_of >= 0 if by_company else np.ones(len(correct), bool)
    found = []
    for method in corpus.methods:
        hits, extracted, true = (
            which[drawable].sum() for which in (correct & method.extracted, method.extracted, correct)
        )
        found.append(
            {"precision": hits / extracted, "recall": hits / true, "f1": 2 * hits / (extracted + true)}
        )
    return [*found, {measure: found[0][measure] - found[-1][measure] for measure in found[0]}]


def designs(corpus: Corpus) -> Iterator[tuple[str, Callable[[int], Plan]]]:
    everyone = np.unique(corpus.company_of[corpus.company_of >= 0]).tolist()

    def by_company(methods: list[Scored], count: int, seed: int) -> Plan:
        chosen = audits.choose_companies(everyone, count, seed)
        owned = np.isin(corpus.company_of, chosen)
        company_of = dict(zip(methods[0].ids[owned].tolist(), corpus.company_of[owned].tolist(), strict=True))
        return audits.draw_companies(methods, company_of, chosen, seed, int((corpus.company_of < 0).sum()))

    for methods, suffix in ((corpus.methods[:1], ""), (corpus.methods, ", difference")):
        yield f"precision{suffix}", partial(audits.draw_precision, methods, 1000)
        yield f"stratified{suffix}", partial(audits.draw_stratified, methods, 400)
        yield f"10 companies{suffix}", partial(by_company, methods, 10)
        yield f"30 companies{suffix}", partial(by_company, methods, 30)


def simulate(name: str, corpus: Corpus, plans: Iterator[Plan]) -> float:
    """Print a row for the finished audits and one for their first third. Returns the lowest coverage."""
    truth = {reading: true_figures(corpus, reading, "companies" in name) for reading in ("strict", "lenient")}
    labels = corpus.labels.tolist()
    sizes: dict[str, list[int]] = defaultdict(list)
    outcomes: dict[str, dict[tuple, list]] = defaultdict(lambda: defaultdict(list))
    for plan in plans:
        for row, share in ((name, 1), (f"{name}, first third", PARTIAL_SHARE)):
            reviewed = plan.items[: round(len(plan.items) * share)]
            report = audits.estimate(plan, {item.id: labels[item.id] for item in reviewed})
            sizes[row].append(len(reviewed))
            for figure, outcome in judge(report, truth):
                outcomes[row][figure].append(outcome)
    return min(print_row(row, sizes[row], outcomes[row]) for row in outcomes)


def judge(
    report: Mapping[str, Any], truth: dict[str, list[dict[str, float]]]
) -> Iterator[tuple[tuple, tuple]]:
    """For each interval that is defined: which figure it is, whether it covers, and its width."""
    for subject, table in enumerate(filter(None, [*report["methods"], report["difference"]])):
        for reading, true in truth.items():
            for measure, found in table[reading].items():
                if found and found["estimate"] is not None:
                    covers = found["low"] <= true[subject][measure] <= found["high"]
                    yield (subject, reading, measure), (covers, found["high"] - found["low"])


def print_row(name: str, sizes: list[int], outcomes: dict[tuple, list]) -> float:
    results = {figure: np.array(pairs).T for figure, pairs in outcomes.items()}
    subject = max(subject for subject, _, _ in results)
    shown = [results.get((subject, "strict", measure)) for measure in ("precision", "recall", "f1")]
    cells = ["" if each is None else f"{each[0].mean():.1%}, {np.median(each[1]):.3f}" for each in shown]
    lowest = min(covers.mean() for covers, _ in results.values())
    fewest = min(len(covers) for covers, _ in results.values())
    undefined = f" (of {fewest} defined)" if fewest < len(sizes) else ""
    print(f"| {name} | {np.median(sizes):,.0f} | {' | '.join(cells)} | {lowest:.1%}{undefined} |", flush=True)
    return lowest


def time_a_million(corpus: Corpus) -> None:
    ids = np.arange(1_000_000)
    own = ids % len(corpus.labels)
    methods = [Scored(ids, m.p_factor[own], m.passed[own], m.extracted[own]) for m in corpus.methods]
    large = Corpus(corpus.labels[own], ids // 100, methods)
    for name, draw in designs(large):
        start = time.process_time()
        plan = draw(0)
        drawn = time.process_time()
        audits.estimate(plan, {item.id: large.labels[item.id] for item in plan.items})
        estimated = time.process_time()
        print(f"A million, {name}: drawn in {drawn - start:.3f} s, estimated in {estimated - drawn:.3f} s")
