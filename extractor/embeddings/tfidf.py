"""TF-IDF over words and word n-grams."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from extractor.base.examples import Examples, TrainingData
from extractor.base.tensors import State
from extractor.progress import Progress

_MAX_TERMS = 200_000


def weighted_counts(
    sentences: Iterable[Iterable[str]], columns: Mapping[str, int], weights: np.ndarray | float = 1.0
) -> sparse.csr_array:
    """(1 + log count) * weight for each term that has a column, in rows of length one."""
    rows = [[columns[term] for term in terms if term in columns] for terms in sentences]
    found = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(found), np.float32), found, starts), (len(rows), len(columns)))
    matrix.sum_duplicates()
    by_column = np.broadcast_to(np.float32(weights), len(columns))
    matrix.data = (1 + np.log(matrix.data)) * by_column[matrix.indices]
    matrix.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return matrix


def inverse_frequency(frequencies: np.ndarray, sentences: int) -> np.ndarray:
    """Smoothed IDF, from the number of sentences that hold each term."""
    return (1 + np.log((1 + sentences) / (1 + frequencies))).astype(np.float32)


def _terms(words: list[str], ngrams: int) -> list[str]:
    terms = list(words)
    for n in range(2, ngrams + 1):
        shifted = [words[start:] for start in range(n)]
        terms += map(" ".join, zip(*shifted, strict=False))
    return terms


class TfIdf:
    def __init__(self, terms: list[str], idf: np.ndarray, ngrams: int) -> None:
        self.columns = {term: column for column, term in enumerate(terms)}
        self.idf, self.ngrams = idf, ngrams

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        sentences, ngrams = data.training.words, data.settings.ngrams
        frequencies = Counter(term for words in sentences for term in dict.fromkeys(_terms(words, ngrams)))
        kept = {
            term: count for term, count in frequencies.most_common(_MAX_TERMS) if count > 1 or " " not in term
        }
        return cls(list(kept), inverse_frequency(np.array(list(kept.values())), len(sentences)), ngrams)

    def transform(self, examples: Examples) -> sparse.csr_array:
        return weighted_counts(
            (_terms(words, self.ngrams) for words in examples.words), self.columns, self.idf
        )

    def state(self) -> State:
        return {"terms": list(self.columns), "idf": self.idf, "ngrams": self.ngrams}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
