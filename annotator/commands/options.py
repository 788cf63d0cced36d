"""The options that several of the library's commands share."""

import argparse
import sys
from pathlib import Path

from annotator.commands.console import say
from extractor.errors import InputError
from extractor.readers import read_sentences
from extractor.sentences import Sentence
from extractor.text.analyser import ANALYSERS, Analyser
from extractor.text.dictionary import MAX_BYTES, read_words


def add_analyser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--analyser", choices=ANALYSERS, default="janome", help="mecab is far faster (default: janome)"
    )
    parser.add_argument("--dictionary", type=Path, metavar="FILE", help="words to keep whole, one a line")


def analyser(args: argparse.Namespace) -> Analyser:
    return Analyser(args.analyser, word_list(args.dictionary) or ())


def word_list(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    with path.open("rb") as file:
        return read_words(file.read(MAX_BYTES + 1))


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="PATH",
        help="a folder that youin train wrote, or a zip from the app (default: the starter)",
    )


def add_cause_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cause-model",
        type=Path,
        metavar="PATH",
        help="a cause model's folder, or its zip from the app (default: the one that ships)",
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    default = "table" if sys.stdout.isatty() else "jsonl"
    help_text = "default: a table on a terminal, and JSON Lines elsewhere"
    parser.add_argument("--format", choices=("table", "jsonl"), default=default, help=help_text)


def labelled_files(paths: list[Path]) -> list[Sentence]:
    """Every sentence of the files. Those with no label stay in, as context for the others."""
    sentences = list(read_sentences(paths))
    unlabelled = sum(sentence.label is None for sentence in sentences)
    if unlabelled == len(sentences):
        raise InputError(
            "No sentence in these files has a label. Add a label column: factor, related or wrong."
        )
    if unlabelled:
        say(f"{unlabelled:,} of {len(sentences):,} sentences have no label, and serve as context only.")
    return sentences
