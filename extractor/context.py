"""The context bias of Kato and Sakai, equations 6 and 7: factors tend to stand next to each other."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from extractor.sentences import Sentence

Place = tuple[str, str, int]


def _place(sentence: Sentence, offset: int = 0) -> Place:
    return sentence.company, sentence.document, sentence.position + offset


def _offsets(window: int) -> list[int]:
    return [offset for offset in range(-window, window + 1) if offset]


def context_bias(scores: np.ndarray, sentences: Sequence[Sentence], window: int) -> np.ndarray:
    """Equation 7: for each row of `scores`, the mean of its neighbours' rows, halving with distance.

    Only the neighbours that are present count. A sentence with none is its own bias.
    """
    places: dict[Place, int] = {}
    own = [places.setdefault(_place(s), len(places)) if s.document else -1 for s in sentences]
    # Sentences that claim one place share it equally. The last row stays empty, for absent neighbours.
    by_place = np.zeros((len(places) + 1, scores.shape[1]))
    np.add.at(by_place, own, scores)
    by_place[:-1] /= np.bincount([row for row in own if row >= 0], minlength=len(places))[:, None]
    total, weights = np.zeros(scores.shape), np.zeros((len(scores), 1))
    for offset in _offsets(window):
        rows = np.array([places.get(_place(s, offset), -1) for s in sentences], np.int64)
        weight = (rows >= 0)[:, None] * 0.5 ** abs(offset)
        total += weight * by_place[rows]
        weights += weight
    return np.divide(total, weights, out=scores.astype(float), where=weights > 0)


def with_context(scores: np.ndarray, sentences: Sequence[Sentence], window: int, weight: float) -> np.ndarray:
    """Equation 6, where the paper's `weight` is one half."""
    if not window:
        return scores
    return scores + weight * (context_bias(scores, sentences, window) - scores)


def neighbours(sentences: Sequence[Sentence], among: Iterable[Sentence], window: int) -> Iterator[Sentence]:
    """Those of `among` that lie within `window` of `sentences`, and are not there already."""
    wanted = {_place(s, offset) for s in sentences if s.document for offset in _offsets(window)}
    wanted -= set(map(_place, sentences))
    return (sentence for sentence in among if _place(sentence) in wanted) if wanted else iter(())
