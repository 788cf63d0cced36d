"""Rebuild the starter, and print its cross-validated F1 for each file of labels."""

import argparse
import sys
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from extractor.base.examples import labels_of
from extractor.errors import InputError
from extractor.metrics import score
from extractor.models.storage import check_destination
from extractor.readers import read_sentences
from extractor.starter import FOLDER, datasets
from extractor.starter.building import build_starter


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m extractor.starter", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds labelled/train/ and corpus/")
    parser.add_argument("--out", type=Path, default=FOLDER, help="default: replace the one that ships")
    args = parser.parse_args(arguments)
    check_destination(args.out)
    kinds = datasets.read_by_file(args.data / "labelled" / "train")
    extra = datasets.extra_labels(read_sentences([args.data / "corpus"])) + datasets.fictional_notes()
    starter, out_of_fold = build_starter(list(chain.from_iterable(kinds.values())), extra)
    starter.save(args.out)
    decided = iter(starter.decide(out_of_fold))
    for kind, sentences in kinds.items():
        figures = score(labels_of(sentences), list(islice(decided, len(sentences))))
        strict, lenient = figures["strict"]["f1"] or 0, figures["lenient"]["f1"] or 0
        print(f"{kind}: factor {strict:.3f}, factor or related {lenient:.3f}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InputError as error:
        sys.exit(str(error))
