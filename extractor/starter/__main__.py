"""Rebuild the starter and the cause model, and print their figures on the sentences that were held out."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from extractor.causes.metrics import score_causes
from extractor.causes.model import CauseModel, find_causes
from extractor.embeddings.pretrained import SHIPPED
from extractor.errors import InputError
from extractor.models.model import Model, evaluate
from extractor.models.storage import check_destination
from extractor.sentences import FACTOR, Sentence
from extractor.starter import datasets
from extractor.starter.building import Recipe, build


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m extractor.starter", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="holds labelled/train/, labelled/more/ and corpus/")
    add("--leave-out", nargs="*", default=datasets.LEFT_OUT, metavar="STYLE", help="notes to calibrate on")
    add(
        "--out",
        type=Path,
        default=SHIPPED,
        help="gets starter/ and causes/ (default: replace those that ship)",
    )
    args = parser.parse_args(arguments)
    for name in ("starter", "causes"):
        check_destination(args.out / name)
    material = datasets.read_material(args.data, args.leave_out)
    starter, cause_model = build(material, Recipe(), _show_progress)
    starter.save(args.out / "starter")
    cause_model.save(args.out / "causes")
    for name, sentences in material.held_out.items():
        print(f"{name}: {_figures(starter, cause_model, sentences)}")


def _show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:.1%}", end="\r", file=sys.stderr)


def _figures(starter: Model, cause_model: CauseModel, sentences: list[Sentence]) -> str:
    factors = [s for s in sentences if s.label == FACTOR and s.causes is not None]
    found = find_causes(factors, context=sentences, model=cause_model)
    pairs = score_causes([s.causes or () for s in factors], found)["pairs"]
    return (
        f"factor F1 {evaluate(starter, sentences)['strict']['f1'] or 0:.3f}, pair F1 {pairs['f1'] or 0:.3f}"
    )


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InputError as error:
        sys.exit(str(error))
