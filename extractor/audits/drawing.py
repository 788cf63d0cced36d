"""Random samples of a corpus that is read a block at a time, so that only the samples are ever in memory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from extractor.audits.plans import Item, Plan, Scored, check_drawable, extraction_flags

Extractions = Sequence[Scored] | Callable[[], Iterable[Sequence[Scored]]]
"""One or two extractions: whole, or as a function that gives them in blocks of rising ids."""


def blocks(methods: Extractions) -> Iterable[Sequence[Scored]]:
    return methods() if callable(methods) else [methods]


class _Candidate(NamedTuple):
    sort_key: float
    id: int
    extracted: tuple[bool, ...]


@dataclass
class Drawn:
    """A sample of each group, in random order, and what was counted on the way."""

    samples: list[list[int]]
    extracted: dict[int, tuple[bool, ...]]
    population: int
    totals: list[int]

    def plan(self, kind: str, groups: dict[int, int], seed: int, is_by_method: bool = False) -> Plan:
        """The plan that reviews the ids of `groups`, in that order. `is_by_method`: a sample is a method's own."""
        check_drawable(len(groups))
        own_samples = [set(sample) for sample in self.samples] if is_by_method else []
        counts_for_all = (True,) * len(self.totals)
        items = []
        for pk, group in groups.items():
            counts_for = tuple(pk in sample for sample in own_samples) if is_by_method else counts_for_all
            items.append(Item(pk, group, self.extracted[pk], counts_for))
        return Plan(kind, items, {"population": self.population, "extracted": self.totals, "seed": seed})


def draw_groups(
    methods: Extractions,
    members: Callable[[Sequence[Scored]], np.ndarray],
    sizes: Sequence[int],
    rng: np.random.Generator,
) -> Drawn:
    """`members` says which of a block's sentences are in each group, with shape (groups, sentences).

    Each sentence gets a random key, and a group's sample is its lowest keys. So groups that overlap share many.
    """
    best: list[list[_Candidate]] = [[] for _ in sizes]
    population, totals = 0, np.zeros(1, int)
    for block in blocks(methods):
        ids, flags = block[0].ids, extraction_flags(block)
        sort_keys = rng.random(len(ids))
        population += len(ids)
        totals = totals + flags.sum(axis=1)
        for kept, size, in_group in zip(best, sizes, members(block), strict=False):
            to_beat = kept[-1].sort_key if kept and len(kept) == size else 1
            places = np.flatnonzero(in_group & (sort_keys < to_beat))
            if len(places) > size:
                places = places[np.argpartition(sort_keys[places], size)[:size]]
            columns = sort_keys[places].tolist(), ids[places].tolist(), flags[:, places].T.tolist()
            for sort_key, pk, extracted in zip(*columns, strict=True):
                kept.append(_Candidate(sort_key, pk, tuple(extracted)))
            kept.sort()
            del kept[size:]
    return Drawn(
        samples=[[candidate.id for candidate in kept] for kept in best],
        extracted={candidate.id: candidate.extracted for kept in best for candidate in kept},
        population=population,
        totals=totals.tolist(),
    )
