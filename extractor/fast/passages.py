"""Samples of a corpus in passages of a few sentences, which keep some context and cost no whole documents."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

from extractor.base.splits import chunks
from extractor.sentences import Sentence

Draw = Callable[[int, int], list[Sentence]]
"""From a size and a seed to about that many sentences of the corpus, each as likely as any other, in whole
documents or runs of them."""

Passage = list[Sentence]

_LENGTH = 3
_GAP = 1_000
"""Wider than any model's window."""


def isolated(passages: Iterable[Passage]) -> list[Sentence]:
    """The sentences, moved so that no passage is another's context. Those of a document must be in order."""
    return [replace(s, position=s.position + _GAP * n) for n, passage in enumerate(passages) for s in passage]


class CorpusSampler:
    """A corpus to sample from. What has been taken from it is never drawn again."""

    def __init__(self, draw: Draw, total: int, seed: int) -> None:
        self.total, self._draw, self._random = total, draw, random.Random(seed)
        self._taken: set[int] = set()
        self._left = total

    def seed(self) -> int:
        return self._random.randrange(2**31)

    def peek(self, about: int) -> list[Passage]:
        drawn = self._draw(min(math.ceil(about * self.total / max(self._left, 1)), self.total), self.seed())
        passages = [
            passage
            for _, document in groupby(drawn, key=lambda s: (s.company, s.document))
            for passage in chunks(document, _LENGTH)
            if _key(passage) not in self._taken
        ]
        # One document may be far longer than all that was asked for.
        kept = about / max(sum(map(len, passages)), 1)
        return [passage for passage in passages if self._random.random() < kept]

    def take(self, about: int) -> list[Passage]:
        passages = self.peek(min(about, self._left // 2))
        self._taken.update(map(_key, passages))
        self._left -= sum(map(len, passages))
        return passages


def _key(passage: Passage) -> int:
    first = passage[0]
    return hash((first.company, first.document, first.position, first.text))
