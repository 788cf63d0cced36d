"""Dividing an extraction into strata, and a number of labels among them."""

from collections.abc import Callable, Sequence

import numpy as np

from extractor.audits.drawing import Extractions, blocks
from extractor.audits.plans import Scored, Stratum, check_drawable, extraction_flags

_FILTERED = 4
"""The cell of what every method's filters dropped. In cells 0 to 3, a bit says which method extracted."""
_STEPS = 1000
_FLOOR = 20
_LABELS_PER_STRATUM = 40
_MAX_STRATA = 8
_EXTRACTED_SHARE = 1 / 3


def _keys(methods: Sequence[Scored]) -> np.ndarray:
    """Each sentence's place in a small table of cells by steps of the score."""
    flags = extraction_flags(methods)
    cell = flags[0] + 2 * flags[1:].any(axis=0)
    cell[(cell == 0) & ~np.any([method.passed for method in methods], axis=0)] = _FILTERED
    score = np.nan_to_num(np.mean([method.p_factor for method in methods], axis=0, dtype=float)).clip(0, 1)
    return cell * _STEPS + np.minimum((score * _STEPS).astype(int), _STEPS - 1)


def stratify(
    methods: Extractions, size: int
) -> tuple[Callable[[Sequence[Scored]], np.ndarray], list[Stratum]]:
    """What gives each sentence's stratum, and for each stratum what it holds and how many to draw. None is empty."""
    counts = np.zeros((_FILTERED + 1) * _STEPS, int)
    for block in blocks(methods):
        counts += np.bincount(_keys(block), minlength=len(counts))
        method_count = len(block)
    check_drawable(min(size, counts.sum()))
    keys = np.flatnonzero(counts)
    counts, cells, scores = counts[keys], keys // _STEPS, (keys % _STEPS + 0.5) / _STEPS
    weights = _weights(counts, cells, scores)
    bands = _bands(cells, weights, min(size // _LABELS_PER_STRATUM, _MAX_STRATA))
    stratum_at = np.zeros((_FILTERED + 1) * _STEPS, dtype=np.int8)
    stratum_at[keys] = bands

    sizes = np.bincount(bands, counts).astype(int)
    own_cells = cells[np.unique(bands, return_index=True)[1]]
    means = np.bincount(bands, counts * scores) / sizes
    drawn = _allocate(sizes, _weights(sizes, own_cells, means), size)
    strata: list[Stratum] = []
    for band, cell in enumerate(own_cells):
        steps = keys[bands == band] % _STEPS
        strata.append(
            {
                "extracted": [bool(cell >> method & 1) for method in range(method_count)],
                "filtered": bool(cell == _FILTERED),
                "low": int(steps[0]) / _STEPS,
                "high": int(steps[-1] + 1) / _STEPS,
                "population": int(sizes[band]),
                "size": int(drawn[band]),
            }
        )

    def stratum_of(block: Sequence[Scored]) -> np.ndarray:
        return stratum_at[_keys(block)]

    return stratum_of, strata


def _weights(counts: np.ndarray, cells: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Neyman's shares, with the score as the guess of how many are factors. They add up to 1."""
    # No score is believed near 0 or 1: a rule gives nothing else, and a filtered sentence may have none.
    guess = scores.clip(0.02, 0.9)
    weights = counts * np.sqrt(guess * (1 - guess))
    extracted = (cells > 0) & (cells < _FILTERED)
    # Where little is extracted, Neyman's rule would leave too few labels to say anything of precision.
    share = weights[extracted].sum() / weights.sum()
    if 0 < share < _EXTRACTED_SHARE:
        weights[extracted] *= _EXTRACTED_SHARE / (1 - _EXTRACTED_SHARE) * (1 - share) / share
    return weights / weights.sum()


def _bands(cells: np.ndarray, weights: np.ndarray, wanted: int) -> np.ndarray:
    """Cut each cell by score into bands of about equal weight, and number them all from 0."""
    bands = cells * _MAX_STRATA
    for cell in range(_FILTERED):
        own = weights[cells == cell]
        count = round(wanted * own.sum())
        if count > 1:
            bands[cells == cell] += ((own.cumsum() - own / 2) / own.sum() * count).astype(int)
    return np.unique(bands, return_inverse=True)[1]


def _allocate(sizes: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    """In proportion to the weights, above a floor that takes no more than half of a small audit."""
    floor = min(_FLOOR, max(size // (2 * len(sizes)), 1))
    # Each sentence that could be drawn claims a label, as parties claim seats under Sainte-Laguë's rule.
    stratum = np.repeat(np.arange(len(sizes)), np.minimum(sizes, size))
    taken = np.arange(len(stratum)) - np.searchsorted(stratum, stratum)
    order = np.lexsort(((taken + 0.5) / weights[stratum], np.minimum(taken, floor)))
    return np.bincount(stratum[order[:size]], minlength=len(sizes))
