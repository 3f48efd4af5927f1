"""Finding the entries of a collection whose keys are nearest to a query's."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from samesay.parallel import Result, checkpoint
from samesay.tasks.collection import KEY_SCALE, Collection
from samesay.tasks.scan import scan

CELLS_FROM = 50_000
"""With this many entries and as many queries, keys are sorted into cells and a query reads only a few."""

# n keys make 3√n cells, whose centroids are fitted on a sample.
_CELLS_BY_ROOT, _CELLS_READ = 3, 64
_SAMPLE_FOR_A_CELL, _ROUNDS = 32, 4
_KEYS_AT_ONCE = 16_384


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
    """faiss keeps each key in the cell of its nearest centroid, and a query reads its nearest cells.

    Cells are drawn anew each time that the keys double. While the keys are few, a query reads them all.
    """

    def __init__(self, collection: Collection) -> None:
        super().__init__(collection)
        self._index: Any = None
        self._draw_at = CELLS_FROM // 4

    def add(self, entries: np.ndarray) -> None:
        super().add(entries)
        if len(self._entries) >= self._draw_at:
            self._index = self._run(_empty_cells, self._keys, self._entries)
            entries, self._draw_at = self._entries, 2 * len(self._entries)
        if self._index is not None:
            for part in np.split(entries, range(_KEYS_AT_ONCE, len(entries), _KEYS_AT_ONCE)):
                self._run(self._index.add_with_ids, self._keys[part], part)

    def _search(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        if self._index is None:
            return super()._search(queries, count)
        products, found = self._run(self._index.search, queries, count)
        short = found[:, -1] < 0  # Their cells hold too few keys.
        found[short], products[short] = super()._search(queries[short], count)
        return found, products

    def _run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """OpenMP's threads end with the one that starts them. Kept, they would hang a forked process."""
        import faiss

        checkpoint()
        with ThreadPoolExecutor(1, initializer=faiss.omp_set_num_threads, initargs=(self._threads,)) as pool:
            return pool.submit(work, *arguments).result()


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


def _empty_cells(keys: np.ndarray, entries: np.ndarray) -> Any:
    """Spherical k-means from a fixed seed, so that every run gives the same cells."""
    import faiss

    width, cells = keys.shape[1], int(_CELLS_BY_ROOT * len(entries) ** 0.5)
    index: Any = faiss.index_factory(width, f"IVF{cells},SQ8_direct_signed", faiss.METRIC_INNER_PRODUCT)
    index.by_residual, index.nprobe = False, _CELLS_READ
    index.cp.niter, index.cp.spherical, index.cp.min_points_per_centroid = _ROUNDS, True, 1
    index.train(keys[np.random.default_rng(0).permutation(entries)[: cells * _SAMPLE_FOR_A_CELL]])
    return index
