"""Measure the rules on labelled/train: Sakai's rule, automatic labels, the filters and the highlighter."""

import argparse
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from extractor.readers import read_sentences
from extractor.rules.automatic import automatic_labels
from extractor.rules.clues import default_clues
from extractor.rules.extraction import follows_rule
from extractor.rules.filters import has_clue, is_long_enough
from extractor.rules.highlight import highlight
from extractor.rules.keywords import sentence_keywords
from extractor.sentences import FACTOR, WRONG, Sentence
from extractor.text.analyser import Analyser

HIGHLIGHTED_KEYWORDS = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--analyser", choices=("mecab", "janome"), default="mecab")


def run(args: argparse.Namespace) -> int:
    analyser, clues = Analyser(args.analyser), default_clues()
    for path in sorted((args.data / "labelled" / "train").glob("*.jsonl")):
        sentences = list(read_sentences([path]))
        keywords = sentence_keywords(sentences, analyser)
        chosen = {
            "the rule extracts": np.array(follows_rule(sentences, analyser, clues, keywords)),
            "the clue filter drops": ~np.array(has_clue(sentences, analyser, clues)),
            "the length filter drops": ~np.array(is_long_enough(sentences, analyser)),
            **dict(automatic(sentences, analyser)),
        }
        factors = np.array([sentence.label == FACTOR for sentence in sentences])
        print(f"{path.stem}: {len(sentences):,} sentences")
        for name, which in chosen.items():
            print(f"  {name}: {describe(which, factors)}")
        print(f"  highlighting: {highlight_seconds(sentences, clues, keywords) * 1e6:.0f} microseconds each")
    return 0


def automatic(sentences: list[Sentence], analyser: Analyser) -> Iterator[tuple[str, np.ndarray]]:
    """Which sentences get each automatic label."""
    for past_only in (True, False):
        labelled = automatic_labels(sentences, analyser, past_only=past_only).sentences
        given = {(sentence.document, sentence.position): sentence.label for sentence in labelled}
        labels = np.array([given.get((sentence.document, sentence.position)) for sentence in sentences])
        yield f"automatic positives, {past_only=}", labels == FACTOR
    yield "automatic negatives", labels == WRONG


def describe(chosen: np.ndarray, factors: np.ndarray) -> str:
    return (
        f"{chosen.sum():,} ({chosen.mean():.1%} of sentences, {chosen[factors].mean():.1%} of factors), "
        f"of which {factors[chosen].sum() / max(chosen.sum(), 1):.1%} are factors"
    )


def highlight_seconds(
    sentences: Sequence[Sentence], clues: Iterable[str], keywords: Iterable[Iterable[str]]
) -> float:
    frozen, start = tuple(clues), time.process_time()
    for sentence, own in zip(sentences, keywords, strict=True):
        highlight(sentence.text, frozen, islice(own, HIGHLIGHTED_KEYWORDS))
    return (time.process_time() - start) / len(sentences)
