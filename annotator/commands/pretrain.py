"""`youin pretrain`: train word2vec and ELMo on a corpus."""

import argparse
from pathlib import Path

from annotator.commands import options
from annotator.commands.console import progress_bar
from extractor.embeddings.pretraining import EPOCHS, MAX_SENTENCES, SIZE, pretrain
from extractor.readers import read_sentences


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE", help="unlabelled files, or folders of them")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="the same command resumes a run that was stopped",
    )
    options.add_analyser(parser)
    add(
        "--epochs",
        type=int,
        default=EPOCHS,
        metavar="N",
        help=f"ELMo's passes over the corpus (default: {EPOCHS})",
    )
    add(
        "--size",
        type=int,
        default=SIZE,
        metavar="N",
        help=f"the units of each of ELMo's LSTMs (default: {SIZE})",
    )
    add(
        "--sample",
        type=int,
        default=MAX_SENTENCES,
        metavar="N",
        help=f"the most sentences to use (default: {MAX_SENTENCES})",
    )
    add("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> None:
    with progress_bar("Pretraining") as progress:
        result = pretrain(
            (sentence.text for sentence in read_sentences(args.paths)),
            args.out,
            analyser=options.analyser(args),
            epochs=args.epochs,
            size=args.size,
            most_sentences=args.sample,
            seed=args.seed,
            progress=progress,
        )
    print(
        f"Saved word2vec and ELMo in {args.out}: {result.sentences:,} different sentences, "
        f"{result.words:,} words, held-out perplexity {result.perplexity:.1f}."
    )
