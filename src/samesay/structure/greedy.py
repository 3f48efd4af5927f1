"""The paper's top-down division: add the best breakpoint, to one text or both, while any raises the score."""

from collections.abc import Iterator

import numpy as np

from samesay.compiled import inlined, kernel
from samesay.structure.features import phrase_terms, worth
from samesay.structure.grid import LIKENESS, WEIGHT, fill_grid, new_cache, new_grid
from samesay.structure.phrases import Phrase
from samesay.structure.settings import Settings

BLOCK = 32
"""Longer texts are compared in blocks of at most this many words, because this search is costly."""

_SPANS = BLOCK * (BLOCK + 1) // 2


@inlined
def pair_off(scores: np.ndarray, height: int, width: int, ordered: bool, pairs: np.ndarray) -> int:
    """Pair rows with columns one to one into `pairs`, using up `scores`. Return the number of pairs.

    The highest score goes first. If `ordered`, this is the paper's longest similar phrase sequence (LSPS)
    instead: the pair that rules out the least score goes first, and rules out all that cross it.
    """
    count = 0
    while True:
        row, column, least = -1, -1, np.inf
        for i in range(height):
            for j in range(width):
                if scores[i, j] > 0:
                    loss = _ruled_out(scores, height, width, i, j) if ordered else -scores[i, j]
                    if loss < least:
                        row, column, least = i, j, loss
        if row < 0:
            return count
        count = _insert(pairs, count, row, column)
        for i in range(height):
            for j in range(width):
                if i == row or j == column or (ordered and (i < row) != (j < column)):
                    scores[i, j] = 0


@inlined
def _insert(pairs: np.ndarray, count: int, row: int, column: int) -> int:
    """Add a pair to the first `count`, which stay in the order of their rows. Return the new count."""
    at = count
    while at and pairs[at - 1, 0] > row:
        pairs[at, 0], pairs[at, 1] = pairs[at - 1, 0], pairs[at - 1, 1]
        at -= 1
    pairs[at, 0], pairs[at, 1] = row, column
    return count + 1


@inlined
def _ruled_out(scores: np.ndarray, height: int, width: int, row: int, column: int) -> float:
    total = -scores[row, column]
    for i in range(height):
        for j in range(column if i < row else 0, column + 1 if i > row else width):
            total += scores[i, j]
    return total


@kernel
def _rank_words(grid: np.ndarray, side: int, height: int, width: int, ranked: np.ndarray) -> None:
    """List the pairs of words that are at all alike, the most alike first. A row of -1 ends the list."""
    likeness = grid[side, :height, :width, LIKENESS].flatten()
    cells = np.flatnonzero(likeness)
    for rank, cell in enumerate(cells[np.argsort(-likeness[cells], kind="mergesort")]):
        ranked[side, rank, 0], ranked[side, rank, 1] = divmod(cell, width)
    ranked[side, len(cells), 0] = -1


@inlined
def _link_words(ranked: np.ndarray, side: int, ends: tuple[int, int, int, int], links: np.ndarray) -> int:
    """Link the words of two phrases one to one, the most alike first."""
    # A bit for each word that is still free.
    ours, theirs = (2 << ends[1]) - (1 << ends[0]), (2 << ends[3]) - (1 << ends[2])
    count = rank = 0
    while ours and theirs and ranked[side, rank, 0] >= 0:
        i, j = ranked[side, rank, 0], ranked[side, rank, 1]
        if (ours >> i) & (theirs >> j) & 1:
            ours, theirs = ours ^ 1 << i, theirs ^ 1 << j
            count = _insert(links, count, i, j)
        rank += 1
    return count


@inlined
def _pair_worth(
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    ends: tuple[int, int, int, int],
    ranked: np.ndarray,
    links: np.ndarray,
    settings: Settings,
) -> float:
    count = _link_words(ranked, side, ends, links)
    return max(worth(phrase_terms(grid, facts, side, links, count, ends, settings)), 0.0) if count else 0.0


@inlined
def _span(first: int, last: int) -> int:
    return last * (last + 1) // 2 + first


@inlined
def _list_starts(breaks: int, size: int, starts: np.ndarray, text: int) -> int:
    """Bit `k` of `breaks` is set if a phrase starts at word `k`. Return the number of phrases."""
    count = 0
    for word in range(size):
        if breaks >> word & 1:
            starts[text, count] = word
            count += 1
    starts[text, count] = size
    return count


@kernel
def _new_tables() -> tuple[np.ndarray, ...]:
    known = np.empty((_SPANS, _SPANS, 2), np.float32)
    ranked, pairs = np.empty((2, BLOCK * BLOCK + 1, 2), np.int64), np.empty((2, BLOCK, 2), np.int64)
    return known, np.empty((BLOCK, BLOCK)), ranked, pairs[0], pairs[1], np.empty((2, BLOCK + 1), np.int64)


@inlined
def _try_division(
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    sizes: tuple[int, int],
    breaks: tuple[int, int],
    to_beat: float,
    ordered: bool,
    tables: tuple[np.ndarray, ...],
    settings: Settings,
) -> tuple[float, float, int]:
    """What a division is worth to us and to them, and how many phrases it pairs; 0 if it is hopeless."""
    known, phrase_scores, ranked, pairs, links, starts = tables
    height, width = _list_starts(breaks[0], sizes[0], starts, 0), _list_starts(breaks[1], sizes[1], starts, 1)
    at_best = 0.0
    for i in range(height):
        row_best = 0.0
        for j in range(width):
            ends = (starts[0, i], starts[0, i + 1] - 1, starts[1, j], starts[1, j + 1] - 1)
            ours, theirs = _span(ends[0], ends[1]), _span(ends[2], ends[3])
            if known[ours, theirs, 0] < 0:
                turned = (ends[2], ends[3], ends[0], ends[1])
                known[ours, theirs, 0] = _pair_worth(grid, facts, side, ends, ranked, links, settings)
                known[ours, theirs, 1] = _pair_worth(grid, facts, 1 - side, turned, ranked, links, settings)
            phrase_scores[i, j] = known[ours, theirs, 0] + known[ours, theirs, 1]
            row_best = max(row_best, phrase_scores[i, j])
        at_best += row_best
    if at_best < to_beat:
        return 0.0, 0.0, 0
    count = pair_off(phrase_scores, height, width, ordered, pairs)
    to_us = to_them = 0.0
    for k in range(count):
        i, j = pairs[k, 0], pairs[k, 1]
        ours, theirs = _span(starts[0, i], starts[0, i + 1] - 1), _span(starts[1, j], starts[1, j + 1] - 1)
        to_us += known[ours, theirs, 0]
        to_them += known[ours, theirs, 1]
    return to_us, to_them, count


@inlined
def _leading_side(grid: np.ndarray, facts: np.ndarray, height: int, width: int) -> int:
    """Ties go to the earlier breakpoint, so the texts need an order that is not how they were passed."""
    if height != width:
        return 1 if height > width else 0
    for i in range(height):
        if facts[0, i, WEIGHT] != facts[1, i, WEIGHT]:
            return 1 if facts[0, i, WEIGHT] > facts[1, i, WEIGHT] else 0
        for j in range(width):
            if grid[0, i, j, LIKENESS] != grid[1, i, j, LIKENESS]:
                return 1 if grid[0, i, j, LIKENESS] > grid[1, i, j, LIKENESS] else 0
    return 0


@kernel
def _divide(
    grid: np.ndarray,
    facts: np.ndarray,
    height: int,
    width: int,
    ordered: bool,
    tables: tuple[np.ndarray, ...],
    settings: Settings,
) -> tuple[int, float, float, int]:
    """Return the leading side, then as `_try_division`. `tables` is left holding the division."""
    side = _leading_side(grid, facts, height, width)
    sizes = (width, height) if side else (height, width)
    known = tables[0]
    _rank_words(grid, side, sizes[0], sizes[1], tables[2])
    _rank_words(grid, 1 - side, sizes[1], sizes[0], tables[2])
    for ours in range(_span(0, sizes[0])):
        for theirs in range(_span(0, sizes[1])):
            known[ours, theirs, 0] = -1
    chosen, breaks, most = (np.int64(1), np.int64(1)), (np.int64(0), np.int64(0)), 0.0
    while chosen != breaks:
        breaks = chosen
        # Word 0 always starts a phrase, so a breakpoint there leaves that text as it is.
        for i in range(sizes[0]):
            for j in range(sizes[1]):
                if (i and breaks[0] >> i & 1) or (j and breaks[1] >> j & 1):
                    continue
                tried = (breaks[0] | 1 << i, breaks[1] | 1 << j)
                to_us, to_them, _ = _try_division(
                    grid, facts, side, sizes, tried, most, ordered, tables, settings
                )
                if to_us + to_them > most:
                    chosen, most = tried, to_us + to_them
    to_us, to_them, count = _try_division(grid, facts, side, sizes, breaks, 0.0, ordered, tables, settings)
    return side, to_us, to_them, count


@kernel
def block_worths(
    left: tuple[np.ndarray, np.ndarray],
    right: tuple[np.ndarray, np.ndarray],
    blocks: np.ndarray,
    senses: np.ndarray,
    settings: Settings,
    ordered: bool,
) -> np.ndarray:
    """For each pair of blocks, what their division is worth to the left, and to the right."""
    grid, facts = new_grid(np.int64(BLOCK))
    tables, products = _new_tables(), new_cache(np.int64(BLOCK))
    worths = np.empty((len(blocks), 2))
    for k in range(len(blocks)):
        block = (blocks[k, 0], blocks[k, 1], blocks[k, 2], blocks[k, 3])
        fill_grid(grid, facts, left, right, block, senses, settings, products)
        side, to_us, to_them, _ = _divide(grid, facts, block[1], block[3], ordered, tables, settings)
        worths[k, side], worths[k, 1 - side] = to_us, to_them
    return worths


def phrases(
    grid: np.ndarray, facts: np.ndarray, sizes: tuple[int, int], settings: Settings, ordered: bool
) -> Iterator[Phrase]:
    """The phrases behind `block_worths`."""
    tables = _new_tables()
    leading, _, _, count = _divide(grid, facts, *sizes, ordered, tables, settings)
    _, _, ranked, pairs, links, starts = tables
    for i, j in pairs[:count]:
        ends = (int(starts[0, i]), int(starts[0, i + 1]) - 1, int(starts[1, j]), int(starts[1, j + 1]) - 1)
        for side, own_ends in ((leading, ends), (1 - leading, (*ends[2:], *ends[:2]))):
            if _pair_worth(grid, facts, side, own_ends, ranked, links, settings) > 0:
                linked = _link_words(ranked, side, own_ends, links)
                yield Phrase(side, links[:linked].copy(), own_ends)
