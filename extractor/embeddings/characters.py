"""TF-IDF over hashed character n-grams. It needs no analyser, and no vocabulary that new words fall outside."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from extractor.base.examples import Examples, TrainingData
from extractor.base.splits import chunks
from extractor.base.tensors import State
from extractor.embeddings.tfidf import inverse_frequency
from extractor.progress import Progress
from extractor.sentences import Sentence
from extractor.text.identity import fold

_BITS = 18
_MAX_N = 3
_MULTIPLIER = np.uint32(2_654_435_761)
_CHUNK_SENTENCES = 5_000
_NUMBER = re.compile(r"\d[\d,.十百千万億兆]*")


def _normalised(text: str) -> str:
    """Without what tells only where a sentence came from: width, spaces, figures and the final stop."""
    return "\x02" + _NUMBER.sub("0", fold(text).replace(" ", "").rstrip("。.")) + "\x03"


def _hashed_ngrams(texts: Sequence[str]) -> sparse.csr_array:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), "<u4")
    lengths = np.array([len(text) for text in texts])
    rows = np.repeat(np.arange(len(texts)), lengths)
    hashes, cells = np.zeros(len(codes), np.uint32), []
    for shift in range(_MAX_N):
        hashes = (hashes[: len(codes) - shift] ^ codes[shift:]) * _MULTIPLIER
        within = rows[shift:] == rows[: len(hashes)]
        cells.append((rows[shift:] << _BITS | hashes >> (32 - _BITS))[within])
    ordered = np.sort(np.concatenate(cells))
    distinct = ordered[np.diff(ordered, prepend=-1) > 0]
    starts = np.searchsorted(distinct, np.arange(len(texts) + 1) << _BITS).astype(np.int32)
    columns = (distinct % (1 << _BITS)).astype(np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), 1 << _BITS))


def character_ngrams(sentences: Iterable[Sentence]) -> sparse.csr_array:
    """A row for each sentence, with a one for each n-gram of one to three characters that it holds."""
    parts = map(
        _hashed_ngrams, chunks((_normalised(sentence.text) for sentence in sentences), _CHUNK_SENTENCES)
    )
    return sparse.vstack([sparse.csr_array((0, 1 << _BITS), dtype=np.float32), *parts], format="csr")


@dataclass
class CharTfIdf:
    idf: np.ndarray

    @classmethod
    def from_ngrams(cls, ngrams: sparse.csr_array) -> Self:
        frequencies = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
        return cls(inverse_frequency(frequencies, ngrams.shape[0]).astype(np.float16))

    def weigh(self, ngrams: sparse.csr_array) -> sparse.csr_array:
        """Rows of length one. No row is empty, because each sentence has a mark at both ends."""
        weights = self.idf.astype(np.float32)[ngrams.indices]
        lengths = np.sqrt(np.add.reduceat(np.square(weights), ngrams.indptr[:-1]))
        weights /= np.repeat(lengths, np.diff(ngrams.indptr))
        return sparse.csr_array((weights, ngrams.indices, ngrams.indptr), ngrams.shape)

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        return cls.from_ngrams(character_ngrams(data.training.sentences))

    def transform(self, examples: Examples) -> sparse.csr_array:
        return self.weigh(character_ngrams(examples.sentences))

    def state(self) -> State:
        return {"idf": self.idf}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)


def character_vectors(sentences: Iterable[Sentence]) -> sparse.csr_array:
    """Rows of length one, weighted by how rare each n-gram is among these very sentences."""
    ngrams = character_ngrams(sentences)
    return CharTfIdf.from_ngrams(ngrams).weigh(ngrams)
