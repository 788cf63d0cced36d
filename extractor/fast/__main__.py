"""Distil the starter's student again. Do so whenever the starter is rebuilt."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from extractor.errors import InputError
from extractor.fast import shipped
from extractor.models.storage import check_destination, write_model
from extractor.starter import load_starter
from extractor.starter.building import real_text
from extractor.starter.datasets import read_material


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m extractor.fast", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds labelled/ and corpus/")
    parser.add_argument(
        "--out", type=Path, default=shipped.FOLDER, help="default: replace the one that ships"
    )
    args = parser.parse_args(arguments)
    check_destination(args.out)
    kinds = real_text(read_material(args.data))
    write_model(args.out, {}, shipped.build_student(load_starter(), kinds).state())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InputError as error:
        sys.exit(str(error))
