"""`youin evaluate`: score a model on labelled sentences, and the cause model on those that have causes."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from annotator.commands import options
from annotator.commands.console import progress_bar
from extractor.causes.metrics import CauseMetrics, score_causes
from extractor.causes.model import CauseModel, find_causes, load_cause_model
from extractor.metrics import Criterion, score
from extractor.models.storage import load
from extractor.sentences import FACTOR, Sentence

_ROWS: dict[Criterion, str] = {"strict": "factor", "lenient": "factor or related"}
_CAUSE_ROWS: dict[Literal["spans", "pairs"], str] = {"spans": "spans", "pairs": "driver, direction"}


class CauseScores(TypedDict):
    known_factors: CauseMetrics
    end_to_end: CauseMetrics  # With the model choosing the factors.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="+", type=Path, metavar="LABELS", help="files of labelled sentences")
    options.add_model(parser)
    options.add_cause_model(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    model, sentences = load(args.model), options.labelled_files(args.labels)
    with progress_bar("Scoring") as progress:
        said = model.decide(model.predict(sentences, progress))
    pairs = [
        (sentence.label, label) for sentence, label in zip(sentences, said, strict=True) if sentence.label
    ]
    result = score([truth for truth, _ in pairs], [label for _, label in pairs])
    causes = None
    if any(sentence.label == FACTOR and sentence.causes is not None for sentence in sentences):
        causes = _score_causes(sentences, said, load_cause_model(args.cause_model))
    if args.format == "jsonl":
        print(json.dumps({**result, "causes": causes} if causes else result))
        return
    print(f"{model.method} on {result['n']:,} labelled sentences")
    print(f"{'':17}{'precision':>11}{'recall':>11}{'F1':>11}")
    for criterion, name in _ROWS.items():
        _print_row(name, result[criterion].values())
    if causes:
        _print_causes("causes of {n:,} known factors", causes["known_factors"])
        _print_causes("causes end to end, on {n:,} sentences", causes["end_to_end"])


def _score_causes(sentences: Sequence[Sentence], said: Sequence[str], model: CauseModel) -> CauseScores:
    """A factor whose causes are not known is left out. Any other sentence is known to have none."""
    scored = [
        (sentence, label == FACTOR)
        for sentence, label in zip(sentences, said, strict=True)
        if sentence.label and (sentence.label != FACTOR or sentence.causes is not None)
    ]
    found = find_causes([sentence for sentence, _ in scored], context=sentences, model=model)
    known = [sentence.causes or () for sentence, _ in scored]
    factors = [row for row, (sentence, _) in enumerate(scored) if sentence.label == FACTOR]
    shown = [causes if is_extracted else [] for causes, (_, is_extracted) in zip(found, scored, strict=True)]
    return {
        "known_factors": score_causes([known[row] for row in factors], [found[row] for row in factors]),
        "end_to_end": score_causes(known, shown),
    }


def _print_causes(title: str, metrics: CauseMetrics) -> None:
    print("\n" + title.format(n=metrics["n"]))
    for key, name in _CAUSE_ROWS.items():
        _print_row(name, metrics[key].values())
    direction, driver = _shown(metrics["direction"]), _shown(metrics["driver"])
    print(f"of the matched spans, {direction} have the right direction and {driver} the right driver")


def _print_row(name: str, figures: Iterable[object]) -> None:
    print(f"{name:17}" + "".join(_shown(figure).rjust(11) for figure in figures))


def _shown(figure: object) -> str:
    return "-" if figure is None else f"{figure:.3f}"
