"""The quick learner: it corrects a model's scores by the labels that the model has not yet learnt."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from extractor.base.residual import fit_residual, logits_of, one_hot, softmax
from extractor.embeddings.characters import character_vectors
from extractor.sentences import Sentence

_PENALTY = 0.1
_LOGIT_SCALE = 0.03
_CONSTANT = 0.15


class Corrector:
    """A model's scores for some sentences, ready to be corrected by the labels of any of them."""

    def __init__(self, sentences: Sequence[Sentence], scores: np.ndarray) -> None:
        self._sentences, self._logits = sentences, logits_of(scores)
        # With the logits as features, it can trust the model less, or move a whole class to another.
        overall = np.pad(self._logits * _LOGIT_SCALE, ((0, 0), (0, 1)), constant_values=_CONSTANT)
        self._features = sparse.hstack([character_vectors(sentences), sparse.csr_array(overall)], "csr")

    def scores(self, train_rows: Sequence[int], test_rows: Sequence[int]) -> np.ndarray:
        """Probabilities for `test_rows`, after learning the labels of `train_rows`."""
        train, test = np.asarray(train_rows, np.intp), np.asarray(test_rows, np.intp)
        logits = self._logits[test]
        if len(train):
            targets = one_hot(self._sentences[row] for row in train_rows)
            weights = fit_residual(self._features[train], self._logits[train], targets, _PENALTY)
            logits = logits + self._features[test] @ weights
        return softmax(logits)


def correct(
    labelled: Sequence[Sentence],
    labelled_scores: np.ndarray,
    pool: Sequence[Sentence],
    pool_scores: np.ndarray,
) -> np.ndarray:
    """Better probabilities (len(pool), 3). The scores come from a model that never saw these labels."""
    if not (labelled and pool):
        return pool_scores
    sentences = [*labelled, *pool]
    corrector = Corrector(sentences, np.vstack([labelled_scores, pool_scores]))
    return corrector.scores(range(len(labelled)), range(len(labelled), len(sentences)))
