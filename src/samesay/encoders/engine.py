"""Running a transformer over many texts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from samesay.encoders.feeding import Feeder
from samesay.encoders.plan import GraphPlan
from samesay.encoders.pooling import Pooler, unit
from samesay.encoders.protocol import Encoded, Encoder
from samesay.encoders.runtime import require_gpu
from samesay.encoders.session import open_sessions
from samesay.encoders.tokens import Splitter
from samesay.encoders.windows import Windows
from samesay.errors import ModelError
from samesay.parallel import map_threads, thread_count
from samesay.prepared import Ragged

# Enough to spread the cost of reading the weights, while the activations still fit the cache.
_CPU_BATCH_TOKENS = 768
# On a GPU, each turn of attention's loop copies the results of all earlier turns.
_GPU_BATCH_TOKENS, _GPU_BATCH_LENGTHS = 16_384, 8
# While the GPU runs one thread's batch, the others gather and pool theirs.
_GPU_STREAMS = 4
_FEWEST_TOKENS_FOR_THREADS = 24


class Engine(Encoder):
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
        self.identity, self.pooling, self.precision = (
            plan.identity,
            spec.pooling[0],
            plan.arithmetic.precision,
        )
        readout = plan.adapter.readout
        self._token_width = spec.width if readout is None else len(readout[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.plan, self._requested_threads)

    def encode(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> Encoded:
        """A text longer than the window gets the mean of its windows' vectors, and all of their tokens."""
        windows = Windows.cut(ids, opening, self.splitter.closing, self.plan.spec.window)
        pooled = np.empty((len(windows), self._pooler.width), np.float32)
        tokens = np.empty((len(ids.values), self._token_width), np.float32)

        def run(batch: np.ndarray) -> int:
            groups = np.split(batch, np.flatnonzero(np.diff(windows.lengths[batch])) + 1)
            inputs, places = zip(*map(windows.inputs, groups), strict=True)
            outputs, start = self._sessions.run(self._feeder(inputs)), 0
            for group, fed, own in zip(groups, inputs, places, strict=True):
                last, vectors = (
                    output[start : start + fed.size].reshape(*fed.shape, -1) for output in outputs
                )
                pooled[group] = self._pooler(last, len(opening))
                tokens[own] = vectors[:, len(opening) : len(opening) + own.shape[1]]
                start += fed.size
            return int(windows.is_first[batch].sum())

        for finished in map_threads(run, self._batches(windows.lengths), self._streams):
            progress(finished)
        sentences = np.add.reduceat(pooled, np.flatnonzero(windows.is_first)) if len(pooled) else pooled
        if not np.isfinite(sentences).all():
            raise ModelError(
                f"In {self.precision}, {self.plan.spec.source} gives values that are not "
                "numbers. Its weights are damaged, or need the precision fp32."
            )
        if self.plan.adapter.readout is None:
            return Encoded(unit(sentences), tokens, np.ones(len(tokens), np.float32))
        return Encoded(unit(sentences), tokens[:, :-1], np.logaddexp(0, tokens[:, -1]) + 1e-6)

    def _batches(self, lengths: np.ndarray) -> list[np.ndarray]:
        """Batches of like lengths and even size, as many for one thread as for another."""
        order = np.argsort(lengths, kind="stable")
        lengths = lengths[order]
        count = -(-lengths.sum() // (self._batch_tokens * self._streams)) * self._streams
        # A few short texts are read sooner than threads are started.
        count = count if lengths.sum() > _FEWEST_TOKENS_FOR_THREADS else 1
        shares = (lengths.cumsum() - lengths / 2) * count // max(lengths.sum(), 1)
        cuts = np.flatnonzero(np.diff(shares + lengths // self._batch_lengths)) + 1
        return np.split(order, cuts) if len(order) else []
