"""Running an encoder over many texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from samesay.encoders.feeding import Feeder
from samesay.encoders.plan import GraphPlan
from samesay.encoders.pooling import Pooler, unit
from samesay.encoders.runtime import require_gpu
from samesay.encoders.session import open_sessions
from samesay.encoders.tokens import Pieces, Splitter
from samesay.errors import ModelError
from samesay.parallel import map_threads, thread_count

# Enough to spread the cost of reading the weights, while the activations still fit the cache.
_CPU_BATCH_TOKENS = 768
# On a GPU, each turn of attention's loop copies the results of all earlier turns.
_GPU_BATCH_TOKENS, _GPU_BATCH_LENGTHS = 16_384, 8
# While the GPU runs one thread's batch, the others gather and pool theirs.
_GPU_STREAMS = 4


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
        spec, on_gpu = plan.spec, plan.arithmetic.device == "cuda"
        if on_gpu:
            require_gpu()
        self._streams = min(self.threads, _GPU_STREAMS) if on_gpu else self.threads
        self._batch_tokens = _GPU_BATCH_TOKENS if on_gpu else _CPU_BATCH_TOKENS
        self._batch_lengths = _GPU_BATCH_LENGTHS if on_gpu else spec.window + 1
        self.splitter = Splitter(spec, self.threads)
        self._feeder, self._pooler = Feeder(spec), Pooler(spec)
        self._sessions = open_sessions(plan, self.splitter, 1 if on_gpu else self.threads)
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
        for batch, results in zip(batches, map_threads(self._run, batches, self._streams), strict=True):
            finished = 0
            for window, (vector, states) in zip(batch, results, strict=True):
                sentences[window.text] += vector
                tokens[window.first_row : window.first_row + len(states)] = states
                windows_left[window.text] -= 1
                finished += not windows_left[window.text]
            progress(finished)
        if not np.isfinite(sentences).all():
            raise ModelError(
                f"In {self.plan.arithmetic.precision}, {self.plan.spec.source} gives values that are not "
                "numbers. Its weights are damaged, or need the precision fp32."
            )
        return Encoded(split, unit(sentences), tokens)

    def _batches(self, windows: list[_Window]) -> list[list[_Window]]:
        """Batches of like lengths and even size, as many for one thread as for another."""
        windows = sorted(windows, key=_shape)
        lengths = np.array([len(window.ids) for window in windows])
        count = -(-lengths.sum() // (self._batch_tokens * self._streams)) * self._streams
        shares = (lengths.cumsum() - lengths / 2) * count // max(lengths.sum(), 1)
        numbers = iter((shares + lengths // self._batch_lengths).tolist())
        return [list(batch) for _, batch in groupby(windows, lambda _: next(numbers))]

    def _run(self, windows: list[_Window]) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each window's pooled vector, and the rows of its own pieces."""
        alike = [list(group) for _, group in groupby(windows, _shape)]
        groups = [np.array([window.ids for window in group]) for group in alike]
        outputs = self._sessions.run(self._feeder(groups))

        results: list[tuple[np.ndarray, np.ndarray]] = []
        start, closing = 0, len(self.splitter.closing)
        for (first, *_), ids in zip(alike, groups, strict=True):
            last, tokens = (output[start : start + ids.size].reshape(*ids.shape, -1) for output in outputs)
            own = tokens[:, first.opening : ids.shape[1] - closing]
            results += zip(self._pooler(last, first.opening), own, strict=True)
            start += ids.size
        return results


def _shape(window: _Window) -> tuple[int, int]:
    return len(window.ids), window.opening
