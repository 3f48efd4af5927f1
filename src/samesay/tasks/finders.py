"""Finding the entries of a collection whose keys are nearest to a query's.

faiss and usearch do this too (`benchmarks/collections/libraries.py`). This searches about twice as fast as
faiss and fits cells about as fast, holds no second copy of the keys, and spares the install 72 MB.
"""

import numpy as np

from samesay.prepared import Ragged
from samesay.tasks.collection import KEY_SCALE, Collection
from samesay.tasks.scan import scan, scan_groups

CELLS_FROM = 50_000
"""With this many entries and as many queries, keys are sorted into cells and a query reads only a few."""

# n keys make 3√n cells, whose centroids are fitted on a sample.
_CELLS_BY_ROOT, _CELLS_READ = 3, 64
_SAMPLE_FOR_A_CELL, _ROUNDS = 32, 4
_KEYS_AT_ONCE = 65_536


class Finder:
    """A growing set of one collection's entries. A query reads all their keys."""

    def __init__(self, collection: Collection) -> None:
        self._keys, self._threads = collection.keys, collection.threads
        self._entries = np.empty(0, np.int64)

    def add(self, entries: np.ndarray) -> None:
        self._entries = np.concatenate([self._entries, entries])

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """For each query key, up to `count` entries and the cosine of their keys, best first."""
        found, products = self._search(queries, min(count, len(self._entries)))
        return found, products / KEY_SCALE**2

    def _search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        return scan(self._keys, self._entries, queries, count, self._threads)


class InvertedFile(Finder):
    """Each key is in the cell of its nearest centroid, and a query reads its nearest cells.

    Cells are drawn anew each time that the keys double. While the keys are few, a query reads them all.
    """

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._centroids = self._keys[:0]
        self._draw_at = CELLS_FROM // 4

    def add(self, entries: np.ndarray) -> None:
        super().add(entries)
        if len(self._entries) >= self._draw_at:
            centroids = _fit_centroids(self._keys, self._entries, self._threads)
            cells = _nearest_cells(self._keys, self._entries, centroids, self._threads)
            used, self._cells = _group(self._entries, cells)
            self._centroids, self._draw_at = centroids[used], 2 * len(self._entries)
        elif len(self._centroids) and len(entries):
            cells = _nearest_cells(self._keys, entries, self._centroids, self._threads)
            order = np.argsort(cells, kind="stable")
            self._cells = Ragged.from_lengths(
                np.insert(self._cells.values, self._cells.offsets[cells[order] + 1], entries[order]),
                self._cells.lengths + np.bincount(cells, minlength=len(self._cells)),
            )

    def _search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        if not len(self._centroids):
            return super()._search(queries, count)
        # No cell is empty, so these hold enough keys.
        cells = np.arange(len(self._centroids))
        chosen, _ = scan(self._centroids, cells, queries, max(_CELLS_READ, count), self._threads)
        return scan_groups(self._keys, self._cells, queries, chosen, count, self._threads)


def new_finder(collection: Collection, queries: int) -> Finder:
    """An empty finder that suits the collection and this many queries."""
    large = min(len(collection.prepared), queries) >= CELLS_FROM
    return InvertedFile(collection) if large else Finder(collection)


def finder_of(collection: Collection, entries: np.ndarray | None = None, queries: int = 1) -> Finder:
    """A finder that holds these entries, or all of them."""
    entries = np.arange(len(collection.prepared)) if entries is None else entries
    finder = new_finder(collection, queries)
    finder.add(entries)
    return finder


def _fit_centroids(keys: np.ndarray, entries: np.ndarray, threads: int) -> np.ndarray:
    """Spherical k-means, in whole numbers and from a fixed seed, so that every run gives the same cells."""
    count = int(_CELLS_BY_ROOT * len(entries) ** 0.5)
    sample = np.random.default_rng(0).permutation(entries)[: count * _SAMPLE_FOR_A_CELL]
    centroids = keys[sample[:count]]
    for _ in range(_ROUNDS):
        _, cells = _group(sample, _nearest_cells(keys, sample, centroids, threads))
        sums = np.array([keys[cells.run(cell)].sum(axis=0, dtype=np.int32) for cell in range(len(cells))])
        lengths = np.sqrt(np.maximum(np.square(sums, dtype=np.int64).sum(axis=1, keepdims=True), 1))
        centroids = np.rint(KEY_SCALE * sums / lengths).astype(np.int8)
    return centroids


def _nearest_cells(keys: np.ndarray, entries: np.ndarray, centroids: np.ndarray, threads: int) -> np.ndarray:
    parts = np.split(entries, range(_KEYS_AT_ONCE, len(entries), _KEYS_AT_ONCE))
    cells = np.arange(len(centroids))
    return np.concatenate([scan(centroids, cells, keys[part], 1, threads)[0][:, 0] for part in parts])


def _group(entries: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, Ragged]:
    """The cells that hold an entry, and the entries of each of those."""
    used, sizes = np.unique(cells, return_counts=True)
    return used, Ragged.from_lengths(entries[np.argsort(cells, kind="stable")], sizes)
