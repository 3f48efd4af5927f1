"""Giving each text a leader that it passes a threshold against, so that no chain can form."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from samesay.measure import Progress
from samesay.tasks.collection import Collection
from samesay.tasks.finders import Finder, finder_of, new_finder

BLOCK = 512
_CANDIDATES = 24
# The nearest few are always scored. The rest are if one of those comes close to the threshold, or if
# their keys are so alike that a penalty may be all that held the nearest back.
_ALWAYS_SCORED, _SCORE_SLACK, _TWINS = 2, 0.1, 0.9


class Close(NamedTuple):
    entry: int
    score: float


Accept = Callable[[int, Close], bool]
"""Whether an entry may follow one that it passes the threshold against."""

Kin = tuple[np.ndarray, np.ndarray]
"""Rows of bits for the asking and the stored entries. Only two with a bit in common are worth a score."""


def close_entries(
    queries: Collection,
    stored: Collection,
    finder: Finder,
    asking: np.ndarray,
    threshold: float,
    kin: Kin | None = None,
) -> dict[int, list[Close]]:
    """For each of `asking`, the finder's entries that pass the threshold, best first."""
    candidates, likeness = finder.nearest(queries.keys[asking], _CANDIDATES)
    scores = np.full(candidates.shape, -1.0)
    others = candidates != asking[:, None] if queries is stored else np.ones(candidates.shape, bool)
    if kin is not None:
        others &= (kin[0][asking, None] & kin[1][candidates]).any(axis=2)

    def score(chosen: np.ndarray) -> None:
        rows = asking[np.nonzero(chosen)[0]]
        scores[chosen] = queries.model.compare(queries.prepared, stored.prepared, rows, candidates[chosen])

    first = others & (others.cumsum(axis=1) <= _ALWAYS_SCORED)
    score(first)
    small = len(stored.prepared) <= BLOCK
    promising = scores.max(axis=1, initial=-1, keepdims=True) >= threshold - _SCORE_SLACK
    score(others & ~first & (small | promising | (likeness >= _TWINS)))
    rows, ranks = np.nonzero(scores >= threshold)
    close = defaultdict(list)
    for row, entry, found in zip(
        *(part.tolist() for part in (asking[rows], candidates[rows, ranks], scores[rows, ranks])), strict=True
    ):
        close[row].append(Close(entry, found))
    return {row: _best_first(options) for row, options in close.items()}


def _best_first(options: list[Close]) -> list[Close]:
    return sorted(options, key=lambda close: (-close.score, close.entry))


def follow_leaders(
    collection: Collection,
    order: np.ndarray,
    threshold: float,
    accept: Accept,
    progress: Progress,
    kin: Kin | None = None,
) -> dict[int, Close]:
    """Go through entries in `order`: each follows its best leader so far, or else becomes a leader.

    Only leaders are searched, so a group of any size finds its one leader. Returns those that follow.
    """
    leaders = new_finder(collection, len(order))
    following: dict[int, Close] = {}

    def close_in(finder: Finder, asking: np.ndarray) -> dict[int, list[Close]]:
        return close_entries(collection, collection, finder, asking, threshold, kin)

    def choose(entry: int, options: list[Close]) -> Close | None:
        return next((close for close in options if accept(entry, close)), None)

    for start in range(0, len(order), BLOCK):
        block = order[start : start + BLOCK]
        earlier = close_in(leaders, block)
        chosen = {entry: choose(entry, options) for entry, options in earlier.items()}
        free = np.array([entry for entry in block.tolist() if chosen.get(entry) is None], np.int64)
        nearby = close_in(finder_of(collection, free), free)
        new: dict[int, None] = {}
        for entry in free.tolist():
            options = nearby.get(entry, [])
            chosen[entry] = choose(entry, [close for close in options if close.entry in new])
            if chosen[entry] is None and new and len(options) > _CANDIDATES // 2:
                # So many are close that they may have crowded the leader out of the list.
                direct = close_in(finder_of(collection, np.array(list(new))), np.array([entry]))
                chosen[entry] = choose(entry, direct.get(entry, []))
            if chosen[entry] is None:
                new[entry] = None
        following |= {entry: close for entry, close in chosen.items() if close is not None}
        leaders.add(np.array(list(new), np.int64))
        progress(int(collection.rows.lengths[block].sum()))
    return following
