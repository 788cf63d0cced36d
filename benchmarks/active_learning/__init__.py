"""Replay labels through the product's own selection and training. Finished runs are kept, and not repeated."""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from benchmarks.active_learning import timing
from benchmarks.active_learning.chart import Curve, draw
from benchmarks.active_learning.replay import Strategy, at_random, by_teaching, retrain
from extractor.base.splits import hold_out
from extractor.models.model import Model, evaluate
from extractor.models.storage import load
from extractor.starter.building import Recipe, build
from extractor.starter.datasets import Material, read_by_file
from extractor.starter.model import Starter

COLD_F1, COLD_LABELS, GAP_CLOSED = 0.87, 500, 0.75
_SEEDS = range(3)
_COLD_STOPS = {"teach": [135, 305, COLD_LABELS], "random": [135, 500, 1000, 2000]}
_WARM_STOPS = {"teach": [60, 135, 300], "random": [60, 300]}
_STRATEGIES: dict[str, Strategy] = {"teach": by_teaching, "random": at_random}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--results", type=Path, default=Path("build/active-learning"), help="where finished runs are kept")
    add("--chart", type=Path, metavar="SVG", help="draw the curves in this file")


class Simulation:
    def __init__(self, data: Path, results: Path) -> None:
        self.results = results
        self.train, self.test = (read_by_file(data / "labelled" / part) for part in ("train", "test"))
        for kinds in (self.train, self.test):
            kinds["filings"] = kinds["tanshin"] + kinds["yuho"]

    @cached_property
    def filings_starter(self) -> Starter:
        """The starter's recipe, lightened: one teacher, no corpus, and no further labels."""
        folder = self.results / "filings-starter"
        if not folder.exists():
            training, held_out = hold_out(self.train["filings"], 0.1)
            material = Material({"filings": training}, corpus={}, held_out={}, calibration=held_out)
            build(material, Recipe(teachers=1, reasons=0, splices={"filings": 40_000}))[0].save(folder)
        model = load(folder)
        assert isinstance(model, Starter)
        return model

    def f1(self, model: Model, kind: str) -> float:
        return evaluate(model, self.test[kind])["strict"]["f1"] or 0.0

    def mean(self, name: str, measure: Callable[[int], list[float]]) -> list[float]:
        """The mean of some figures over the seeds."""
        paths = {seed: self.results / f"{name}.{seed}.json" for seed in _SEEDS}
        for seed, path in paths.items():
            if not path.exists():
                path.write_text(json.dumps(measure(seed)), encoding="utf-8")
        runs = np.array([json.loads(path.read_bytes()) for path in paths.values()])
        print(f"{name}: mean {runs.mean(axis=0).round(3)}, range {np.ptp(runs, axis=0).round(3)}", flush=True)
        return runs.mean(axis=0).tolist()

    def curve(self, kind: str, base: Starter | None, strategy: str, stops: Sequence[int]) -> Curve:
        def measure(seed: int) -> list[float]:
            return [
                self.f1(model, kind) for model in _STRATEGIES[strategy](self.train[kind], base, stops, seed)
            ]

        name = "-".join([kind, strategy, *map(str, stops)])
        return dict(zip(stops, self.mean(name, measure), strict=True))

    def cold(self) -> tuple[dict[str, Curve], list[str]]:
        """The curves with no starter, and the targets missed."""
        curves = {name: self.curve("filings", None, name, stops) for name, stops in _COLD_STOPS.items()}
        reached = curves["teach"][COLD_LABELS]
        met = {
            "F1 on filings": reached >= COLD_F1,
            "half of the labels": curves["random"][2 * COLD_LABELS] <= reached,
        }
        return curves, [target for target, is_met in met.items() if not is_met]

    def warm(self, kind: str) -> tuple[dict[str, Curve], list[str]]:
        """The curves from a starter that knows only filings, and the targets missed."""
        base = self.filings_starter
        start = self.f1(base, kind)
        curves: dict[str, Curve] = {
            name: {0: start, **self.curve(kind, base, name, stops)} for name, stops in _WARM_STOPS.items()
        }
        [ceiling] = self.mean(
            f"{kind}-all", lambda seed: [self.f1(retrain(self.train[kind], base, seed), kind)]
        )
        labels = max(curves["teach"])
        closed = (curves["teach"][labels] - start) / (ceiling - start)
        print(f"{kind}: from {start:.3f}, {labels} labels close {closed:.0%} of the gap")
        curves["all labels"] = {0: ceiling, labels: ceiling}
        return curves, [f"the gap on {kind}"] if closed < GAP_CLOSED else []

    def time_refit(self) -> None:
        self.mean("seconds", partial(timing.refit_seconds, self.train["filings"]))


def run(args: argparse.Namespace) -> int:
    args.results.mkdir(parents=True, exist_ok=True)
    simulation = Simulation(args.data, args.results)
    outcomes = {
        "Filings, with no starter": simulation.cold(),
        "Watchers, from filings only": simulation.warm("watchers"),
        "Notes, from filings only": simulation.warm("notes"),
    }
    if args.chart:
        args.chart.write_text(
            draw({title: curves for title, (curves, _) in outcomes.items()}), encoding="utf-8"
        )
    missed = [target for _, targets in outcomes.values() for target in targets]
    simulation.time_refit()
    print("Targets missed:", ", ".join(missed) or "none")
    return bool(missed)
