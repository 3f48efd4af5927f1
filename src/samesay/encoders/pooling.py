"""From token states to one vector for each window, as the model's folder prescribes."""

import numpy as np

from samesay.encoders.spec import NetworkSpec
from samesay.encoders.weights import Weights


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-12)[..., None]


def unpooled(spec: NetworkSpec, opening: int) -> int:
    """How many of a window's first tokens are left out. An opening of one token has no prompt."""
    return opening if opening > 1 and not spec.pool_prompt else 0


class Pooler:
    def __init__(self, spec: NetworkSpec) -> None:
        self._spec = spec
        self._layers = [Weights(dense.weights) if dense else None for dense in spec.after_pooling]
        self.width: int = self(np.ones((1, 1, spec.width), np.float32), 0).shape[1]

    def __call__(self, states: np.ndarray, opening: int) -> np.ndarray:
        """Pool `states` of shape (windows, length, width), whose first `opening` tokens hold any prompt."""
        skipped = unpooled(self._spec, opening)
        vectors = np.concatenate([_pool(mode, states, skipped) for mode in self._spec.pooling], axis=1)
        for dense, weights in zip(self._spec.after_pooling, self._layers, strict=True):
            if dense is None or weights is None:
                vectors = unit(vectors)
                continue
            # Unlike BLAS, einsum sums a row in the same order whatever the batch.
            vectors = np.einsum("wi,oi->wo", vectors, weights["linear.weight"])
            if "linear.bias" in weights:
                vectors += weights["linear.bias"]
            if dense.activation == "Tanh":
                vectors = np.tanh(vectors)
        return vectors[:, : self._spec.truncated_width]


def _pool(mode: str, states: np.ndarray, skipped: int) -> np.ndarray:
    counted = states[:, skipped:]
    match mode:
        case "cls":
            return counted[:, 0]
        case "lasttoken":
            return counted[:, -1]
        case "max":
            return counted.max(axis=1)
        case "mean_sqrt_len_tokens":
            return counted.sum(axis=1) / counted.shape[1] ** 0.5
        case "weightedmean":
            places = np.arange(skipped, states.shape[1], dtype=np.float32) + 1
            return np.einsum("wli,l->wi", counted, places / places.sum())
        case _:
            return counted.sum(axis=1) / counted.shape[1]
