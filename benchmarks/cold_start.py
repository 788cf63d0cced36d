"""Time `youin extract` on each 決算短信 PDF, in a new process each time."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

TARGET_SECONDS = 3


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--runs", type=int, default=3, help="for each file")


def _seconds(path: Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "annotator", "extract", path], check=True, capture_output=True)
    return time.perf_counter() - started


def run(args: argparse.Namespace) -> int:
    medians = []
    for path in sorted((args.data / "files" / "tanshin-pdf").glob("*.pdf")):
        medians.append(statistics.median(_seconds(path) for _ in range(args.runs)))
        print(f"{path.name}: {medians[-1]:.2f} s", flush=True)
    print(f"Slowest: {max(medians):.2f} s, against a target of {TARGET_SECONDS} s")
    return max(medians) > TARGET_SECONDS
