"""Rebuild the tables of Kato and Sakai and of Kondo et al. Finished runs are kept, and are not repeated."""

import argparse
import json
import sys
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.papers import tables
from benchmarks.papers.runs import RUNS, Data

TARGETS = {
    ("labelled/ensemble", "tanshin"): 0.86,
    ("labelled/ensemble", "yuho"): 0.90,
    ("labelled/elmo-lstm", "tanshin"): 0.83,
    ("labelled/elmo-lstm", "yuho"): 0.90,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", nargs="+", default=["*"], metavar="RUN", help=f"patterns, of: {' '.join(RUNS)}"
    )
    parser.add_argument(
        "--results", type=Path, default=Path("build/papers"), help="where finished runs are kept"
    )
    parser.add_argument(
        "--again", action="store_true", help="repeat the chosen runs even if they are finished"
    )


def run(args: argparse.Namespace) -> int:
    data, results = Data(args.data), {}
    args.results.mkdir(parents=True, exist_ok=True)
    for name, measure in RUNS.items():
        path = args.results / f"{name.replace('/', '.')}.json"
        if any(fnmatch(name, pattern) for pattern in args.only) and (args.again or not path.exists()):
            print(name, file=sys.stderr, flush=True)
            path.write_text(json.dumps(measure(data)), encoding="utf-8")
        if path.exists():
            results[name] = json.loads(path.read_text(encoding="utf-8"))
    tables.show(results)
    missed = [
        f"{name} on {kind}"
        for (name, kind), target in TARGETS.items()
        if name in results and (results[name]["tests"][kind]["strict"]["f1"] or 0) < target
    ]
    print("Targets missed:", ", ".join(missed) or "none")
    if unfinished := [name for name in RUNS if name not in results]:
        print("Not run:", ", ".join(unfinished))
    return bool(missed)
