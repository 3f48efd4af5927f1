"""The best division of a text into phrases, by dynamic programming.

Some of the phrases form the longest similar phrase sequence: they match phrases of the other text one to
one and in order, at their full worth. Any other phrase may match anywhere, for the `moved` share of it.
"""

from collections.abc import Iterator

import numpy as np

from samesay.structure.compiled import inlined, kernel
from samesay.structure.features import FULL_LENGTH, phrase_terms, worth
from samesay.structure.grid import LIKENESS, NEGATES, fill_grid, new_grid
from samesay.structure.phrases import Phrase
from samesay.structure.settings import Settings

BLOCK = 256
"""Longer texts are compared in blocks of at most this many words."""

# From one link of a phrase to the next, in our text and in theirs: on, over a word, or back.
# No word is linked twice, and a phrase never steps over a negation.
STEPS = np.array([(1, 1), (1, 2), (2, 1), (1, -1)])
MOST_LINKS = FULL_LENGTH
_WIDEST = 2 * MOST_LINKS - 1


@kernel
def _new_tables(size: int) -> tuple[np.ndarray, ...]:
    """`best[i, j]` is the most that our first `i` words are worth, with the sequence inside their first `j`.

    `moved[i, n]` is the most that our `n` words from `i` are worth as a moved phrase. Each has a twin that
    records the phrase behind the number. The last table holds the links of the phrase being grown.
    """
    best, moved = np.empty((size + 1, size + 1), np.float32), np.empty((size, _WIDEST + 1), np.float32)
    links = np.empty((MOST_LINKS, 6), np.int64)
    return best, np.empty(best.shape, np.int64), moved, np.empty(moved.shape, np.int64), links


# After the two words of a link: the next step to try from it, their first and last word so far, and the path.
_NEXT, _FIRST, _LAST, _PATH = range(2, 6)


@inlined
def _grow(
    grid: np.ndarray, facts: np.ndarray, side: int, height: int, width: int, links: np.ndarray, count: int
) -> int:
    """Turn `links` into the next phrase from the same first link. Return its size, or 0 at the end."""
    tip = min(count, MOST_LINKS - 1) - 1
    while tip >= 0:
        step = links[tip, _NEXT]
        if step == len(STEPS):
            tip -= 1
            continue
        links[tip, _NEXT] += 1
        i, j = links[tip, 0] + STEPS[step, 0], links[tip, 1] + STEPS[step, 1]
        if i >= height or not 0 <= j < width or grid[side, i, j, LIKENESS] == 0:
            continue
        barred = (STEPS[step, 0] == 2 and facts[side, i - 1, NEGATES] > 0) or (
            STEPS[step, 1] == 2 and facts[1 - side, j - 1, NEGATES] > 0
        )
        for earlier in range(tip):
            barred |= links[earlier, 1] == j
        if not barred:
            new = tip + 1
            links[new, 0], links[new, 1], links[new, _NEXT] = i, j, 0
            links[new, _FIRST], links[new, _LAST] = min(links[tip, _FIRST], j), max(links[tip, _LAST], j)
            links[new, _PATH] = links[tip, _PATH] << 3 | step + 1
            return new + 1
    return 0


@inlined
def _divide(
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    height: int,
    width: int,
    tables: tuple[np.ndarray, ...],
    settings: Settings,
) -> float:
    best, best_phrase, moved, moved_phrase, links = tables
    for i in range(height + 1):
        for j in range(width + 1):
            best[i, j] = 0
    for i in range(height):
        for size in range(_WIDEST + 1):
            moved[i, size] = 0
        for j in range(width):
            if grid[side, i, j, LIKENESS] == 0:
                continue
            links[0, 0], links[0, 1], links[0, _NEXT] = i, j, 0
            links[0, _FIRST], links[0, _LAST], links[0, _PATH] = j, j, 0
            count = 1
            while count:
                end, first, last = links[count - 1, 0], links[count - 1, _FIRST], links[count - 1, _LAST]
                value = worth(phrase_terms(grid, facts, side, links, count, (i, end, first, last), settings))
                phrase = links[count - 1, _PATH] << 16 | j
                in_order, elsewhere = np.float32(best[i, first] + value), np.float32(settings.moved * value)
                if in_order > best[end + 1, last + 1]:
                    best[end + 1, last + 1], best_phrase[end + 1, last + 1] = in_order, phrase
                if elsewhere > moved[i, end + 1 - i]:
                    moved[i, end + 1 - i], moved_phrase[i, end + 1 - i] = elsewhere, phrase
                count = _grow(grid, facts, side, height, width, links, count)
        for size in range(1, min(_WIDEST, i + 1) + 1):
            gain = moved[i + 1 - size, size]
            if size == 1 or gain > 0:
                for j in range(width + 1):
                    best[i + 1, j] = max(best[i + 1, j], best[i + 1 - size, j] + gain)
        for j in range(width):
            best[i + 1, j + 1] = max(best[i + 1, j + 1], best[i + 1, j])
    return best[height, width]


@kernel
def block_worths(
    left: tuple[np.ndarray, np.ndarray],
    right: tuple[np.ndarray, np.ndarray],
    blocks: np.ndarray,
    senses: np.ndarray,
    settings: Settings,
) -> np.ndarray:
    """For each pair of blocks, what the best division of the left is worth, and that of the right."""
    size = 0
    for k in range(len(blocks)):
        size = max(size, blocks[k, 1], blocks[k, 3])
    grid, facts = new_grid(size)
    tables = _new_tables(size)
    worths = np.empty((len(blocks), 2))
    for k in range(len(blocks)):
        block = (blocks[k, 0], blocks[k, 1], blocks[k, 2], blocks[k, 3])
        fill_grid(grid, facts, left, right, block, senses, settings)
        for side in range(2):
            height, width = blocks[k, 1 + 2 * side], blocks[k, 3 - 2 * side]
            worths[k, side] = _divide(grid, facts, side, height, width, tables, settings)
    return worths


def phrases(
    grid: np.ndarray, facts: np.ndarray, sizes: tuple[int, int], settings: Settings
) -> Iterator[Phrase]:
    """The phrases behind `block_worths`, traced back through its tables."""
    tables = _new_tables(max(sizes))
    best, best_phrase, moved, moved_phrase, _ = tables
    for side in range(2):
        i, j = sizes[side], sizes[1 - side]
        _divide(grid, facts, side, i, j, tables, settings)
        while best[i, j] > 0:
            if best[i, j] == best[i - 1, j]:
                i -= 1
            elif j and best[i, j] == best[i, j - 1]:
                j -= 1
            else:
                spans = range(1, min(_WIDEST, i) + 1)
                size = next((n for n in spans if best[i, j] == best[i - n, j] + moved[i - n, n]), 0)
                links = _unpack(moved_phrase[i - size, size] if size else best_phrase[i, j], i - 1)
                first, last = int(links[:, 1].min()), int(links[:, 1].max())
                yield Phrase(side, links, (int(links[0, 0]), i - 1, first, last), moved=bool(size))
                i, j = int(links[0, 0]), j if size else first


def _unpack(phrase: int, our_last: int) -> np.ndarray:
    """A recorded phrase is its steps, an octal digit each, above 16 bits for their first linked word."""
    steps = [STEPS[int(digit) - 1] for digit in f"{phrase >> 16:o}".lstrip("0")]
    links = np.cumsum([(0, phrase & 0xFFFF), *steps], axis=0)
    links[:, 0] += our_last - links[-1, 0]
    return links
