"""The best of the likely matches, by the full measure."""

from collections.abc import Callable, Iterator

import numpy as np

from samesay.tasks.collection import Collection
from samesay.tasks.finders import Finder, finder_of

_FIRST_DEPTH, _DEEPEST = 64, 4096
_QUERIES_AT_ONCE = 512
_CANDIDATES_AT_ONCE = 1_000_000


def best_matches(
    queries: Collection,
    stored: Collection,
    finder: Finder,
    count: int,
    *,
    asking: np.ndarray | None = None,
    deepest: int | None = None,
    certain: int | None = None,
    directed: bool = False,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield some entries of `queries` at a time, with their `count` best stored entries and the scores.

    Candidates are scored in the order of their keys, and a query goes twice as deep for as long as one
    of its best lies past the first quarter of those scored. So measures with rough keys get more work.
    With `certain`, only that many of the best count for this, and the others are the best that were met.
    With `directed`, the scores are the stored texts' `relevance`.
    """
    asking = np.arange(len(queries.prepared)) if asking is None else asking
    deepest = max(max(_DEEPEST, len(stored.prepared) // 4) if deepest is None else deepest, count)
    certain = certain or count
    first = max(_FIRST_DEPTH, 8 * certain, count)
    compare = queries.model.compare_directed if directed else queries.model.compare

    def score_rows(entries: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Each of `entries` against its own row of `others`."""
        # A text scores 1 against itself, and that would be the dearest pair to work out.
        wanted = (others != entries[:, None]) | (queries is not stored)
        rows, scores = entries.repeat(wanted.sum(axis=1)), np.ones(others.shape, np.float32)
        scores[wanted] = compare(queries.prepared, stored.prepared, rows, others[wanted])
        return scores

    def search(entries: np.ndarray, depth: int, width: int) -> tuple[np.ndarray, np.ndarray]:
        """Most queries settle early, so candidates are fetched `width` deep, and again only for the rest."""
        width, parts = min(width, deepest), []
        for some in _in_steps(entries, _CANDIDATES_AT_ONCE // width):
            candidates, _ = finder.nearest(queries.keys[some], width)
            found, scores, going = _rescore(score_rows, some, candidates, count, certain, depth)
            if len(going) and candidates.shape[1] == width < deepest:
                found[going], scores[going] = search(some[going], 2 * width, 16 * width)
            parts.append((found, scores))
        return np.concatenate([found for found, _ in parts]), np.concatenate([scores for _, scores in parts])

    for entries in _in_steps(asking, _QUERIES_AT_ONCE):
        yield entries, *search(entries, first, 4 * first)


def best_rows(
    queries: Collection,
    stored: Collection,
    count: int,
    allowed: np.ndarray | None = None,
    *,
    certain: int | None = None,
    directed: bool = False,
) -> Iterator[list[tuple[int, float]]]:
    """For each entry of `queries`, up to `count` of the allowed rows and their scores, best first."""
    entries = None if allowed is None else np.flatnonzero(np.bincount(stored.entries[allowed]))
    for _, found, scores in best_matches(
        queries, stored, finder_of(stored, entries), count, certain=certain, directed=directed
    ):
        for own, scored in zip(found, scores, strict=True):
            yield as_rows(stored, own, scored, count, allowed)


def as_rows(
    stored: Collection, entries: np.ndarray, scores: np.ndarray, count: int, allowed: np.ndarray | None = None
) -> list[tuple[int, float]]:
    """The best `count` allowed rows of some scored entries: best first, and ties by row."""
    if len(stored.prepared) == len(stored):
        # With no copies, rows are entries, and these are already in order.
        return list(zip(entries[:count].tolist(), scores[:count].tolist(), strict=True))
    found = []
    for entry, score in zip(entries.tolist(), scores.tolist(), strict=True):
        rows = stored.rows.run(entry)
        found += [(row, score) for row in (rows if allowed is None else rows[allowed[rows]])[:count].tolist()]
    return sorted(found, key=lambda row: (-row[1], row[0]))[:count]


def _in_steps(entries: np.ndarray, step: int) -> list[np.ndarray]:
    step = max(step, 1)
    return [entries[start : start + step] for start in range(0, len(entries), step)]


def _rescore(
    score_rows: Callable[[np.ndarray, np.ndarray], np.ndarray],
    entries: np.ndarray,
    candidates: np.ndarray,
    count: int,
    certain: int,
    depth: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The best candidates, their scores, and which queries would go deeper still."""
    width = candidates.shape[1]
    scores = np.full(candidates.shape, -1, np.float32)
    ranks = np.zeros((len(entries), min(count, width)), np.int64)
    going, done = np.arange(len(entries)), 0
    while len(going) and done < width:
        depth = width if width < 2 * depth else depth
        scores[going, done:depth] = score_rows(entries[going], candidates[going, done:depth])
        ranks[going] = np.lexsort((candidates[going, :depth], -scores[going, :depth]))[:, :count]
        going, done, depth = going[ranks[going, :certain].max(axis=1) >= depth // 4], depth, 2 * depth
    return np.take_along_axis(candidates, ranks, 1), np.take_along_axis(scores, ranks, 1), going
