"""Running an encoder over many texts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
        alike: dict[tuple[int, int], list[_Window]] = defaultdict(list)
        windows_left, rows = [], 0
        for text, pieces in enumerate(split):
            inputs = self.splitter.windows(pieces)
            windows_left.append(len(inputs))
            for ids in inputs:
                alike[len(ids), len(pieces.opening)].append(_Window(ids, text, rows))
                rows += len(ids) - len(pieces.opening) - closing

        # Longest first, so that the threads finish together.
        batches = [
            (batch, opening)
            for (length, opening), windows in sorted(alike.items(), reverse=True)
            for batch in self._batches(windows, length, len(alike))
        ]
        sentences = np.zeros((len(split), self.sentence_width), np.float32)
        tokens = np.empty((rows, self._token_width), np.float32)
        results = map_threads(lambda batch: self._run(*batch), batches, self.threads)
        for (windows, _), (pooled, states) in zip(batches, results, strict=True):
            finished = 0
            for window, vector, of_window in zip(windows, pooled, states, strict=True):
                sentences[window.text] += vector
                tokens[window.first_row : window.first_row + len(of_window)] = of_window
                windows_left[window.text] -= 1
                finished += not windows_left[window.text]
            progress(finished)
        return Encoded(split, unit(sentences), tokens)

    def _batches(self, windows: list[_Window], length: int, lengths: int) -> list[list[_Window]]:
        """Even runs of windows, small enough to give every thread one when there are few `lengths`."""
        wanted = max(-(-len(windows) * length // _TOKENS_PER_BATCH), self.threads // lengths)
        count = min(wanted, len(windows))
        return [
            windows[len(windows) * part // count : len(windows) * (part + 1) // count]
            for part in range(count)
        ]

    def _run(self, windows: list[_Window], opening: int) -> tuple[np.ndarray, np.ndarray]:
        ids = np.array([window.ids for window in windows])
        embedded = np.add(self._words[ids], self._places[: ids.shape[1]], dtype=np.float32)
        last, tokens = (
            output.reshape(*ids.shape, -1) for output in self._session.run(None, {"embedded": embedded})
        )
        return self._pooler(last, opening), tokens[:, opening : ids.shape[1] - len(self.splitter.closing)]
