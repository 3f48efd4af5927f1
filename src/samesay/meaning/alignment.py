"""Matching the pieces of pairs of texts. Memory grows with their lengths, not with the product of them.

Sums of products of bytes are exact in float32, so no result depends on the batch or on the BLAS.
"""

from dataclasses import dataclass

import numpy as np

from samesay.parallel import checkpoint
from samesay.prepared import Ragged

# Pairs are padded to multiples of this, and those of one shape are multiplied in one call.
_LENGTH_STEP = 8
_CELLS_AT_ONCE = 1 << 17
_LEAST_ROWS_AT_ONCE = 128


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


def align(left: Ragged, right: Ragged, rows: np.ndarray, columns: np.ndarray) -> tuple[Side, Side]:
    """Match each piece of `left[rows[k]]` in `right[columns[k]]`, and the other way. None may be empty."""
    sides = ours, theirs = Side.unmatched(left, rows), Side.unmatched(right, columns)
    heights, widths = (-(-np.diff(side.offsets) // _LENGTH_STEP) * _LENGTH_STEP for side in sides)
    shapes = heights << 32 | widths
    order = np.argsort(shapes, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1) if len(order) else ():
        height, width = heights[alike[0]], widths[alike[0]]
        step = _CELLS_AT_ONCE // (height * width) + 1
        for start in range(0, len(alike), step):
            pairs = alike[start : start + step]
            our_block, their_block = _Block(left, ours, pairs, height), _Block(right, theirs, pairs, width)
            our_block.match(their_block)
            their_block.match(our_block)
    return sides


def cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Row by row."""
    left, right = left.astype(np.float32), right.astype(np.float32)
    return np.einsum("pw,pw->p", left, right) * (_inverse_lengths(left) * _inverse_lengths(right))


def _inverse_lengths(vectors: np.ndarray) -> np.ndarray:
    return 1 / np.sqrt(np.einsum("...w,...w", vectors, vectors) + np.float32(1e-24))


class _Block:
    """One side of pairs of one shape, padded with copies of each text's last piece."""

    def __init__(self, pieces: Ragged, side: Side, pairs: np.ndarray, length: int) -> None:
        self.side = side
        self.places = np.minimum(
            side.offsets[pairs, None] + np.arange(length), side.offsets[pairs + 1, None] - 1
        )
        self.vectors = pieces.values.take(side.rows[self.places], axis=0).astype(np.float32)
        self.inverse = _inverse_lengths(self.vectors)

    def match(self, other: "_Block") -> None:
        step = max(_CELLS_AT_ONCE // other.places.shape[1], _LEAST_ROWS_AT_ONCE)
        for start in range(0, self.places.shape[1], step):
            checkpoint()
            band = np.s_[:, start : start + step]
            products = self.vectors[band] @ other.vectors.transpose(0, 2, 1)
            products *= other.inverse[:, None]
            chosen, places = products.argmax(axis=2), self.places[band]
            best = products.reshape(-1, products.shape[2])[np.arange(chosen.size), chosen.ravel()]
            self.side.best[places] = best.reshape(chosen.shape) * self.inverse[band]
            self.side.partner[places] = np.minimum(other.places[:, :1] + chosen, other.places[:, -1:])
