"""From each character's probabilities to whole causes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extractor.base.networks import batches_by_length
from extractor.causes.snapping import snap
from extractor.causes.tags import (
    BEGINS,
    CONTINUES,
    DIRECTION,
    DRIVER,
    OUTSIDE,
    SPAN,
    InContext,
    own_characters,
    own_offsets,
)
from extractor.phrases.ngrams import CharNgrams
from extractor.sentences import DIRECTIONS, DRIVERS, Cause

_BATCH_CHARACTERS = 100_000
_GAP = 1
"""Characters, such as a comma, between two spans that are joined."""
_BONUS = np.array([0, 0, 0.2], np.float32)
"""Added to the log-probabilities of the span tags. Without it, spans come out a little short."""


def decode(inputs: Sequence[InContext], ngrams: CharNgrams, probabilities: np.ndarray) -> list[list[Cause]]:
    """`probabilities` is (characters, TAGS)."""
    scores = np.log(probabilities[:, SPAN] + 1e-6) + _BONUS
    scores[~own_characters(ngrams)] = (0, -np.inf, -np.inf)
    tags = np.empty(len(scores), np.int8)
    lengths = np.diff(ngrams.starts)
    for rows in batches_by_length(lengths, _BATCH_CHARACTERS):
        # Padding repeats the mark at the sentence's end, which is outside every span.
        positions = ngrams.starts[rows] + np.minimum(
            np.arange(lengths[rows].max())[:, None], lengths[rows] - 1
        )
        tags[positions] = _best_tags(scores[positions])
    firsts = np.flatnonzero(tags == BEGINS)
    breaks = np.flatnonzero(tags != CONTINUES)
    ends = breaks[np.searchsorted(breaks, firsts, side="right")]
    means = np.add.reduceat(probabilities, np.stack([firsts, ends], axis=1).ravel())[::2]
    means /= (ends - firsts)[:, None]
    offsets = own_offsets(inputs, ngrams)
    found: list[list[Cause]] = [[] for _ in inputs]
    for row, start, end, direction, driver, confidence in zip(
        (np.searchsorted(ngrams.starts, firsts) - 1).tolist(),
        offsets[firsts].tolist(),
        offsets[ends].tolist(),
        means[:, DIRECTION].argmax(axis=1).tolist(),
        means[:, DRIVER].argmax(axis=1).tolist(),
        _confidences(means).tolist(),
        strict=True,
    ):
        causes = found[row]
        start, end = snap(inputs[row].text, start, end, causes[-1].end if causes else 0)
        if start < end:
            _add(causes, Cause(start, end, DIRECTIONS[direction], DRIVERS[driver], round(confidence, 3)))
    return found


def _add(causes: list[Cause], cause: Cause) -> None:
    """Items of a list that are alike in direction and driver are one cause."""
    last = causes[-1] if causes else None
    if (
        last
        and cause.start - last.end <= _GAP
        and (last.direction, last.driver) == (cause.direction, cause.driver)
    ):
        causes[-1] = replace(
            max(last, cause, key=lambda each: each.end - each.start), start=last.start, end=cause.end
        )
    else:
        causes.append(cause)


def _confidences(means: np.ndarray) -> np.ndarray:
    return (1 - means[:, OUTSIDE]) * means[:, DIRECTION].max(axis=1)


def _best_tags(scores: np.ndarray) -> np.ndarray:
    """Viterbi on (time, sentences, 3), where a span cannot continue without having begun."""
    totals = scores.copy()
    for time in range(1, len(totals)):
        in_span = np.maximum(totals[time - 1, :, BEGINS], totals[time - 1, :, CONTINUES])
        totals[time, :, :CONTINUES] += np.maximum(in_span, totals[time - 1, :, OUTSIDE])[:, None]
        totals[time, :, CONTINUES] += in_span
    best, best_in_span = totals.argmax(axis=2), totals[:, :, BEGINS:].argmax(axis=2) + BEGINS
    for time in range(len(totals) - 2, -1, -1):
        np.copyto(best[time], best_in_span[time], where=best[time + 1] == CONTINUES)
    return best
