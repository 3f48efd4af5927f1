"""Finding the entries of a collection whose keys are nearest to a query's."""

import numpy as np

from samesay.prepared import Ragged
from samesay.tasks.collection import KEY_SCALE, Collection
from samesay.tasks.scan import scan, scan_groups

CELLS_FROM = 50_000
"""With this many entries and as many queries, keys are sorted into cells and a query reads only a few."""

# n keys make 3√n cells, whose centres are fitted on a sample.
_CELLS_BY_ROOT, _CELLS_READ = 3, 64
_SAMPLE_FOR_A_CELL, _ROUNDS = 32, 4


class Finder:
    """A growing set of one collection's entries. A query reads all their keys."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._keys = self._room = collection.keys[:0]
        self._entries = np.empty(0, np.int64)

    def add(self, entries: np.ndarray) -> None:
        keys, held = self._collection.keys, len(self._entries)
        self._entries = np.concatenate([self._entries, entries])
        if not held and np.array_equal(entries, np.arange(len(keys))):
            self._keys = keys
            return
        if len(self._entries) > len(self._room):
            self._room = np.empty((2 * held + len(entries), keys.shape[1]), keys.dtype)
            self._room[:held] = self._keys
        self._keys = self._room[: len(self._entries)]
        self._keys[held:] = keys[entries]

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """For each query key, up to `count` entries and the likeness of their keys (up to 1), best first."""
        found, products = self._search(queries, min(count, len(self._keys)))
        return self._entries[found], products / KEY_SCALE**2

    def _search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        return scan(self._keys, queries, count, self._collection.threads)


class CellFinder(Finder):
    """An inverted file: each key is in the cell of its nearest centre, and a query reads its nearest cells.

    Cells are drawn anew each time that the keys double. While the keys are few, a query reads them all.
    """

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._centres, self._homes = collection.keys[:0], np.empty(0, np.uint16)
        self._draw_at = CELLS_FROM // 4

    def add(self, entries: np.ndarray) -> None:
        super().add(entries)
        threads = self._collection.threads
        if len(self._keys) >= self._draw_at:
            self._centres, self._homes = _fit_centres(self._keys, threads), self._homes[:0]
            self._draw_at = 2 * len(self._keys)
        if len(self._centres):
            new = _homes(self._keys[len(self._homes) :], self._centres, threads)
            used, self._homes = _without_gaps(np.concatenate([self._homes, new]))
            self._centres, self._cells = self._centres[used], _members(self._homes)

    def _search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        if not len(self._centres):
            return super()._search(queries, count)
        threads = self._collection.threads
        # No cell is empty, so these hold enough keys.
        chosen, _ = scan(self._centres, queries, max(_CELLS_READ, count), threads)
        return scan_groups(self._keys, self._cells, queries, chosen, count, threads)


def new_finder(collection: Collection, queries: int) -> Finder:
    """An empty finder that suits the collection and this many queries."""
    large = min(len(collection.prepared), queries) >= CELLS_FROM
    return CellFinder(collection) if large else Finder(collection)


def finder_of(collection: Collection, entries: np.ndarray | None = None, queries: int = 1) -> Finder:
    """A finder that holds these entries, or all of them."""
    entries = np.arange(len(collection.prepared)) if entries is None else entries
    finder = new_finder(collection, queries)
    finder.add(entries)
    return finder


def _fit_centres(keys: np.ndarray, threads: int) -> np.ndarray:
    """Spherical k-means, in whole numbers and from a fixed seed, so that every run gives the same cells."""
    cells = int(_CELLS_BY_ROOT * len(keys) ** 0.5)
    sample = keys[np.random.default_rng(0).permutation(len(keys))[: cells * _SAMPLE_FOR_A_CELL]]
    centres = sample[:cells]
    for _ in range(_ROUNDS):
        members = _members(_without_gaps(_homes(sample, centres, threads))[1])
        sums = np.array([sample[members.run(cell)].sum(axis=0) for cell in range(len(members))])
        lengths = np.sqrt(np.maximum((sums * sums).sum(axis=1, keepdims=True), 1))
        centres = np.rint(KEY_SCALE * sums / lengths).astype(np.int8)
    return centres


def _homes(keys: np.ndarray, centres: np.ndarray, threads: int) -> np.ndarray:
    return scan(centres, keys, 1, threads)[0][:, 0].astype(np.uint16)


def _without_gaps(homes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells that hold a key, and `homes` counted among those."""
    used = np.bincount(homes) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1).astype(np.uint16)[homes]


def _members(homes: np.ndarray) -> Ragged:
    return Ragged.from_lengths(np.argsort(homes, kind="stable"), np.bincount(homes))
