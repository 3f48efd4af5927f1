"""From windows of token ids to a graph's inputs.

`embedded` has a row of summed embeddings for each token, with no padding. Only attention must know where
windows end. `queries` and `keys` tell it: for equally long windows, the places of their heads in shape
(windows, heads, length).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from samesay.encoders.spec import EncoderSpec
from samesay.encoders.weights import WORD_EMBEDDINGS, Weights

Feed = dict[str, Any]

# A longer window attends with a run of its queries at a time, so that memory grows only with its length.
_LONGEST_AT_ONCE, _QUERIES_AT_ONCE = 512, 128


class Feeder:
    def __init__(self, spec: EncoderSpec) -> None:
        # The embeddings stay on disk: they are most of a model, and a text needs only a few rows.
        self._weights = weights = Weights(spec.weights)
        positions = weights["embeddings.position_embeddings.weight"][spec.first_position :]
        self._positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        self._heads = spec.heads

    def __call__(self, groups: Sequence[np.ndarray]) -> Feed:
        """Each group holds ids in shape (windows, length). Tokens keep their order."""
        embedded = np.empty((sum(ids.size for ids in groups), self._positions.shape[1]), np.float32)
        runs, start = [], 0
        for ids in groups:
            stop = start + ids.size
            own = embedded[start:stop].reshape(*ids.shape, -1)
            np.add(self._weights.rows(WORD_EMBEDDINGS, ids), self._positions[: ids.shape[1]], out=own)
            by_token = np.arange(start * self._heads, stop * self._heads).reshape(*ids.shape, -1)
            runs += _runs(by_token.transpose(0, 2, 1).copy())
            start = stop
        queries, keys = map(list, zip(*runs, strict=True))
        return {"embedded": embedded, "queries": queries, "keys": keys}


def _runs(places: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The places of some queries, and of the keys that they attend to."""
    if (length := places.shape[2]) <= _LONGEST_AT_ONCE:
        return [(places, places)]
    return [
        (queries.copy(), window)
        for window in places[:, None]
        for queries in np.array_split(window, -(-length // _QUERIES_AT_ONCE), axis=2)
    ]
