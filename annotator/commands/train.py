"""`youin train`: train one method on labelled sentences, or on labels that the rules make."""

import argparse
import json
from pathlib import Path
from typing import Any

from annotator.commands import options
from annotator.commands.console import progress_bar, say
from extractor.base.settings import OWN_EMBEDDINGS
from extractor.errors import InputError
from extractor.methods import ALL_METHODS, PAPER, method_named
from extractor.models.storage import check_destination
from extractor.models.training import train
from extractor.readers import read_sentences
from extractor.rules.automatic import automatic_labels
from extractor.sentences import Sentence
from extractor.starter.adapting import adapt
from extractor.text.analyser import Analyser
from extractor.tuning import TRIALS, tune

_FEW_AUTOMATIC_FACTORS = 200
_NAMED_SETTINGS = ("embeddings", "window", "context_weight", "threshold")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "default": [], "metavar": "FILE"}
    add("labels", nargs="+", type=Path, metavar="LABELS", help="files of labelled sentences")
    add(
        "--method",
        choices=ALL_METHODS,
        default="ensemble",
        metavar="NAME",
        help="see youin methods (default: ensemble)",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or a model to replace")
    add("--on-starter", action="store_true", help="build on the starter; best unless you compare methods")
    add(
        "--automatic",
        action="store_true",
        help="the files are filings with no labels: let the rules label them",
    )
    add("--validation", **files, help="labels to validate on (default: a tenth of the companies)")
    add("--corpus", **files, help="unlabelled text, for company keywords, context and --embeddings corpus")
    options.add_analyser(parser)
    add(
        "--clues",
        type=Path,
        metavar="FILE",
        help="clue expressions, one a line (default: the list that ships)",
    )
    _add_settings(parser)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--embeddings",
        metavar="DIR",
        help=f"from youin pretrain, or '{OWN_EMBEDDINGS}' to train word2vec now; for encoder, its name",
    )
    add("--preset", choices=[PAPER], help="the papers' fixed choices, in place of those made on validation")
    add("--window", type=int, metavar="C", help="sentences of context on each side; 0 for none")
    add("--context-weight", type=float, metavar="W", help="from 0 to 1 (default: chosen on validation)")
    add(
        "--threshold",
        type=float,
        metavar="P",
        help="the least p_factor of a factor (default: chosen on validation)",
    )
    add("--set", action="append", type=_setting, default=[], metavar="NAME=VALUE", help="any other setting")
    add("--tune", action="store_true", help="search for settings by 3-fold cross-validation first")
    add(
        "--trials",
        type=int,
        default=TRIALS,
        metavar="N",
        help=f"the most that --tune tries (default: {TRIALS})",
    )
    add("--seed", type=int, default=0)


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def run(args: argparse.Namespace) -> None:
    named = {name: getattr(args, name) for name in _NAMED_SETTINGS}
    settings = dict(args.set) | {name: value for name, value in named.items() if value is not None}
    # Refuse what can be refused before the long part.
    method_named(args.method).settings(args.preset, settings)
    check_destination(args.out)
    analyser, clues = options.analyser(args), options.word_list(args.clues)
    sentences = list(read_sentences(args.labels)) if args.automatic else options.labelled_files(args.labels)
    corpus = sentences + list(read_sentences(args.corpus))
    labelled = _label(sentences, analyser, clues) if args.automatic else [s for s in sentences if s.label]
    validation = options.labelled_files(args.validation) if args.validation else []
    common: dict[str, Any] = {
        "validation": [sentence for sentence in validation if sentence.label],
        "corpus": corpus + [sentence for sentence in validation if not sentence.label],
        "analyser": analyser,
        "clues": clues,
        "seed": args.seed,
        "preset": args.preset,
    }
    if args.tune:
        with progress_bar("Tuning") as progress:
            settings = tune(
                labelled, args.method, trials=args.trials, settings=settings, progress=progress, **common
            )
        say(f"Chose {json.dumps(settings, ensure_ascii=False)}")
    with progress_bar("Training") as progress:
        learn = adapt if args.on_starter else train
        model = learn(labelled, args.method, settings=settings, progress=progress, **common)
    if args.automatic:
        model.notes["automatic_labels"] = True
    model.save(args.out)
    print(
        f"Saved {model.method} in {args.out}: trained on {model.notes['training']:,} sentences "
        f"and validated on {model.notes['validation']:,}; "
        f"threshold {model.threshold:g}, context weight {model.context_weight:g}."
    )


def _label(sentences: list[Sentence], analyser: Analyser, clues: list[str] | None) -> list[Sentence]:
    with progress_bar("Labelling") as progress:
        made = automatic_labels(sentences, analyser, clues, progress=progress)
    if not (made.counts["positives"] and made.counts["negatives"]):
        raise InputError("The rules found too little to learn from. Give the filings of more companies.")
    say(
        "The rules labelled {positives:,} of {sentences:,} sentences factor, and {negatives:,} wrong.".format(
            **made.counts
        )
    )
    if made.counts["positives"] < _FEW_AUTOMATIC_FACTORS:
        say("That is few factors, so the model will be weak. It takes hundreds of filings.")
    return made.sentences
