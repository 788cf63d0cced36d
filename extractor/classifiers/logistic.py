"""Multinomial logistic regression."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from extractor.base.examples import TrainingData
from extractor.base.residual import softmax
from extractor.base.tensors import State
from extractor.progress import Progress

_ROUNDS = 10


@dataclass
class Logistic:
    weights: np.ndarray
    """(features, classes)"""
    bias: np.ndarray

    @classmethod
    def fit(cls, training: Any, validation: Any, data: TrainingData, progress: Progress) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        targets = data.targets(data.training)
        solver = LogisticRegression(C=1 / data.settings.regularisation, max_iter=40, warm_start=True)
        for done in range(_ROUNDS):  # The solver has no callback, so it runs in rounds.
            progress(done / _ROUNDS)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                if solver.fit(training, targets).n_iter_[0] < solver.max_iter:
                    break
        missing = len(data.classes) - len(solver.coef_)  # With two classes, the first one's logit is zero.
        weights = np.pad(solver.coef_.T, ((0, 0), (missing, 0)))
        bias = np.pad(solver.intercept_, (missing, 0))
        return cls(weights.astype(np.float32), bias.astype(np.float32))

    def predict(self, inputs: Any) -> np.ndarray:
        return softmax(inputs @ self.weights + self.bias)

    def state(self) -> State:
        return {"weights": self.weights, "bias": self.bias}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(**state)
