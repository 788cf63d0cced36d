"""`youin evaluate`: score a model on labelled sentences."""

import argparse
import json
from pathlib import Path

from annotator.commands import options
from annotator.commands.console import progress_bar
from extractor.metrics import Criterion
from extractor.models.model import evaluate
from extractor.models.storage import load

_ROWS: dict[Criterion, str] = {"strict": "factor", "lenient": "factor or related"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="+", type=Path, metavar="LABELS", help="files of labelled sentences")
    options.add_model(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    model = load(args.model)
    with progress_bar("Scoring") as progress:
        result = evaluate(model, options.labelled_files(args.labels), progress)
    if args.format == "jsonl":
        print(json.dumps(result))
        return
    print(f"{model.method} on {result['n']:,} labelled sentences")
    print(f"{'':17}{'precision':>11}{'recall':>11}{'F1':>11}")
    for criterion, name in _ROWS.items():
        cells = ["-" if figure is None else f"{figure:.3f}" for figure in result[criterion].values()]
        print(f"{name:17}" + "".join(cell.rjust(11) for cell in cells))
