"""Random samples of a corpus that is read a block at a time, so that only the samples are ever in memory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from extractor.audits.plans import Item, Plan, Scored, check_drawable, extraction_flags

Extractions = Sequence[Scored] | Callable[[], Iterable[Sequence[Scored]]]
"""One or two extractions: whole, or as a function that gives them in blocks of rising ids."""


def blocks(methods: Extractions) -> Iterable[Sequence[Scored]]:
    return methods() if callable(methods) else [methods]


@dataclass
class Drawn:
    """A sample of each group, in random order, and what was counted on the way."""

    samples: list[list[int]]
    extracted: dict[int, tuple[bool, ...]]
    population: int
    totals: list[int]

    def plan(self, kind: str, groups: dict[int, int], is_by_method: bool = False, **design: Any) -> Plan:
        """The plan that reviews the ids of `groups`, in that order. `is_by_method`: a sample is a method's own."""
        check_drawable(len(groups))
        own = list(map(set, self.samples)) if is_by_method else [groups.keys()] * len(self.totals)
        items = [
            Item(pk, group, self.extracted[pk], tuple(pk in sample for sample in own))
            for pk, group in groups.items()
        ]
        return Plan(kind, items, {"population": self.population, "extracted": self.totals} | design)


def draw_groups(
    methods: Extractions,
    members: Callable[[Sequence[Scored]], np.ndarray],
    sizes: Sequence[int],
    rng: np.random.Generator,
) -> Drawn:
    """`members` says which of a block's sentences are in each group, with shape (groups, sentences).

    Each sentence gets a random key, and a group's sample is its lowest keys. So groups that overlap share many.
    """
    best: list[list[tuple[float, int, tuple[bool, ...]]]] = [[] for _ in sizes]
    population, totals = 0, np.zeros(1, int)
    for block in blocks(methods):
        flags = extraction_flags(block)
        sort_keys = rng.random(len(block[0].ids))
        population, totals = population + len(sort_keys), totals + flags.sum(axis=1)
        for kept, size, in_domain in zip(best, sizes, members(block), strict=False):
            to_beat = kept[-1][0] if kept and len(kept) == size else 1
            places = np.flatnonzero(in_domain & (sort_keys < to_beat))
            if len(places) > size:
                places = places[np.argpartition(sort_keys[places], size)[:size]]
            columns = sort_keys[places].tolist(), block[0].ids[places].tolist(), flags[:, places].T.tolist()
            kept += ((sort_key, pk, tuple(who)) for sort_key, pk, who in zip(*columns, strict=True))
            kept[:] = sorted(kept)[:size]
    return Drawn(
        [[pk for _, pk, _ in kept] for kept in best],
        {pk: who for kept in best for _, pk, who in kept},
        population,
        totals.tolist(),
    )
