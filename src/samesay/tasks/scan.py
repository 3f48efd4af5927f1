"""The keys with the highest dot products, exactly.

On a batch of queries this is twice as fast as faiss, and many times as fast as usearch
(`benchmarks/collections/libraries.py`), and it reads a saved index's keys where they lie, without a copy.
"""

import sys

import numpy as np

# Work is counted in products of two keys. Widening a key for BLAS costs as much as several of those.
_WIDENING = 16
_TRIFLING, _WORTH_COMPILING = 200_000, 50_000_000
_CELLS_AT_ONCE, _KEYS_AT_ONCE = 1_000_000, 8_192

_uncompiled_work = 0


def scan(
    keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, count: int, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, `count` of `entries` and their keys' dot products with it, best first.

    If `entries` rise, ties are in their order.
    """
    count = min(count, len(entries))
    if not count or not len(queries):
        return _unpack(np.empty((len(queries), count), np.int64))
    if not _worth_compiling(len(entries), len(queries)):
        return _unpack(_scan_with_blas(keys, entries, queries, count))
    from samesay.tasks import scan_kernels

    return _unpack(scan_kernels.scan(keys, entries, queries, count, threads))


def _worth_compiling(keys: int, queries: int) -> bool:
    """Both ways give the same result, so the compiler is left alone until the slower has taken a second."""
    global _uncompiled_work
    work = keys * (queries + _WIDENING)
    if work > _TRIFLING:
        # A process that searches a large index again is likely to go on doing so.
        _uncompiled_work += max(work, 200 * keys)
    return _uncompiled_work > _WORTH_COMPILING or "samesay.tasks.scan_kernels" in sys.modules


def _scan_with_blas(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, count: int) -> np.ndarray:
    """float32 holds these whole numbers exactly, so the order of a sum does not matter."""
    wide, best = queries.astype(np.float32), np.empty((len(queries), 0), np.int64)
    for start in range(0, len(entries), _KEYS_AT_ONCE):
        some = entries[start : start + _KEYS_AT_ONCE]
        block, step, parts = keys[some].astype(np.float32), _CELLS_AT_ONCE // len(some), []
        for first in range(0, len(wide), step):
            ranked = some - ((wide[first : first + step] @ block.T).astype(np.int64) << 32)
            ranked = np.hstack([best[first : first + step], ranked])
            ranked.partition(min(count, ranked.shape[1]) - 1)
            parts.append(ranked[:, :count].copy())
        best = np.concatenate(parts)
    return np.sort(best)


def _unpack(ranked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A ranked key is its product, negated, above its entry, so that the best sort first."""
    return ranked & 0xFFFFFFFF, -(ranked >> 32)
