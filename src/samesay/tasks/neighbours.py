"""Likely matches by their keys, and the best of those by the full measure."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from samesay.tasks.collection import KEY_SCALE, Collection
from samesay.tasks.scan import scan

GRAPH_FROM = 50_000
"""With this many keys and as many queries, building a graph costs less than scanning."""

_FIRST_DEPTH, _DEEPEST = 64, 4096
_QUERIES_AT_ONCE = 512
_CANDIDATES_AT_ONCE = 1_000_000


class Finder(Protocol):
    """A growing set of one collection's entries."""

    def add(self, entries: np.ndarray) -> None: ...

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """For each query key, up to `count` entries and the likeness of their keys (up to 1), best first."""


class Scanner:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._keys = collection.keys[:0]
        self._entries = np.empty(0, np.int64)

    def add(self, entries: np.ndarray) -> None:
        keys = self._collection.keys
        whole = not len(self._entries) and np.array_equal(entries, np.arange(len(keys)))
        self._keys = keys if whole else np.concatenate([self._keys, keys[entries]])
        self._entries = np.concatenate([self._entries, entries])

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        found, products = scan(self._keys, queries, count, self._collection.threads)
        return self._entries[found], products / KEY_SCALE**2


class Graph:
    """An HNSW graph. It is built on one thread, so that every run gives the same result."""

    def __init__(self, collection: Collection) -> None:
        from usearch.index import Index

        self._collection = collection
        self._graph = Index(
            ndim=collection.keys.shape[1], metric="cos", dtype="i8", expansion_add=40, expansion_search=32
        )

    def add(self, entries: np.ndarray) -> None:
        if len(entries):
            self._graph.add(entries, self._collection.keys[entries], threads=1)

    def nearest(self, queries: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        count = min(count, len(self._graph))
        if not count or not len(queries):
            return np.empty((len(queries), count), np.int64), np.empty((len(queries), count))
        # One query would come back in another shape.
        padded = queries if len(queries) > 1 else queries.repeat(2, axis=0)
        matches: Any = self._graph.search(padded, count, threads=self._collection.threads)
        # Where the graph reaches too few entries, its last stands in for the rest.
        ranks = np.minimum(np.arange(count), matches.counts[:, None].astype(np.int64) - 1)
        entries = np.take_along_axis(matches.keys, ranks, 1)[: len(queries)]
        return entries.astype(np.int64), 1 - np.take_along_axis(matches.distances, ranks, 1)[: len(queries)]


def new_finder(collection: Collection, size: int, queries: int) -> Finder:
    """An empty finder that suits up to `size` entries and this many queries."""
    return Graph(collection) if min(size, queries) >= GRAPH_FROM else Scanner(collection)


def finder_of(collection: Collection, entries: np.ndarray | None = None, queries: int = 1) -> Finder:
    """A finder that holds these entries, or all of them."""
    entries = np.arange(len(collection.prepared)) if entries is None else entries
    finder = new_finder(collection, len(entries), queries)
    finder.add(entries)
    return finder


def best_matches(
    queries: Collection,
    stored: Collection,
    finder: Finder,
    count: int,
    *,
    asking: np.ndarray | None = None,
    deepest: int | None = None,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield some entries of `queries` at a time, with their `count` best stored entries and the scores.

    Candidates are scored in the order of their keys, and a query goes twice as deep for as long as one
    of its best lies past the first quarter of those scored. So measures with rough keys get more work.
    """
    asking = np.arange(len(queries.prepared)) if asking is None else asking
    deepest = max(max(_DEEPEST, len(stored.prepared) // 4) if deepest is None else deepest, 2 * count)
    first = max(_FIRST_DEPTH, 8 * count)

    def search(entries: np.ndarray, depth: int, width: int) -> tuple[np.ndarray, np.ndarray]:
        """Most queries settle early, so candidates are fetched `width` deep, and again only for the rest."""
        width, parts = min(width, deepest), []
        for some in _in_steps(entries, _CANDIDATES_AT_ONCE // width):
            candidates, _ = finder.nearest(queries.keys[some], width)
            found, scores, going = _rescore(queries, stored, some, candidates, count, depth)
            if len(going) and candidates.shape[1] == width < deepest:
                found[going], scores[going] = search(some[going], 2 * width, 16 * width)
            parts.append((found, scores))
        return np.concatenate([found for found, _ in parts]), np.concatenate([scores for _, scores in parts])

    for entries in _in_steps(asking, _QUERIES_AT_ONCE):
        yield entries, *search(entries, first, 4 * first)


def _in_steps(entries: np.ndarray, step: int) -> list[np.ndarray]:
    step = max(step, 1)
    return [entries[start : start + step] for start in range(0, len(entries), step)]


def _rescore(
    queries: Collection,
    stored: Collection,
    entries: np.ndarray,
    candidates: np.ndarray,
    count: int,
    depth: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The best candidates, their scores, and which queries would go deeper still."""
    width = candidates.shape[1]
    scores = np.full(candidates.shape, -1, np.float32)
    ranks = np.zeros((len(entries), min(count, width)), np.int64)
    going, done = np.arange(len(entries)), 0
    while len(going) and done < width:
        depth = width if width < 2 * depth else depth
        scores[going, done:depth] = _score_rows(
            queries, stored, entries[going], candidates[going, done:depth]
        )
        ranks[going] = np.lexsort((candidates[going, :depth], -scores[going, :depth]))[:, :count]
        going, done, depth = going[ranks[going].max(axis=1) >= depth // 4], depth, 2 * depth
    return np.take_along_axis(candidates, ranks, 1), np.take_along_axis(scores, ranks, 1), going


def _score_rows(left: Collection, right: Collection, entries: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each of `entries` against its own row of `others`."""
    rows = entries.repeat(others.shape[1])
    return left.model.compare(left.prepared, right.prepared, rows, others.ravel()).reshape(others.shape)
