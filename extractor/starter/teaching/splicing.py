"""New sentences from the phrases of real ones, for a student to be taught on where real text is scarce.

Sentences are cut after kana, and joined where the same kana stood, so most of the results are grammatical.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from extractor.causes.tags import InContext

_BETWEEN_PHRASES = re.compile("(?<=[ぁ-ゖ、])(?=[^ぁ-ゖ、。])|(?<=[、→：／])")
_ENDING = re.compile("[ぁ-ゖ]{0,2}[、→：／]?$")
_POOL = 60_000
_FOREIGN_SHARE = 0.4
"""Of the borrowed pieces, those that may come from any kind of text. They bring notes a wider vocabulary."""
_SWAPPED_SHARE = 0.25


class Splicer:
    def __init__(
        self, kinds: Mapping[str, Sequence[InContext]], p_factor: Mapping[str, np.ndarray], seed: int
    ) -> None:
        """Likely factors are drawn more often: they hold the causes, and the closest calls are near them."""
        self._random = random.Random(seed)
        self._pools: dict[str, list[tuple[list[str], str]]] = {}
        self._joints: dict[str, dict[str, list[tuple[list[str], int]]]] = {}
        for kind, inputs in kinds.items():
            weights = 0.12 + p_factor[kind].astype(float) ** 0.5
            drawn = self._random.choices(inputs, weights.tolist(), k=min(_POOL, 10 * len(inputs)))
            self._pools[kind] = [(_BETWEEN_PHRASES.split(item.text), item.before) for item in drawn]
            self._joints[kind] = defaultdict(list)
            for phrases, _ in self._pools[kind]:
                for place, phrase in enumerate(phrases[:-1]):
                    self._joints[kind][_ending(phrase)].append((phrases, place))

    def splices(self, kind: str, count: int) -> Iterator[InContext]:
        for _ in range(count):
            phrases, before = self._random.choice(self._pools[kind])
            changes = self._random.choices(
                (self._new_start, self._new_end, self._swap), k=self._random.randint(1, 2)
            )
            for change in changes:
                phrases = change(phrases, kind) if len(phrases) > 1 else phrases
            yield InContext("".join(phrases), before)

    def _like(self, phrases: list[str], place: int, kind: str) -> tuple[list[str], int]:
        """A phrase of another sentence that ends as this one does."""
        if self._random.random() < _FOREIGN_SHARE:
            kind = self._random.choice(list(self._joints))
        return self._random.choice(self._joints[kind].get(_ending(phrases[place])) or [(phrases, place)])

    def _new_start(self, phrases: list[str], kind: str) -> list[str]:
        place = self._random.randrange(len(phrases) - 1)
        other, joint = self._like(phrases, place, kind)
        return other[: joint + 1] + phrases[place + 1 :]

    def _new_end(self, phrases: list[str], kind: str) -> list[str]:
        place = self._random.randrange(len(phrases) - 1)
        other, joint = self._like(phrases, place, kind)
        return phrases[: place + 1] + other[joint + 1 :]

    def _swap(self, phrases: list[str], kind: str) -> list[str]:
        phrases = list(phrases)
        for _ in range(1 + int(_SWAPPED_SHARE * len(phrases))):
            place = self._random.randrange(len(phrases) - 1)
            other, joint = self._like(phrases, place, kind)
            phrases[place] = other[joint]
        return phrases


def _ending(phrase: str) -> str:
    found = _ENDING.search(phrase[-3:])
    return found[0] if found else ""
