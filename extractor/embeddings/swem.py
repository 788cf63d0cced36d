"""SWEM-concat (Shen et al. 2018): the mean and the maximum of a sentence's word vectors, side by side."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.tensors import State
from extractor.embeddings.word2vec import WordVectors
from extractor.progress import Progress


def pool(vectors: WordVectors, examples: Examples) -> np.ndarray:
    """(sentences, 2 * size), over the known words. A sentence with none is all zeros."""
    pooled = np.zeros((len(examples.words), 2, vectors.table.shape[1]), np.float32)
    for place, words in zip(pooled, examples.words, strict=True):
        rows = vectors.rows(words)
        known = vectors.table[rows[rows > 0]]
        if len(known):
            place[:] = known.mean(axis=0), known.max(axis=0)
    return pooled.reshape(len(pooled), 2 * pooled.shape[2])


@dataclass
class Swem:
    """Standardised, and scaled to about length one, so that one regularisation suits this and TF-IDF."""

    vectors: WordVectors
    centre: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        vectors = WordVectors.fit(data, progress)
        pooled = pool(vectors, data.training)
        return cls(vectors, pooled.mean(axis=0), (pooled.std(axis=0) + 0.05) * pooled.shape[1] ** 0.5)

    def transform(self, examples: Examples) -> np.ndarray:
        return (pool(self.vectors, examples) - self.centre) / self.scale

    def state(self) -> State:
        return {"vectors": self.vectors.state(), "centre": self.centre, "scale": self.scale}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(WordVectors.restore(state["vectors"]), state["centre"], state["scale"])
