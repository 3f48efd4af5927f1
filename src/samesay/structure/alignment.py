"""The best division of two texts into matched phrases, by dynamic programming, for many pairs at once.

Words are linked one to one and in order. A link gains what `likeness.gains` says, and a link that continues
a phrase also gains a *bond*: a share of the lesser of its gain and the last link's. Apart from that, each
word and each two neighbours take their best match anywhere, which is what a moved phrase keeps.

The grid comes a row at a time, for one word of ours. The last axis but one has their words, and the others
have the pairs. All sums are whole numbers, so a score depends on neither the batch nor the order of a pair.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from samesay.prepared import Ragged
from samesay.structure.settings import Settings

BLOCK = 128
"""The most words of a text that are compared at once. Their sums fit in 16 bits."""

_BOND_BITS = 3


class Row(NamedTuple):
    """The state after one of our words. Place `j` is for their word `j`."""

    gains: np.ndarray
    bonds: np.ndarray
    linked: np.ndarray
    """The most that the words so far are worth, if these two are linked."""
    best: np.ndarray
    """The most that they are worth, in any case."""


def bonds(gains: np.ndarray, previous: np.ndarray, settings: Settings) -> np.ndarray:
    found = np.minimum(gains, previous)
    found *= round(min(settings.phrases, 1) * 2**_BOND_BITS)
    found >>= _BOND_BITS
    return found


def own_worths(weights: Ragged, settings: Settings) -> np.ndarray:
    """What each text is worth against itself."""
    values = weights.values.astype(np.uint16)
    joins = bonds(values, np.roll(values, 1), settings)
    joins[weights.offsets[:-1][weights.lengths > 0]] = 0
    return np.diff(np.concatenate([[0], np.cumsum(values + joins, dtype=np.int64)])[weights.offsets])


def align(grid: Iterable[np.ndarray], settings: Settings) -> Iterator[Row]:
    last = None
    for gains in grid:
        joins, linked = np.zeros_like(gains), gains.copy()
        if last is not None:
            joins[..., 1:, :] = bonds(gains[..., 1:, :], last.gains[..., :-1, :], settings)
            linked[..., 1:, :] += np.maximum(
                last.linked[..., :-1, :] + joins[..., 1:, :], last.best[..., :-1, :]
            )
        best = _running_maximum(linked.copy() if last is None else np.maximum(linked, last.best))
        yield (last := Row(gains, joins, linked, best))


def _running_maximum(values: np.ndarray) -> np.ndarray:
    """By doubling steps, because `np.maximum.accumulate` takes one number at a time."""
    spare, step = np.empty_like(values), 1
    while step < values.shape[-2]:
        spare[..., :step, :] = values[..., :step, :]
        np.maximum(values[..., step:, :], values[..., :-step, :], out=spare[..., step:, :])
        values, spare, step = spare, values, 2 * step
    return values


def worths(grid: Iterable[np.ndarray], settings: Settings) -> np.ndarray:
    """For each pair, what its matches are worth to both texts together: in order, and in any order."""
    rows = align(grid, settings)
    row = next(rows)
    their_gains, their_bonds = row.gains.copy(), row.bonds.copy()
    ours = row.gains.max(-2)
    for row in rows:
        ours += row.gains.max(-2) + row.bonds.max(-2)
        np.maximum(their_gains, row.gains, out=their_gains)
        np.maximum(their_bonds, row.bonds, out=their_bonds)
    anywhere = (their_gains + their_bonds).sum(-2, dtype=np.int32) + ours
    return np.stack([2 * row.best[..., -1, :].astype(np.int32), anywhere])


def trace(gains: np.ndarray, settings: Settings) -> list[tuple[int, int]]:
    """The links of the best division of one pair, in order, from its whole grid."""
    rows = list(align(gains.astype(np.uint16)[:, :, None], settings))
    links, i, j, bound = [], len(rows) - 1, gains.shape[1] - 1, False
    while i >= 0 and j >= 0 and rows[i].best[j]:
        row = rows[i]
        if bound or (row.gains[j] and row.linked[j] == row.best[j]):
            links.append((i, j))
            bound = bool(
                row.bonds[j] and row.linked[j] == row.gains[j] + row.bonds[j] + rows[i - 1].linked[j - 1]
            )
            i, j = i - 1, j - 1
        elif i and rows[i - 1].best[j] == row.best[j]:
            i -= 1
        else:
            j -= 1
    return links[::-1]
