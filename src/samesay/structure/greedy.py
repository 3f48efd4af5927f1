"""The methods that divide two texts as the paper does, by adding breakpoints greedily."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from samesay.measure import Thresholds
from samesay.parallel import map_threads
from samesay.prepared import Prepared
from samesay.structure import breakpoints
from samesay.structure.batching import Runs, cut_into_blocks
from samesay.structure.explaining import Phrase
from samesay.structure.likeness import Words, gains, products
from samesay.structure.measure import Structure
from samesay.structure.reading import Reading
from samesay.structure.senses import surroundings
from samesay.structure.tables import UNIT, Tables, pair_keys

_PAIRS_IN_A_BATCH = 200
# Plain Python divides about this many cells of the grid in the time that compiling takes.
_MOST_INTERPRETED_CELLS = 4_500
_interpreted_cells = 0


class Divided(NamedTuple):
    """A batch of blocks after `breakpoints.divide`."""

    pairs: np.ndarray
    """The pair of texts that each block belongs to."""
    totals: np.ndarray
    phrases: np.ndarray
    starts: np.ndarray
    """Of each block in the left text's array of words, and in the right's."""
    turned: np.ndarray
    """Whether the right text led."""


@cache
def _compiled() -> Callable[..., None]:
    from numba.extending import register_jitable

    from samesay.compiled import kernel

    for function in breakpoints.PARTS:
        register_jitable(_nrt=False)(function)
    return kernel(breakpoints.divide)


def _divide_for(cells: int) -> Callable[..., None]:
    """Plain Python, until there has been enough work to be worth compiling."""
    global _interpreted_cells
    _interpreted_cells += cells
    return breakpoints.divide if _interpreted_cells <= _MOST_INTERPRETED_CELLS else _compiled()


class Greedy(Structure):
    """Our score, with the paper's division: phrases pair one to one, in any order."""

    method = "greedy"
    _ordered = _as_paper = False

    def _grids(self, ours: Words, theirs: Words) -> np.ndarray:
        return gains(ours, theirs, self.vectors.tables.senses, self.settings)[:, None].astype(float)

    def _traits(self, prepared: Prepared, runs: Runs, size: int) -> np.ndarray:
        return np.zeros((len(runs.sizes), 0, 0))

    def _divided(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> Iterator[Divided]:
        ours, theirs, pairs = cut_into_blocks(Runs.of(left, rows), Runs.of(right, columns), breakpoints.BLOCK)
        # Ties go to the earlier breakpoint, so the texts need an order that is not how they were passed.
        turned = (left.fixed["fingerprint"][rows] > right.fixed["fingerprint"][columns])[pairs]
        divide = _divide_for(int(ours.sizes @ theirs.sizes))

        def work(batch: np.ndarray) -> Divided:
            sides = [(left, ours.take(batch)), (right, theirs.take(batch))]
            starts = np.column_stack([runs.starts for _, runs in sides])
            sides = sides[::-1] if turned[batch[0]] else sides
            sizes = np.column_stack([runs.sizes for _, runs in sides])
            grids = self._grids(*(Words.of(prepared).padded(*runs) for prepared, runs in sides))
            traits = np.stack([self._traits(*side, sizes.max()) for side in sides], axis=1)
            totals, phrases = np.zeros(len(batch)), np.zeros((len(batch), sizes.max(), 2, 2), np.int64)
            rule = breakpoints.Rule(self._as_paper, self._ordered, min(self.settings.phrases, 1.0))
            divide(grids, traits, sizes, rule, breakpoints.new_scratch(sizes.max()), totals, phrases)
            return Divided(pairs[batch], totals, phrases, starts, turned[batch])

        groups = [np.flatnonzero(turned == way) for way in (False, True)]
        batches = [
            at[start : start + _PAIRS_IN_A_BATCH]
            for at in groups
            for start in range(0, len(at), _PAIRS_IN_A_BATCH)
        ]
        return map_threads(work, batches, self.threads)

    def _totals(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        totals = np.zeros(len(rows))
        for divided in self._divided(left, right, rows, columns):
            np.add.at(totals, divided.pairs, divided.totals)
        return totals

    def _worths(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.tile(2 * self._totals(left, right, rows, columns), (2, 1))

    def _phrases(self, prepared: Prepared) -> list[Phrase]:
        found, words, offsets = [], Words.of(prepared), prepared.ragged["senses"].offsets
        for divided in self._divided(prepared, prepared, np.array([0]), np.array([1])):
            for phrases, starts, turned in zip(divided.phrases, divided.starts, divided.turned, strict=True):
                for ends in phrases[phrases.any((1, 2))]:
                    spans = ends[:: -1 if turned else 1] + starts[:, None]
                    ours, theirs = (words.take(slice(*span)) for span in spans)
                    grid = gains(ours, theirs, self.vectors.tables.senses, self.settings)
                    worth = int(grid.max(0).sum()) + int(grid.max(1).sum())
                    score = worth / (int(ours.weights.sum()) + int(theirs.weights.sum()))
                    if score:
                        found.append(Phrase(range(*spans[0]), range(*spans[1] - offsets[1]), score))
        return found


class GreedyInOrder(Greedy):
    """The same, with the paper's longest similar phrase sequence: phrases out of order count for nothing."""

    method = "greedy-lsps"
    _ordered = True


class Paper(Greedy):
    """The paper's own equations and division, with no weights and no tone."""

    method = "paper"
    thresholds = Thresholds(cluster=0.5)
    _as_paper = True

    def prepare_reading(self, reading: Reading) -> Prepared:
        prepared = super().prepare_reading(reading)
        traits = np.rint(255 * _word_traits(reading, self.vectors.tables)).astype(np.uint8)
        # Level tones keep them out of the keys.
        fixed = {**prepared.fixed, "tones": np.zeros_like(prepared.fixed["tones"])}
        return replace(prepared, fixed=fixed, ragged={**prepared.ragged, "traits": reading.runs(traits)})

    def _grids(self, ours: Words, theirs: Words) -> np.ndarray:
        senses = self.vectors.tables.senses
        halves = (np.stack(np.split(senses[words.senses], 2, axis=2), axis=1) for words in (ours, theirs))
        return products(*halves).astype(float) / UNIT**2

    def _traits(self, prepared: Prepared, runs: Runs, size: int) -> np.ndarray:
        return (
            prepared.ragged["traits"].values.take(runs.starts[:, None] + np.arange(size), 0, mode="clip")
            / 255
        )

    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The paper's r has no upper bound. This takes it to 0 to 1, and keeps every ranking."""
        size = np.log1p(self._totals(left, right, rows, columns))
        return {"phrases": size / (1 + size)}

    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray:
        return found["phrases"]

    def _parts(self, prepared: Prepared) -> dict[str, float]:
        return {"phrases": float(self._compare(prepared, prepared, np.array([0]), np.array([1]))[0])}


def _word_traits(reading: Reading, tables: Tables) -> np.ndarray:
    """For each word, the columns that `breakpoints` names, from 0 to 1."""
    entries = reading.entries
    traits, places = np.zeros((len(entries), 4)), np.flatnonzero(entries)
    shape = (len(places), 2, tables.senses.shape[1] // 2)
    own = tables.senses[reading.senses[places]].reshape(shape).astype(float)
    expected = surroundings(entries, places, tables).reshape(shape).astype(float)
    lengths = np.linalg.norm(own, axis=2) * np.linalg.norm(expected, axis=2)
    fits = (1 + (own * expected).sum(2) / np.maximum(lengths, 1)) / 2
    traits[places, breakpoints.FIT_BEFORE], traits[places, breakpoints.FIT_AFTER] = fits.T
    traits[:, breakpoints.WORD_FREQUENCY] = 1 - tables.rarity[entries] / float(tables.rarity.max())
    keys = pair_keys(entries[:-1], entries[1:])
    found = np.searchsorted(tables.pairs, keys, side="right") - 1
    traits[:-1, breakpoints.PAIR_FREQUENCY] = (
        tables.pair_familiarity[found] * (tables.pairs[found] == keys) / 255
    )
    return traits
