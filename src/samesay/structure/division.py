"""The ways of dividing two texts into phrases, behind one interface, for texts of any length."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from samesay.parallel import map_threads
from samesay.prepared import Prepared
from samesay.structure import exact, greedy
from samesay.structure.phrases import Phrase
from samesay.structure.settings import Settings


@dataclass(frozen=True)
class Division:
    block: int
    """The most words of a text that it compares at once."""
    cells_in_a_job: int
    """Word pairs that make enough work to be worth a thread."""
    block_worths: Callable[..., np.ndarray]
    phrases: Callable[..., Iterator[Phrase]]

    def blocks(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Runs of words to compare (start and size, left then right), and the pair that each belongs to.

        A long pair is cut into equally many blocks on both sides, so time grows only as the length does.
        """
        ours, theirs = left.ragged["words"].offsets, right.ragged["words"].offsets
        blocks = np.empty((len(rows), 4), np.int64)
        blocks[:, 0], blocks[:, 2] = ours[rows], theirs[columns]
        blocks[:, 1], blocks[:, 3] = ours[rows + 1] - blocks[:, 0], theirs[columns + 1] - blocks[:, 2]
        longer, pairs = np.maximum(blocks[:, 1], blocks[:, 3]), np.arange(len(rows))
        if longer.max(initial=0) <= self.block:
            return blocks, pairs
        counts = -(-longer // self.block)
        pairs = np.repeat(pairs, counts)
        number = (np.arange(len(pairs)) - (np.cumsum(counts) - counts)[pairs])[:, None]
        blocks, count = blocks[pairs], counts[pairs, None]
        starts, stops = blocks[:, 1::2] * number // count, blocks[:, 1::2] * (number + 1) // count
        blocks[:, ::2] += starts
        blocks[:, 1::2] = stops - starts
        return blocks, pairs

    def worths(
        self,
        left: Prepared,
        right: Prepared,
        rows: np.ndarray,
        columns: np.ndarray,
        senses: np.ndarray,
        settings: Settings,
        threads: int,
    ) -> tuple[np.ndarray, np.ndarray]:
        """What the matched phrases of each pair are worth to the left text, and to the right."""
        blocks, pairs = self.blocks(left, right, rows, columns)
        jobs = min(32 * threads, int((blocks[:, 1] * blocks[:, 3]).sum()) // self.cells_in_a_job)
        ours, theirs = word_arrays(left), word_arrays(right)

        def work(share: np.ndarray) -> np.ndarray:
            return self.block_worths(ours, theirs, share, senses, settings)

        shares = np.array_split(blocks, jobs) if jobs > 1 else [blocks]
        found = np.concatenate(list(map_threads(work, shares, threads)))
        return np.bincount(pairs, found[:, 0], len(rows)), np.bincount(pairs, found[:, 1], len(rows))


def word_arrays(prepared: Prepared) -> tuple[np.ndarray, np.ndarray]:
    return prepared.ragged["words"].values, prepared.ragged["traits"].values


def _greedy(ordered: bool) -> Division:
    worths, phrases = partial(greedy.block_worths, ordered=ordered), partial(greedy.phrases, ordered=ordered)
    return Division(greedy.BLOCK, 1_000, worths, phrases)


DIVISIONS = {
    "exact": Division(exact.BLOCK, 30_000, exact.block_worths, exact.phrases),
    "greedy": _greedy(ordered=False),
    "greedy-lsps": _greedy(ordered=True),
}
