"""Matching the pieces of pairs of texts. Memory grows with their lengths, not with the product of them.

Sums of products of bytes are exact in float32, so no result depends on the batch or on the BLAS.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samesay.parallel import checkpoint
from samesay.prepared import Ragged

_FINE_STEP, _COARSE_STEP, _FEWEST_FOR_FINE = 4, 16, 1024
_CELLS_AT_ONCE = 1 << 18
_LEAST_ROWS_AT_ONCE = 128
_NUMBERS_IN_CACHE = 1 << 17
_FEWEST_FOR_GRID, _MOST_CELLS_PER_PAIR = 256, 3


@dataclass(frozen=True)
class Side:
    """The pieces of one side of some pairs, pair after pair."""

    rows: np.ndarray
    """Where each piece is in its `Prepared`."""

    offsets: np.ndarray
    pairs: np.ndarray
    """Which pair each piece is in."""

    best: np.ndarray
    """Each piece's best cosine on the other side."""

    partner: np.ndarray
    """The piece of the other side that gives it."""

    @classmethod
    def unmatched(cls, pieces: Ragged, texts: np.ndarray) -> "Side":
        found = pieces.rows(texts)
        pairs = np.repeat(np.arange(len(texts)), found.lengths)
        return cls(found.values, found.offsets, pairs, np.empty(len(pairs)), np.empty(len(pairs), np.int64))

    def total(self, pieces: np.ndarray | slice, values: np.ndarray | None = None) -> np.ndarray:
        """For each pair, the sum of `values` over `pieces`, or how many of those it has."""
        return np.bincount(self.pairs[pieces], values, len(self.offsets) - 1)

    def most(self, pieces: np.ndarray | slice, values: np.ndarray) -> np.ndarray:
        """For each pair, the largest of `values` over `pieces`, and at least 0."""
        found = np.zeros(len(self.offsets) - 1)
        np.maximum.at(found, self.pairs[pieces], values)
        return found


def quickest_order(left: Ragged, right: Ragged, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """An order of some pairs in which neighbours have one shape, and between them few different texts."""
    wider = columns if np.ptp(columns) > np.ptp(rows) else rows
    shapes = _shapes(_rounded(left.lengths_at(rows)), _rounded(right.lengths_at(columns)))
    return np.lexsort((_narrowed(wider), shapes))


def _shapes(heights: np.ndarray, widths: np.ndarray) -> np.ndarray:
    return _narrowed(heights * (widths.max(initial=0) + 1) + widths)


def _rounded(lengths: np.ndarray, least_step: int = _FINE_STEP) -> np.ndarray:
    """Pairs of one padded shape go together. Lengths rise by up to a step, or a quarter."""
    steps = np.maximum((1 << np.frexp(lengths)[1]) // 8, least_step)
    return -(-lengths // steps) * steps


def _narrowed(counts: np.ndarray) -> np.ndarray:
    """In the shortest type, since those of two bytes are sorted by radix."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def align(left: Ragged, right: Ragged, rows: np.ndarray, columns: np.ndarray) -> tuple[Side, Side]:
    """Match each piece of `left[rows[k]]` in `right[columns[k]]`, and the other way. None may be empty."""
    sides = ours, theirs = Side.unmatched(left, rows), Side.unmatched(right, columns)
    # For a few pairs, each shape costs more than its padding. Floats would round by their shape.
    least = _COARSE_STEP if len(rows) < _FEWEST_FOR_FINE and left.values.dtype == np.int8 else _FINE_STEP
    heights, widths = _rounded(left.lengths_at(rows), least), _rounded(right.lengths_at(columns), least)
    codes = _shapes(heights, widths)
    order = codes.argsort(kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(order) else ():
        height, width = heights[alike[0]], widths[alike[0]]
        # Wide vectors take more memory than their products.
        step = _CELLS_AT_ONCE // max(height * width, (height + width) * left.values.shape[1] // 16) + 1
        for pairs in np.array_split(alike, -(-len(alike) // step)):
            grid = _grid(left.values, rows[pairs], columns[pairs])
            here, there = grid[:2] if grid else (rows[pairs], columns[pairs])
            found = _match(_padded(left, here, height), _padded(right, there, width))
            places = _places(ours.offsets, pairs, height), _places(theirs.offsets, pairs, width)
            for side, (best, chosen), own, other in zip(sides, found, places, places[::-1], strict=True):
                if grid:
                    best, chosen = (part.reshape(len(own), -1).take(grid.cells, 1) for part in (best, chosen))
                side.best[own], side.partner[own] = best, np.minimum(other[0] + chosen, other[-1])
    return sides


def cosines(left: np.ndarray, right: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Of `left[rows[k]]` and `right[columns[k]]`, for each k."""

    def between(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        ours, theirs = left.take(rows, 0).astype(np.float32), right.take(columns, 0).astype(np.float32)
        return np.vecdot(ours, theirs) * (_inverse_lengths(ours) * _inverse_lengths(theirs))

    if grid := _grid(left, rows, columns):
        return between(grid.rows, grid.columns).take(grid.cells)
    step = _NUMBERS_IN_CACHE // (left.shape[1] + 1) + 1
    parts = [np.s_[start : start + step] for start in range(0, len(rows) or 1, step)]
    return np.concatenate([between(rows[part], columns[part]) for part in parts])


class _Grid(NamedTuple):
    """Pairs as cells of a table, in which each text is gathered once."""

    rows: np.ndarray
    columns: np.ndarray
    cells: np.ndarray


def _grid(vectors: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> _Grid | None:
    """None unless the pairs fill much of it. Only bytes give the same sums in a product of any shape."""
    if len(rows) < _FEWEST_FOR_GRID or vectors.dtype != np.int8:
        return None
    ours, theirs = (side[np.diff(side, prepend=-1) > 0] for side in (np.sort(rows), np.sort(columns)))
    if len(ours) * len(theirs) > _MOST_CELLS_PER_PAIR * len(rows):
        return None
    cells = ours.searchsorted(rows) * len(theirs) + theirs.searchsorted(columns)
    return _Grid(ours[:, None], theirs[None], cells)


def _inverse_lengths(vectors: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.vecdot(vectors, vectors) + np.float32(1e-24))


def _places(offsets: np.ndarray, runs: np.ndarray, length: int) -> np.ndarray:
    """The first place of each run, then the second, and so on. A run that ends sooner repeats its last."""
    return np.minimum(np.add.outer(np.arange(length), offsets[runs]), offsets[runs + 1] - 1)


def _padded(pieces: Ragged, texts: np.ndarray, length: int) -> np.ndarray:
    return pieces.values.take(_places(pieces.offsets, texts, length), axis=0).astype(np.float32)


def _match(ours: np.ndarray, theirs: np.ndarray) -> tuple[tuple[np.ndarray, np.ndarray], ...]:
    """For each side: every piece's best cosine, and the place that gives it.

    The axes of `ours` and `theirs` are the place, the pair (or a grid's two) and the vector. Both directions
    share one product, which long texts take a band of our pieces at a time.
    """
    our_inverse, their_inverse = _inverse_lengths(ours), _inverse_lengths(theirs)
    step, bands = max(_CELLS_AT_ONCE // len(theirs), _LEAST_ROWS_AT_ONCE), []
    for start in range(0, len(ours), step):
        checkpoint()
        products = _products(ours[start : start + step], theirs)
        bands.append(_greatest(products.swapaxes(0, 1), their_inverse))
        found, places = _greatest(products, our_inverse[start : start + step])
        if not start:
            best, chosen = found, places
        else:
            best, chosen = np.maximum(best, found), np.where(found > best, places + np.int64(start), chosen)
    our_best, our_chosen = map(np.concatenate, zip(*bands, strict=True))
    return (our_best * our_inverse, our_chosen), (best * their_inverse, chosen)


def _products(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """By our place, their place and the pair."""
    if ours.ndim == 4:  # A grid. As one product, it would make BLAS start threads beside ours.
        return ours[:, None, :, 0] @ theirs[:, 0].mT.copy()
    products = (ours.swapaxes(0, 1) @ theirs.transpose(1, 2, 0)).transpose(1, 2, 0)
    # NumPy's inner loops follow memory, and are quick only if they are long.
    return products.copy() if products.shape[2] > len(theirs) else products


def _greatest(products: np.ndarray, scales: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The most along the first axis once it is scaled, and its first place."""
    count = len(products)
    if products.strides[0] == products.itemsize:  # `argmax` is quick only along memory.
        scaled = products.T * np.ascontiguousarray(scales.T)[..., None, :]
        chosen = scaled.argmax(axis=-1)
        return scaled.take(np.arange(0, scaled.size, count).reshape(chosen.shape) + chosen).T, chosen.T
    scaled = np.multiply(products, scales[:, None], out=np.empty_like(products))
    best = scaled.max(axis=0)
    earliness = np.arange(count, 0, -1, dtype=np.min_scalar_type(count)).reshape(-1, *[1] * best.ndim)
    return best, count - ((scaled == best).view(np.uint8) * earliness).max(axis=0)
