"""Logistic regression that starts from another model's logits, and learns only where that is wrong."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from extractor.base.examples import labels_of
from extractor.sentences import LABELS, Sentence

_MIN_PROBABILITY = 1e-4
_MAX_STEPS = 60


def logits_of(probabilities: np.ndarray) -> np.ndarray:
    """Centred on zero along the last axis, and bounded, so that labels can overturn any certainty."""
    logs = np.log(np.asarray(probabilities, np.float32) + np.float32(_MIN_PROBABILITY))
    return logs - logs.mean(axis=-1, keepdims=True)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Of each row. SciPy's would add a twentieth of a second to every start."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def one_hot(sentences: Iterable[Sentence]) -> np.ndarray:
    return np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(label) for label in labels_of(sentences)]]


def fit_residual(features: Any, logits: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """The weights (features, 3) under which softmax(logits + features @ weights) best fits the targets.

    The L2 penalty pulls them to zero, which is to say towards the logits as they are.
    """
    from scipy import sparse
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    features = sparse.csr_array(features, dtype=np.float32)
    used = np.flatnonzero(np.bincount(features.indices))
    used_features = features[:, used]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(logits + used_features @ flat.reshape(len(used), -1).astype(np.float32), axis=1)
        gradient = used_features.T @ (np.exp(logs) - targets).astype(np.float32)
        return penalty / 2 * flat @ flat - (targets * logs).sum(
            dtype=float
        ), penalty * flat + gradient.ravel()

    options = {"maxiter": _MAX_STEPS, "maxcor": 5, "ftol": 1e-5}
    found = minimize(loss, np.zeros(len(used) * len(LABELS)), jac=True, method="L-BFGS-B", options=options)
    weights = np.zeros((features.shape[1], len(LABELS)), np.float32)
    weights[used] = found.x.reshape(len(used), -1)
    return weights
