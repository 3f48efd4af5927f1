"""Logistic regression on a collection's keys. scikit-learn's would add 200 MB to the install."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from samesay.parallel import checkpoint

_L2, _STEPS = 0.03, 40


@dataclass(frozen=True)
class SoftmaxRegression:
    mean: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, keys: np.ndarray, classes: np.ndarray, class_count: int) -> Self:
        """Accelerated descent, scaled by Böhning's bound on the curvature: there is no rate to set."""
        mean = keys.mean(axis=0, dtype=np.float32)
        centred = keys - mean
        # Encoders differ in how widely they spread texts, and the penalty should not.
        spread = np.sqrt(np.square(centred).sum(axis=1).mean()) or 1
        inputs = np.hstack([centred / spread, np.ones((len(keys), 1), np.float32)])
        axes = None
        if len(inputs) < inputs.shape[1]:
            axes, reduced = np.linalg.qr(inputs.T)
            inputs = reduced.T
        bound = inputs.T @ inputs / 2 + _L2 * np.eye(inputs.shape[1], dtype=np.float32)
        inverse = np.linalg.inv(bound.astype(np.float64)).astype(np.float32)
        weights = ahead = np.zeros((inputs.shape[1], class_count), np.float32)
        for step in range(_STEPS):
            checkpoint()
            errors = softmax(inputs @ ahead)
            errors[np.arange(len(classes)), classes] -= 1
            before, weights = weights, ahead - inverse @ (inputs.T @ errors + _L2 * ahead)
            ahead = weights + step / (step + 3) * (weights - before)
        weights = weights if axes is None else axes @ weights
        return cls(mean, weights[:-1] / spread, weights[-1])

    def logits(self, keys: np.ndarray) -> np.ndarray:
        # In double precision, so that rounding hardly depends on the batch.
        return (keys - self.mean).astype(np.float64) @ self.weights + self.bias


def softmax(logits: np.ndarray) -> np.ndarray:
    """Each row as chances that add up to 1."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
