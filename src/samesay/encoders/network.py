"""Running a network over many texts: windows, batches and threads."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from samesay.encoders.pooling import Pooler, unit
from samesay.encoders.protocol import Encoded, Encoder
from samesay.encoders.runtime import require_gpu
from samesay.encoders.spec import NetworkSpec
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


class Network(Encoder):
    calls_at_once = 1
    _token_width: int

    def __init__(self, spec: NetworkSpec, device: str, threads: int | None) -> None:
        self._spec, self.threads, on_gpu = spec, thread_count(threads), device == "cuda"
        if on_gpu:
            require_gpu()
        self._streams = min(self.threads, _GPU_STREAMS) if on_gpu else self.threads
        self._batch_tokens = _GPU_BATCH_TOKENS if on_gpu else _CPU_BATCH_TOKENS
        self._batch_lengths = _GPU_BATCH_LENGTHS if on_gpu else spec.window + 1
        self.splitter, self._pooler, self.pooling = (
            Splitter(spec, self.threads),
            Pooler(spec),
            spec.pooling[0],
        )
        self.width = self._pooler.width

    @abstractmethod
    def _run(self, groups: Sequence[np.ndarray], opening: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each group of ids in shape (windows, length): a vector for each window, and for each token."""

    def encode(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> Encoded:
        """A text longer than the window gets the mean of its windows' vectors, and all of their tokens."""
        windows = Windows.cut(ids, opening, self.splitter.closing, self._spec.window)
        # With no start or end token, an empty text leaves nothing to read, and keeps these ones.
        pooled = np.ones((len(windows), self.width), np.float32)
        tokens = np.empty((len(ids.values), self._token_width), np.float32)

        def run(batch: np.ndarray) -> int:
            if len(filled := batch[windows.lengths[batch] > 0]):
                groups = np.split(filled, np.flatnonzero(np.diff(windows.lengths[filled])) + 1)
                inputs, places = zip(*map(windows.inputs, groups), strict=True)
                for group, own, outputs in zip(groups, places, self._run(inputs, len(opening)), strict=True):
                    pooled[group], vectors = outputs
                    tokens[own] = vectors[:, len(opening) : len(opening) + own.shape[1]]
            return int(windows.is_first[batch].sum())

        for finished in map_threads(run, self._batches(windows.lengths), self._streams):
            progress(finished)
        sentences = np.add.reduceat(pooled, np.flatnonzero(windows.is_first)) if len(pooled) else pooled
        if not np.isfinite(sentences).all():
            raise ModelError(
                f"In {self.precision}, {self._spec.source} gives values that are not "
                "numbers. Its weights are damaged, or need the precision fp32."
            )
        return Encoded(unit(sentences), tokens, np.ones(len(tokens), np.float32))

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
