"""Arranging pairs of texts of any length into the rectangular batches that `alignment` takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from samesay.parallel import checkpoint, map_threads, runs_within
from samesay.prepared import Prepared
from samesay.structure import alignment
from samesay.structure.likeness import Words, gains
from samesay.structure.settings import Settings

# Scoring all against all is this many times cheaper for each pair, as each two distinct words meet only once.
_DENSE_SAVING, _FEWEST_DENSE = 6, 1_000
_CELLS_IN_A_BATCH = 120_000
_OUR_WORDS_AT_ONCE, _THEIR_WORDS_AT_ONCE = 12_000, 2_000
_CELLS_IN_A_ROW = 50_000


class Runs(NamedTuple):
    """Runs of words, by their places in the arrays of prepared texts."""

    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, prepared: Prepared, positions: np.ndarray) -> Self:
        offsets = prepared.ragged["senses"].offsets
        return cls(offsets[positions], offsets[positions + 1] - offsets[positions])

    def take(self, positions: np.ndarray | slice) -> Self:
        return type(self)(self.starts[positions], self.sizes[positions])


def cut_into_blocks(ours: Runs, theirs: Runs, block: int) -> tuple[Runs, Runs, np.ndarray]:
    """Pairs of runs of 1 to `block` words, and the pair of texts that each belongs to.

    A long pair is cut into equally many blocks on both sides, so time grows only as the length does.
    """
    counts = -(-np.maximum(ours.sizes, theirs.sizes) // block)
    pairs = np.arange(len(counts)).repeat(counts)
    number, count = np.arange(len(pairs)) - (np.cumsum(counts) - counts)[pairs], counts[pairs]

    def cut(whole: Runs) -> Runs:
        firsts, stops = whole.sizes * number // count, whole.sizes * (number + 1) // count
        return Runs(whole.starts + firsts, stops - firsts)

    ours, theirs = cut(ours.take(pairs)), cut(theirs.take(pairs))
    filled = np.flatnonzero(ours.sizes * theirs.sizes)
    return ours.take(filled), theirs.take(filled), pairs[filled]


@dataclass(frozen=True)
class Aligner:
    senses: np.ndarray
    settings: Settings
    threads: int

    def worths(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """`alignment.worths` for `left[rows[k]]` and `right[columns[k]]`."""
        words = Words.of(left), Words.of(right)
        found, rest = np.zeros((2, len(rows)), np.int64), np.arange(len(rows))
        if len(rows) >= _FEWEST_DENSE:
            (ours, our_places), (theirs, their_places) = _short(left, rows), _short(right, columns)
            short = (our_places >= 0) & (their_places >= 0)
            if 0 < len(ours.sizes) * len(theirs.sizes) <= _DENSE_SAVING * np.count_nonzero(short):
                table = self._all_against_all(*words, ours, theirs).reshape(2, -1)
                found[:] = (
                    table.take(our_places * len(theirs.sizes) + their_places, axis=1, mode="clip") * short
                )
                rest = np.flatnonzero(~short)
        runs = Runs.of(left, rows[rest]), Runs.of(right, columns[rest])
        ours, theirs, pairs = cut_into_blocks(*runs, alignment.BLOCK)
        for totals, of_blocks in zip(found, self._pair_by_pair(*words, ours, theirs), strict=True):
            totals[rest] = np.bincount(pairs, of_blocks, len(rest))
        return found

    def _pair_by_pair(self, left: Words, right: Words, ours: Runs, theirs: Runs) -> np.ndarray:
        found = np.empty((2, len(ours.sizes)), np.int32)

        def work(batch: np.ndarray) -> None:
            padded = left.padded(*ours.take(batch)), right.padded(*theirs.take(batch))
            grid = gains(*padded, self.senses, self.settings).transpose(1, 2, 0)
            found[:, batch] = alignment.worths(grid.astype(np.uint16, order="C"), self.settings)

        sizes = np.maximum(ours.sizes, theirs.sizes)
        order = np.argsort(-sizes, kind="stable")
        batches = [order[run] for run in _padded_runs(sizes[order] ** 2, _CELLS_IN_A_BATCH)]
        list(map_threads(work, batches, self.threads))
        return found

    def _all_against_all(self, left: Words, right: Words, ours: Runs, theirs: Runs) -> np.ndarray:
        """Both sets of runs go from the longest to the shortest."""
        found = np.empty((2, len(ours.sizes), len(theirs.sizes)), np.int32)
        bands = runs_within(ours.sizes.tolist(), _OUR_WORDS_AT_ONCE)
        our_words = [_distinct(left.padded(*ours.take(band))) for band in bands]

        def work(columns: slice) -> None:
            their_words, their_places = _distinct(right.padded(*theirs.take(columns)))
            for band, (words, places) in zip(bands, our_words, strict=True):
                checkpoint()
                step = _CELLS_IN_A_BATCH // len(their_words.senses)
                parts = (words.take(slice(at, at + step)) for at in range(0, len(words.senses), step))
                table = np.vstack([gains(part, their_words, self.senses, self.settings) for part in parts])
                table = table.take(their_places.T, axis=1).astype(np.uint16)
                step = max(_CELLS_IN_A_ROW // their_places.size, 1)
                for at in range(0, len(places), step):
                    some = places[at : at + step, : ours.sizes[band][at]]
                    grid = (table.take(numbers, axis=0) for numbers in some.T)
                    found[:, band][:, at : at + step, columns] = alignment.worths(grid, self.settings)

        list(map_threads(work, list(_padded_runs(theirs.sizes, _THEIR_WORDS_AT_ONCE)), self.threads))
        return found


def _short(prepared: Prepared, positions: np.ndarray) -> tuple[Runs, np.ndarray]:
    """The distinct texts of one block, longest first, and each position's place among them, or -1."""
    places = np.full(len(prepared), -1)
    places[positions] = 0
    distinct = np.flatnonzero(places == 0)
    runs = Runs.of(prepared, distinct)
    order = np.argsort(-runs.sizes, kind="stable")
    order = order[(runs.sizes[order] > 0) & (runs.sizes[order] <= alignment.BLOCK)]
    places[distinct] = -1
    places[distinct[order]] = np.arange(len(order))
    return runs.take(order), places[positions]


def _padded_runs(falling: np.ndarray, budget: int) -> Iterator[slice]:
    """Consecutive runs of falling sizes, which reach `budget` when each is padded to the first of its run."""
    start = 0
    while start < len(falling):
        yield slice(start, start := start + max(budget // int(falling[start]), 1))


def _distinct(words: Words) -> tuple[Words, np.ndarray]:
    """The different words, and where among them each word is."""
    flat = Words(*(values.ravel() for values in words))
    keys = flat.forms.astype(np.int64) << 32 | flat.senses.astype(np.int64) << 8 | flat.weights
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return flat.take(firsts), places.reshape(words.senses.shape)
