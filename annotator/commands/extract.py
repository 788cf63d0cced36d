"""`youin extract`: print the factor sentences of some files. It needs no server and no database."""

import argparse
import gc
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson

import extractor
from annotator.commands import options
from annotator.commands.console import say
from extractor.errors import InputError
from extractor.finding import attach_causes, scored
from extractor.models.model import Model
from extractor.models.storage import load
from extractor.readers import Skipped, find_files, read_sentences
from extractor.rules.clues import default_clues
from extractor.rules.filters import passes
from extractor.sentences import FACTOR, LABELS, Cause, Sentence

Row = dict[str, Any]

_SCORE_NAMES = [f"p_{label}" for label in LABELS]
_MARKS = {"up": ("▲", "blue"), "down": ("▼", "red")}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE", help="files, or folders of them")
    options.add_model(parser)
    add("--all", action="store_true", help="print every sentence, not only the factors")
    options.add_format(parser)
    add("--no-causes", action="store_true", help="do not look for the causes of each factor")
    options.add_cause_model(parser)
    add("--full-model", action="store_true", help="never take the fast path, however large the input")
    add("--clue-filter", action="store_true", help="a factor must hold a clue expression; this loses factors")
    add(
        "--clues",
        type=Path,
        metavar="FILE",
        help="filter by these clues, one a line, not the list that ships",
    )
    add(
        "--short-filter",
        action="store_true",
        help="a factor must have over five content words; this loses factors",
    )


def run(args: argparse.Namespace) -> int:
    model, counts = _load(args.model), Counter[str]()
    cause_model = None if args.no_causes else extractor.load_cause_model(args.cause_model)
    clues = options.word_list(args.clues) or (default_clues() if args.clue_filter else None)

    def complain(error: InputError) -> None:
        counts["skipped"] += 1
        say(f"youin: {error}")

    for batch, scores, is_fast in scored(_read(args.paths, complain), model, args.full_model):
        kept = passes(batch, model.analyser, clues=clues, drop_short=args.short_filter)
        for sentence in batch:
            sentence.causes = None  # Any that the file gave would pass for the model's.
        if cause_model:
            decided = zip(batch, model.decide(scores), kept, strict=True)
            attach_causes(
                [each for each, label, keep in decided if keep and label == FACTOR], batch, cause_model
            )
        shown = list(_rows(model, batch, scores, kept, args.all, counts))
        counts["sentences"] += len(batch)
        if is_fast:
            counts["fast"] += len(batch)
        if args.format == "jsonl":
            sys.stdout.write("".join([orjson.dumps(row).decode() + "\n" for row in shown]))
        elif shown:
            _print_table(shown, with_header=not counts["shown"])
        counts["shown"] += len(shown)
        sys.stdout.flush()
    if args.format == "table":
        say(f"{counts['factors']:,} factors in {counts['sentences']:,} sentences.")
    if counts["fast"]:
        say(f"{counts['fast']:,} sentences took the fast path, which passed its check. See --full-model.")
    if clues or args.short_filter:
        say(f"Filtered out {counts['filtered']:,} sentences, {counts['lost']:,} of them likely factors.")
    return int(counts["skipped"] > 0)


def _load(folder: Path | None) -> Model:
    """Importing torch makes no garbage, and looking for some, then and at exit, takes a quarter of a short run."""
    gc.disable()
    try:
        return load(folder)
    finally:
        gc.freeze()
        gc.enable()


def _read(paths: list[Path], complain: Callable[[InputError], None]) -> Iterator[Sentence]:
    files = []
    for path in paths:
        try:
            files += find_files([path])
        except InputError as error:
            complain(error)

    def report(skipped: Skipped) -> None:
        if skipped.is_notice:
            say(f"youin: {skipped.located()}")
        else:
            complain(skipped.located())

    return read_sentences(files, report)


def _rows(
    model: Model,
    sentences: list[Sentence],
    scores: np.ndarray,
    kept: list[bool],
    everything: bool,
    counts: Counter[str],
) -> Iterator[Row]:
    """The rows to print. Filtered sentences were scored too, so the filters change nobody's context."""
    labels, fallbacks = model.decide(scores), model.decide(scores * (0, 1, 1))
    rounded = scores.astype(float).round(6).tolist()
    for sentence, shares, label, fallback, keep in zip(
        sentences, rounded, labels, fallbacks, kept, strict=True
    ):
        if not keep:
            counts["filtered"] += 1
            if label == FACTOR:
                counts["lost"] += 1
        elif label == FACTOR:
            counts["factors"] += 1
        if everything or (keep and label == FACTOR):
            row = sentence.as_row() | {"label": label, "label_source": "model"}
            row |= dict(zip(_SCORE_NAMES, shares, strict=True))
            yield row if keep else row | {"label": fallback, "filtered": True}


def _print_table(rows: list[Row], with_header: bool) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        Column("Source", ratio=1, overflow="fold", style="bold"),
        Column("Label", width=7),
        Column("Score", width=5, justify="right"),
        Column("Sentence", ratio=4, overflow="fold"),
        box=None,
        expand=True,
        show_header=with_header,
        padding=(0, 1, 1, 0),
    )
    for _, document in groupby(rows, key=lambda row: row["document"]):
        for place, row in enumerate(document):
            source = "" if place else f"{row['company'] or row['document']} {row.get('date', '')}"
            cells = source, row["label"], f"{row['p_factor']:.2f}"
            table.add_row(*(Text(_printable(cell)) for cell in cells), Text.assemble(*_marked(row)))
    Console().print(table)


def _marked(row: Row) -> Iterator[tuple[str, str]]:
    """The sentence in pieces, each with its style. The brackets show a cause where there are no styles."""
    text, reached = _printable(row["text"]), 0
    for cause in (Cause(**fields) for fields in row.get("causes", ())):
        yield text[reached : cause.start], ""
        yield f"【{text[cause.start : cause.end]}】", "underline"
        arrow, colour = _MARKS[cause.direction]
        yield f"{arrow}{cause.driver}{'?' if cause.is_doubtful else ''} ", colour
        reached = cause.end
    yield text[reached:], ""


def _printable(text: str) -> str:
    """A terminal would obey control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
