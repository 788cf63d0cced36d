"""Dividing sentences without letting one company's wording fall on both sides."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from extractor.sentences import Sentence

T = TypeVar("T")
Split = tuple[list[Sentence], list[Sentence]]


def _groupings(sentences: Sequence[Sentence], seed: int) -> Iterator[list[list[Sentence]]]:
    """Shuffled groups, ever finer: companies (or documents, where there is no company), documents, texts."""
    for key in (lambda s: s.company or s.document, lambda s: s.document, lambda s: ""):
        groups = defaultdict(list)
        for sentence in sentences:
            groups[key(sentence) or sentence.text].append(sentence)
        yield random.Random(seed).sample(list(groups.values()), len(groups))


def hold_out(sentences: Sequence[Sentence], share: float, seed: int = 0) -> Split:
    """The sentences to train on, and whole groups that make up about `share` of them all."""
    wanted = share * len(sentences)
    for groups in _groupings(sentences, seed):
        kept: list[Sentence] = []
        held: list[Sentence] = []
        for group in groups:
            fits = len(held) < wanted and len(held) + len(group) <= 3 * wanted
            if fits:
                held += group
            else:
                kept += group
        if len(held) >= wanted / 2:
            break
    return kept, held


def folds(sentences: Sequence[Sentence], count: int, seed: int = 0) -> list[Split]:
    """`count` pairs of training and test sentences. Each sentence is tested once."""
    for groups in _groupings(sentences, seed):
        if len(groups) >= count:
            break
    parts: list[list[Sentence]] = [[] for _ in range(count)]
    for group in groups:
        min(parts, key=len).extend(group)
    splits = []
    for test in parts:
        training = [sentence for part in parts if part is not test for sentence in part]
        splits.append((training, test))
    return splits


def sample(items: Iterable[T], size: int, seed: int = 0) -> list[T]:
    """Up to `size` items drawn evenly, in random order, from a stream that need not fit in memory."""
    rng, stream = random.Random(seed), iter(items)
    chosen = list(islice(stream, size))
    for seen, item in enumerate(stream, size + 1):
        place = rng.randrange(seen)
        if place < size:
            chosen[place] = item
    rng.shuffle(chosen)
    return chosen


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk
