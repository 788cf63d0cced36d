"""Sparse composite document vectors (Mekala et al. 2017)."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.splits import sample
from extractor.base.tensors import State
from extractor.embeddings.sequences import Sequences, sentence_vectors
from extractor.embeddings.tfidf import inverse_frequency
from extractor.embeddings.word2vec import WordVectors
from extractor.progress import Progress, portion

_SPARSITY = 0.04
_ITERATIONS = 50
_WORDS_CLUSTERED = 5_000
_WORDS_PER_CLUSTER = 10
_SENTENCES_FOR_THE_CUT = 5_000


def _memberships(
    table: np.ndarray, clustered: np.ndarray, data: TrainingData, progress: Progress
) -> np.ndarray:
    """P(cluster | word) for the whole table, from a Gaussian mixture with tied covariance."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    clusters = max(1, min(data.settings.clusters, len(clustered) // _WORDS_PER_CLUSTER))
    mixture = GaussianMixture(
        clusters,
        covariance_type="tied",
        reg_covar=0.01,
        max_iter=5,
        warm_start=True,
        random_state=data.seed,
    )
    for done in range(0, _ITERATIONS, mixture.max_iter):
        progress(done / _ITERATIONS)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            if mixture.fit(table[clustered]).converged_:
                break
    return mixture.predict_proba(table)


@dataclass
class Scdv:
    vectors: WordVectors
    topics: np.ndarray
    """idf(word) * P(cluster | word), (table rows, clusters)."""
    cut: float = 0.0
    """Elements nearer to zero than this are dropped. It is set from the training sentences alone."""

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        vectors, sentences = WordVectors.fit(data, portion(progress, 0, 0.5)), data.training.words
        distinct = np.concatenate([np.unique(vectors.rows(words)) for words in sentences])
        frequencies = np.bincount(distinct, minlength=len(vectors.table))
        clustered = np.clip(np.count_nonzero(frequencies), 2, _WORDS_CLUSTERED)
        commonest = np.argsort(-frequencies, kind="stable")[:clustered]
        topics = _memberships(vectors.table, commonest, data, portion(progress, 0.5, 1))
        scdv = cls(
            vectors, (topics * inverse_frequency(frequencies, len(sentences))[:, None]).astype(np.float16)
        )
        composed = map(scdv._compose, sample(sentences, _SENTENCES_FOR_THE_CUT, data.seed))
        extremes = np.mean([(row.min(), row.max()) for row in composed], axis=0)
        scdv.cut = _SPARSITY * float(np.abs(extremes).mean())
        return scdv

    def transform(self, examples: Examples) -> Sequences:
        def sparse_vectors(rows: np.ndarray) -> np.ndarray:
            dense = np.array([self._compose(examples.words[row]) for row in rows])
            return dense * (np.abs(dense) >= self.cut)

        size = self.topics.shape[1] * self.vectors.table.shape[1]
        return sentence_vectors(len(examples.words), size, sparse_vectors, slow=True)

    def _compose(self, words: list[str]) -> np.ndarray:
        rows = self.vectors.rows(words)
        vector = (self.topics[rows].T.astype(np.float32) @ self.vectors.table[rows]).ravel()
        return vector / max(float(np.linalg.norm(vector)), 1e-8)

    def state(self) -> State:
        return {"vectors": self.vectors.state(), "topics": self.topics, "cut": self.cut}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(WordVectors.restore(state["vectors"]), state["topics"], state["cut"])
