"""The compiled form of `scan`, for large jobs."""

from typing import NamedTuple

import numpy as np

from samesay.compiled import kernel
from samesay.parallel import map_threads
from samesay.prepared import Ragged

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


def scan_groups(
    keys: np.ndarray, groups: Ragged, queries: np.ndarray, chosen: np.ndarray, count: int, threads: int
) -> np.ndarray:
    def search(share: np.ndarray) -> np.ndarray:
        wanted, top = chosen[share].ravel(), _new_buffers(len(share), count)
        askers = Ragged.from_lengths(
            np.argsort(wanted) // chosen.shape[1], np.bincount(wanted, minlength=len(groups))
        )
        wide = queries[share].astype(np.int16)
        _scan_groups(keys, groups.values, groups.offsets, wide, askers.values, askers.offsets, count, top)
        return np.sort(top.ranked)[:, :count]

    return np.concatenate(
        list(map_threads(search, np.array_split(np.arange(len(queries)), threads), threads))
    )


def _new_buffers(queries: int, count: int) -> TopK:
    ranked = np.full((queries, 2 * count + 32), -_LEAST_PRODUCT << 32)
    return TopK(ranked, np.zeros(queries, np.int64), np.full(queries, _LEAST_PRODUCT, np.int32))


@kernel
def _scan_entries(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, count: int, top: TopK) -> None:
    everyone = np.arange(len(queries))
    for first in range(0, len(entries), _KEYS_AT_ONCE):
        some = entries[first : first + _KEYS_AT_ONCE]
        if len(queries) == 1:
            products = _lone_products(keys, some, queries[0])
        else:
            products = _products(keys, some, queries, everyone)
        _select(products, some, everyone, count, top)


@kernel
def _scan_groups(
    keys: np.ndarray,
    members: np.ndarray,
    member_offsets: np.ndarray,
    queries: np.ndarray,
    askers: np.ndarray,
    asker_offsets: np.ndarray,
    count: int,
    top: TopK,
) -> None:
    """A group at a time, so that its keys are fetched once for all the queries that chose it."""
    for group in range(len(member_offsets) - 1):
        asking = askers[asker_offsets[group] : asker_offsets[group + 1]]
        entries = members[member_offsets[group] : member_offsets[group + 1]]
        if len(asking):
            _select(_products(keys, entries, queries, asking), entries, asking, count, top)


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
def _products(keys: np.ndarray, entries: np.ndarray, queries: np.ndarray, askers: np.ndarray) -> np.ndarray:
    """Two keys by four queries at a time, to spare loads. The last of each is repeated to fill its block."""
    products, short = np.empty((len(entries) + 1, len(askers) + 3), np.int32), np.int16
    last_key, last_query = len(entries) - 1, len(askers) - 1
    for query in range(0, len(askers), 4):
        a, b = queries[askers[query]], queries[askers[min(query + 1, last_query)]]
        c, d = queries[askers[min(query + 2, last_query)]], queries[askers[min(query + 3, last_query)]]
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
def _select(products: np.ndarray, entries: np.ndarray, askers: np.ndarray, count: int, top: TopK) -> None:
    """Keep what beats a rising floor, and cut a buffer back to the best whenever it fills."""
    best, sizes, all_floors = top
    floors = all_floors[askers]
    for key in range(len(entries)):
        beaten = 0
        for at in range(len(floors)):
            beaten |= products[key, at] > floors[at]
        if not beaten:
            continue
        for at in range(len(floors)):
            if products[key, at] > floors[at]:
                query = askers[at]
                best[query, sizes[query]] = (-np.int64(products[key, at]) << 32) + entries[key]
                sizes[query] += 1
                if sizes[query] == best.shape[1]:
                    best[query] = np.partition(best[query], count - 1)
                    sizes[query] = count
                    floors[at] = all_floors[query] = -(best[query, count - 1] >> 32)
