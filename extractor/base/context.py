"""The context bias of Kato and Sakai, equations 6 and 7: factors tend to stand next to each other."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from extractor.sentences import Sentence

Place = tuple[str, str, int]

_DOCUMENT_STRIDE = 1 << 36
"""Far above any position, so that a place is one number."""


def _place(sentence: Sentence, offset: int = 0) -> Place:
    return sentence.company, sentence.document, sentence.position + offset


def _offsets(window: int) -> list[int]:
    return [offset for offset in range(-window, window + 1) if offset]


def neighbour_scores(scores: np.ndarray, sentences: Sequence[Sentence], offsets: Sequence[int]) -> np.ndarray:
    """(offsets, sentences, columns): the scores of each sentence's neighbours, or zeros where it has none."""
    numbers: dict[tuple[str, str], int] = {}
    documents = [
        numbers.setdefault((s.company, s.document), len(numbers)) if s.document else -1 for s in sentences
    ]
    own = np.array(documents, np.int64) * _DOCUMENT_STRIDE
    own += np.array([s.position if s.document else 0 for s in sentences], np.int64)
    places, rows, counts = np.unique(own, return_inverse=True, return_counts=True)
    # Sentences that claim one place share it equally.
    by_place = np.stack([np.bincount(rows, column, len(places)) / counts for column in scores.T], axis=1)
    wanted = own + np.array(offsets)[:, None]
    found = np.searchsorted(places, wanted).clip(max=len(places) - 1)
    return by_place[found] * (places[found] == wanted)[:, :, None]


def context_bias(scores: np.ndarray, sentences: Sequence[Sentence], window: int) -> np.ndarray:
    """Equation 7: for each row of `scores`, the mean of its neighbours' rows, halving with distance.

    Only the neighbours that are present count. A sentence with none is its own bias.
    """
    offsets = _offsets(window)
    with_presence = np.pad(scores, ((0, 0), (0, 1)), constant_values=1)
    sums = np.tensordot(0.5 ** np.abs(offsets), neighbour_scores(with_presence, sentences, offsets), axes=1)
    total, weights = sums[:, :-1], sums[:, -1:]
    return np.divide(total, weights, out=scores.astype(float), where=weights > 0)


def with_context(scores: np.ndarray, sentences: Sequence[Sentence], window: int, weight: float) -> np.ndarray:
    """Equation 6, where the paper's `weight` is one half."""
    if not (window and weight):
        return scores
    return scores + weight * (context_bias(scores, sentences, window) - scores)


def neighbours(sentences: Sequence[Sentence], among: Iterable[Sentence], window: int) -> Iterator[Sentence]:
    """Those of `among` that lie within `window` of `sentences`, and are not there already."""
    wanted = {_place(s, offset) for s in sentences if s.document for offset in _offsets(window)}
    wanted -= set(map(_place, sentences))
    return (sentence for sentence in among if _place(sentence) in wanted) if wanted else iter(())
