"""The exact nearest keys, found by reading all of them."""

import numpy as np
from numba import njit

from samesay.parallel import map_threads

_QUERIES_AT_ONCE = 16
_KEYS_AT_ONCE = 64
_WORTH_A_THREAD = 30_000


def scan(keys: np.ndarray, queries: np.ndarray, count: int, threads: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the positions and dot products of `count` keys, best first and ties by position."""
    count = min(count, len(keys))
    found, products = (np.empty((len(queries), count), np.int64) for _ in range(2))
    groups = [slice(start, start + _QUERIES_AT_ONCE) for start in range(0, len(queries), _QUERIES_AT_ONCE)]
    # A few queries wait on memory rather than arithmetic, so the threads share out the keys instead.
    shares = min(threads, len(keys) // _WORTH_A_THREAD + 1) if len(groups) == 1 else 1

    def search(group: slice) -> None:
        wide = queries[group].astype(np.int16)
        parts = map_threads(lambda share: _products(share, wide), np.array_split(keys, shares), shares)
        _select(np.hstack(list(parts)), found[group], products[group])

    if count:
        list(map_threads(search, groups, threads))
    return found, products


@njit(cache=True, nogil=True)
def _products(keys: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Keys are at most of length 127, so their products fit 16 bits, and sums may wrap on the way there."""
    products = np.empty((len(queries), len(keys)), np.int16)
    fours = len(queries) // 4 * 4
    for start in range(0, len(keys), _KEYS_AT_ONCE):
        stop = min(start + _KEYS_AT_ONCE, len(keys))
        for query in range(0, fours, 4):
            a, b, c, d = queries[query], queries[query + 1], queries[query + 2], queries[query + 3]
            for at in range(start, stop):
                key = keys[at]
                sum_a = sum_b = sum_c = sum_d = np.int16(0)
                for k in range(len(key)):
                    sum_a, sum_b = np.int16(sum_a + a[k] * key[k]), np.int16(sum_b + b[k] * key[k])
                    sum_c, sum_d = np.int16(sum_c + c[k] * key[k]), np.int16(sum_d + d[k] * key[k])
                products[query, at], products[query + 1, at] = sum_a, sum_b
                products[query + 2, at], products[query + 3, at] = sum_c, sum_d
        for query in range(fours, len(queries)):
            a = queries[query]
            for at in range(start, stop):
                key, sum_a = keys[at], np.int16(0)
                for k in range(len(key)):
                    sum_a = np.int16(sum_a + a[k] * key[k])
                products[query, at] = sum_a
    return products


@njit(cache=True, nogil=True)
def _select(products: np.ndarray, found: np.ndarray, best: np.ndarray) -> None:
    """Gather what beats a rising floor, and cut the pile back to the best whenever it fills."""
    count = found.shape[1]
    pile = np.empty(2 * count + 32, np.int64)
    for query in range(len(products)):
        row, size, floor = products[query], 0, -32_769
        for at in range(len(row)):
            if row[at] > floor:
                pile[size] = (-np.int64(row[at]) << 32) + at
                size += 1
                if size == len(pile):
                    pile[:] = np.partition(pile, count - 1)
                    size, floor = count, -(pile[count - 1] >> 32)
        pile[:size].sort()
        for rank in range(count):
            found[query, rank], best[query, rank] = pile[rank] & 0xFFFFFFFF, -(pile[rank] >> 32)
