"""The compiled form of `scan`, for large jobs."""

from typing import NamedTuple

import numpy as np

from samesay.compiled import kernel
from samesay.parallel import map_threads

_QUERIES_AT_ONCE, _KEYS_AT_ONCE = 32, 64
_WORTH_A_THREAD = 30_000
_LEAST_PRODUCT = -(2**30)


class TopK(NamedTuple):
    """A buffer for each query."""

    ranked: np.ndarray
    """The best keys so far, in no order: each a product, negated, above an entry."""

    sizes: np.ndarray
    floors: np.ndarray
    """The product that a key must beat to enter."""


def scan(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, count: int, threads: int) -> np.ndarray:
    batches = [
        queries[start : start + _QUERIES_AT_ONCE] for start in range(0, len(queries), _QUERIES_AT_ONCE)
    ]
    # One batch of queries would leave the other threads idle, so they share out the keys instead.
    shares = min(threads, len(entries) // _WORTH_A_THREAD + 1) if len(batches) == 1 else 1

    def search(batch: np.ndarray) -> np.ndarray:
        def read(share: np.ndarray) -> np.ndarray:
            top = _new_buffers(len(batch), count)
            _scan_entries(keys, share, batch.astype(np.int16), count, top)
            return top.ranked

        parts = np.array_split(entries, shares) if shares > 1 else [entries]
        return np.sort(np.hstack(list(map_threads(read, parts, shares))))[:, :count].copy()

    return np.concatenate(list(map_threads(search, batches, threads)))


def _new_buffers(queries: int, count: int) -> TopK:
    ranked = np.full((queries, 2 * count + 32), -_LEAST_PRODUCT << 32)
    return TopK(ranked, np.zeros(queries, np.int64), np.full(queries, _LEAST_PRODUCT, np.int32))


@kernel
def _scan_entries(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, count: int, top: TopK) -> None:
    for first in range(0, len(entries), _KEYS_AT_ONCE):
        some = entries[first : first + _KEYS_AT_ONCE]
        if len(queries) == 1:
            products = _lone_products(keys, some, queries[0])
        else:
            products = _products(keys, some, queries)
        _select(products, some, count, top)


@kernel
def _lone_products(keys: np.ndarray, entries: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Keys are at most of length 127, so their products fit 16 bits, and sums may wrap on the way there."""
    products = np.empty((len(entries), 1), np.int32)
    for at in range(len(entries)):
        key, total = keys[entries[at]], np.int16(0)
        for k in range(len(key)):
            total = np.int16(total + query[k] * key[k])
        products[at, 0] = total
    return products


@kernel
def _products(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Two keys by four queries at a time, to spare loads. The last of each is repeated to fill its block."""
    products, short = np.empty((len(entries) + 1, len(queries) + 3), np.int32), np.int16
    last_key, last_query = len(entries) - 1, len(queries) - 1
    for query in range(0, len(queries), 4):
        a, b = queries[query], queries[min(query + 1, last_query)]
        c, d = queries[min(query + 2, last_query)], queries[min(query + 3, last_query)]
        for key in range(0, len(entries), 2):
            x, y = keys[entries[key]], keys[entries[min(key + 1, last_key)]]
            ax = bx = cx = dx = ay = by = cy = dy = short(0)
            for k in range(len(x)):
                ax, ay = short(ax + a[k] * x[k]), short(ay + a[k] * y[k])
                bx, by = short(bx + b[k] * x[k]), short(by + b[k] * y[k])
                cx, cy = short(cx + c[k] * x[k]), short(cy + c[k] * y[k])
                dx, dy = short(dx + d[k] * x[k]), short(dy + d[k] * y[k])
            products[key, query], products[key + 1, query] = ax, ay
            products[key, query + 1], products[key + 1, query + 1] = bx, by
            products[key, query + 2], products[key + 1, query + 2] = cx, cy
            products[key, query + 3], products[key + 1, query + 3] = dx, dy
    return products


@kernel
def _select(products: np.ndarray, entries: np.ndarray, count: int, top: TopK) -> None:
    """Keep what beats a rising floor, and cut a buffer back to the best whenever it fills."""
    best, sizes, floors = top
    for key in range(len(entries)):
        beaten = 0
        for query in range(len(floors)):
            beaten |= products[key, query] > floors[query]
        if not beaten:
            continue
        for query in range(len(floors)):
            if products[key, query] > floors[query]:
                best[query, sizes[query]] = (-np.int64(products[key, query]) << 32) + entries[key]
                sizes[query] += 1
                if sizes[query] == best.shape[1]:
                    best[query] = np.partition(best[query], count - 1)
                    sizes[query] = count
                    floors[query] = -(best[query, count - 1] >> 32)
