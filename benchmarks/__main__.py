"""Run one benchmark. Each is a module here with `configure(parser)` and `run(args)`."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

names = [m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if not m.name.startswith("_")]
chooser = argparse.ArgumentParser(prog="python -m benchmarks")
chooser.add_argument("name", choices=names)
name = chooser.parse_args(sys.argv[1:2]).name

benchmark = importlib.import_module(f"benchmarks.{name}")
parser = argparse.ArgumentParser(prog=f"python -m benchmarks {name}", description=benchmark.__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder with corpus/, files/ and labelled/")
benchmark.configure(parser)
sys.exit(benchmark.run(parser.parse_args(sys.argv[2:])))
