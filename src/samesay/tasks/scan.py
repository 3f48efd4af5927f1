"""The keys with the highest dot products, among all of them or among some groups of them."""

import numpy as np

from samesay.compiled import kernel
from samesay.parallel import map_threads
from samesay.prepared import Ragged

Piles = tuple[np.ndarray, np.ndarray, np.ndarray]
"""For each query: its best keys so far (a product, negated, above a position), how many, and one to beat."""

_QUERIES_AT_ONCE, _KEYS_AT_ONCE = 32, 64
_WORTH_A_THREAD = 30_000
_LEAST_PRODUCT = -(2**30)


def scan(keys: np.ndarray, queries: np.ndarray, count: int, threads: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the positions and dot products of `count` keys, best first and ties by position."""
    count = min(count, len(keys))
    ranked = np.empty((len(queries), count), np.int64)
    batches = [slice(start, start + _QUERIES_AT_ONCE) for start in range(0, len(queries), _QUERIES_AT_ONCE)]
    # One batch of queries would leave the other threads idle, so they share out the keys instead.
    shares = min(threads, len(keys) // _WORTH_A_THREAD + 1) if len(batches) == 1 else 1

    def search(batch: slice) -> None:
        wide = queries[batch].astype(np.int16)

        def read(share: int) -> np.ndarray:
            piles = _new_piles(len(wide), count)
            _scan_run(
                keys, len(keys) * share // shares, len(keys) * (share + 1) // shares, wide, count, piles
            )
            return piles[0]

        ranked[batch] = np.sort(np.hstack(list(map_threads(read, range(shares), shares))))[:, :count]

    if count:
        list(map_threads(search, batches, threads))
    return _unpack(ranked)


def scan_groups(
    keys: np.ndarray, groups: Ragged, queries: np.ndarray, chosen: np.ndarray, count: int, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """Like `scan`, but a query reads only the groups in its row of `chosen`. They must hold `count` keys."""

    def search(share: np.ndarray) -> np.ndarray:
        wanted, piles = chosen[share].ravel(), _new_piles(len(share), count)
        askers = Ragged.from_lengths(
            np.argsort(wanted) // chosen.shape[1], np.bincount(wanted, minlength=len(groups))
        )
        wide = queries[share].astype(np.int16)
        _scan_groups(keys, groups.values, groups.offsets, wide, askers.values, askers.offsets, count, piles)
        return np.sort(piles[0])[:, :count]

    shares = np.array_split(np.arange(len(queries)), threads)
    return _unpack(np.concatenate(list(map_threads(search, shares, threads))))


def _new_piles(queries: int, count: int) -> Piles:
    best = np.full((queries, 2 * count + 32), -_LEAST_PRODUCT << 32)
    return best, np.zeros(queries, np.int64), np.full(queries, _LEAST_PRODUCT, np.int32)


def _unpack(ranked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return ranked & 0xFFFFFFFF, -(ranked >> 32)


@kernel
def _scan_run(keys: np.ndarray, start: int, stop: int, queries: np.ndarray, count: int, piles: Piles) -> None:
    everyone = np.arange(len(queries))
    for first in range(start, stop, _KEYS_AT_ONCE):
        positions = np.arange(first, min(first + _KEYS_AT_ONCE, stop))
        if len(queries) == 1:
            products = _lone_products(keys[first : first + len(positions)], queries[0])
        else:
            products = _products(keys, positions, queries, everyone)
        _select(products, positions, everyone, count, piles)


@kernel
def _scan_groups(
    keys: np.ndarray,
    members: np.ndarray,
    member_offsets: np.ndarray,
    queries: np.ndarray,
    askers: np.ndarray,
    asker_offsets: np.ndarray,
    count: int,
    piles: Piles,
) -> None:
    """A group at a time, so that its keys are fetched once for all the queries that chose it."""
    for group in range(len(member_offsets) - 1):
        asking = askers[asker_offsets[group] : asker_offsets[group + 1]]
        positions = members[member_offsets[group] : member_offsets[group + 1]]
        if len(asking):
            _select(_products(keys, positions, queries, asking), positions, asking, count, piles)


@kernel
def _lone_products(keys: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Keys are at most of length 127, so their products fit 16 bits, and sums may wrap on the way there."""
    products = np.empty((len(keys), 1), np.int32)
    for at in range(len(keys)):
        key, total = keys[at], np.int16(0)
        for k in range(len(key)):
            total = np.int16(total + query[k] * key[k])
        products[at, 0] = total
    return products


@kernel
def _products(keys: np.ndarray, positions: np.ndarray, queries: np.ndarray, askers: np.ndarray) -> np.ndarray:
    """Two keys by four queries at a time, to spare loads. The last of each is repeated to fill its block."""
    products, short = np.empty((len(positions) + 1, len(askers) + 3), np.int32), np.int16
    last_key, last_query = len(positions) - 1, len(askers) - 1
    for query in range(0, len(askers), 4):
        a, b = queries[askers[query]], queries[askers[min(query + 1, last_query)]]
        c, d = queries[askers[min(query + 2, last_query)]], queries[askers[min(query + 3, last_query)]]
        for key in range(0, len(positions), 2):
            x, y = keys[positions[key]], keys[positions[min(key + 1, last_key)]]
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
def _select(
    products: np.ndarray, positions: np.ndarray, askers: np.ndarray, count: int, piles: Piles
) -> None:
    """Pile up what beats a rising floor, and cut a pile back to the best whenever it fills."""
    best, sizes, all_floors = piles
    floors = all_floors[askers]
    for key in range(len(positions)):
        beaten = 0
        for at in range(len(floors)):
            beaten |= products[key, at] > floors[at]
        if not beaten:
            continue
        for at in range(len(floors)):
            if products[key, at] > floors[at]:
                query = askers[at]
                best[query, sizes[query]] = (-np.int64(products[key, at]) << 32) + positions[key]
                sizes[query] += 1
                if sizes[query] == best.shape[1]:
                    best[query] = np.partition(best[query], count - 1)
                    sizes[query] = count
                    floors[at] = all_floors[query] = -(best[query, count - 1] >> 32)
