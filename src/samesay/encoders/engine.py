"""Running an encoder over many texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from samesay.encoders.plan import GraphPlan
from samesay.encoders.pooling import Pooler, unit
from samesay.encoders.session import open_session
from samesay.encoders.tokens import Pieces, Splitter
from samesay.encoders.weights import WORD_EMBEDDINGS, Weights
from samesay.errors import ModelError
from samesay.parallel import map_threads, thread_count

# Enough to spread the cost of reading the weights, while the activations still fit a core's cache.
_TOKENS_PER_BATCH = 384


@dataclass(frozen=True)
class Encoded:
    pieces: list[Pieces]
    sentences: np.ndarray
    """A unit vector for each text."""

    tokens: np.ndarray
    """A row for each piece, text after text."""


@dataclass(frozen=True, slots=True)
class _Window:
    ids: list[int]
    text: int
    opening: int
    first_row: int


class Engine:
    def __init__(self, plan: GraphPlan, threads: int | None = None) -> None:
        self.plan, self._requested_threads = plan, threads
        self.threads = thread_count(threads)
        spec, weights = plan.spec, Weights(plan.spec.weights)
        # Most of a multilingual model is this table, and a text needs only a few rows of it.
        self._words = weights.mapped(WORD_EMBEDDINGS)
        positions = weights["embeddings.position_embeddings.weight"][spec.first_position :]
        self._places = positions + weights["embeddings.token_type_embeddings.weight"][0]
        if self._words.shape[1:] != (spec.width,) or len(self._places) < spec.window:
            raise ModelError(
                f"The weights of {spec.source} do not have the sizes that its config.json gives."
            )
        self._session = open_session(plan)
        self._pooler = Pooler(spec)
        self.splitter = Splitter(spec, self.threads)
        self.sentence_width = self._pooler.width
        readout = plan.adapter.readout
        self._token_width = spec.width if readout is None else len(readout[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.plan, self._requested_threads)

    def encode(self, texts: Sequence[str], progress: Callable[[int], None]) -> Encoded:
        """A text longer than the window gets the mean of its windows' vectors, and all of their tokens."""
        return self.encode_pieces(self.splitter.split(texts), progress)

    def encode_pieces(self, split: list[Pieces], progress: Callable[[int], None]) -> Encoded:
        closing = len(self.splitter.closing)
        windows, windows_left, rows = [], [], 0
        for text, pieces in enumerate(split):
            inputs = self.splitter.windows(pieces)
            windows_left.append(len(inputs))
            for ids in inputs:
                windows.append(_Window(ids, text, len(pieces.opening), rows))
                rows += len(ids) - len(pieces.opening) - closing

        sentences = np.zeros((len(split), self.sentence_width), np.float32)
        tokens = np.empty((rows, self._token_width), np.float32)
        batches = self._batches(windows)
        for batch, results in zip(batches, map_threads(self._run, batches, self.threads), strict=True):
            finished = 0
            for window, (vector, states) in zip(batch, results, strict=True):
                sentences[window.text] += vector
                tokens[window.first_row : window.first_row + len(states)] = states
                windows_left[window.text] -= 1
                finished += not windows_left[window.text]
            progress(finished)
        return Encoded(split, unit(sentences), tokens)

    def _batches(self, windows: list[_Window]) -> list[list[_Window]]:
        """Batches of like lengths and even size, as many for one thread as for another."""
        windows = sorted(windows, key=_shape)
        lengths = np.array([len(window.ids) for window in windows])
        count = -(-lengths.sum() // (_TOKENS_PER_BATCH * self.threads)) * self.threads
        numbers = iter(((lengths.cumsum() - lengths / 2) * count // max(lengths.sum(), 1)).tolist())
        return [list(batch) for _, batch in groupby(windows, lambda _: next(numbers))]

    def _run(self, windows: list[_Window]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each window's pooled vector, and the rows of its own pieces."""
        heads, closing = self.plan.spec.heads, len(self.splitter.closing)
        groups = [
            (opening, np.array([window.ids for window in alike]))
            for (_, opening), alike in groupby(windows, _shape)
        ]
        embedded, places = [], []
        rows: list[slice] = []
        for _, ids in groups:
            start = rows[-1].stop if rows else 0
            rows.append(slice(start, start + ids.size))
            summed = np.add(self._words[ids], self._places[: ids.shape[1]], dtype=np.float32)
            embedded.append(summed.reshape(ids.size, -1))
            by_token = np.arange(start * heads, (start + ids.size) * heads).reshape(*ids.shape, heads)
            places.append(by_token.transpose(0, 2, 1).copy())
        outputs = self._session.run(None, {"embedded": np.concatenate(embedded), "groups": places})

        results: list[tuple[np.ndarray, np.ndarray]] = []
        for (opening, ids), own in zip(groups, rows, strict=True):
            last, tokens = (output[own].reshape(*ids.shape, -1) for output in outputs)
            results += zip(
                self._pooler(last, opening), tokens[:, opening : ids.shape[1] - closing], strict=True
            )
        return results


def _shape(window: _Window) -> tuple[int, int]:
    return len(window.ids), window.opening
