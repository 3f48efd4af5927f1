"""The best division of a text into phrases, by dynamic programming.

Some of the phrases form the longest similar phrase sequence: they match phrases of the other text one to
one and in order, at their full worth. Any other phrase may match anywhere, for the `moved` share of it.
"""

from collections.abc import Iterator

import numpy as np

from samesay.compiled import inlined, kernel
from samesay.structure.features import NO_LINKS, add_link, summed_terms, worth
from samesay.structure.grid import LIKENESS, NEGATES, fill_grid, new_cache, new_grid
from samesay.structure.phrases import Phrase
from samesay.structure.settings import Settings
from samesay.structure.shapes import LINKS, LONGER, OUTLINES, REORDERED, STEPS, WIDEST

BLOCK = 256
"""Longer texts are compared in blocks of at most this many words."""

MOST_PHRASES = 2**19
"""In a block. It takes over 100 words, many of them alike, to make more; then the longest go untried."""

_SHAPES = len(LINKS)
# A phrase is coded as its shape, above this many bits for the word of theirs that its first link has.
_WORD_BITS = 16


# Unsigned indices spare compiled code a test for negative ones.
_u = np.uint64


@kernel
def _new_tables(size: int) -> tuple[np.ndarray, ...]:
    """`best[i, j]` is the most that our first `i` words are worth, with the sequence inside their first `j`.

    `moved[i, n]` is the most that our `n` words from `i` are worth as a moved phrase. Each has a twin that
    records the phrase behind the number. Then come the list of `_list_phrases`, and the sums of each.
    """
    best, moved = np.empty((size + 1, size + 1), np.float32), np.empty((size, WIDEST + 1), np.float32)
    room = size * _SHAPES + 2
    listed, sums = np.empty((room, 2), np.uint32), np.empty((room, len(NO_LINKS)))
    sums[0] = 0
    return best, np.empty(best.shape, np.uint32), moved, np.empty(moved.shape, np.uint32), listed, sums


@inlined
def _decode(phrase: int) -> tuple[int, int]:
    return phrase >> _WORD_BITS, phrase & (1 << _WORD_BITS) - 1


@inlined
def _list_phrases(
    grid: np.ndarray, facts: np.ndarray, side: int, start: int, height: int, width: int, listed: np.ndarray
) -> int:
    """List the phrases from our word `start`, each with the place of the one that it grew from.

    Place 0 stands for no links. Returns the end of the list. Which words are linked cannot be predicted,
    so nothing branches on it: every phrase is written down, and the list grows only if it exists.
    """
    done, end, most = 1, 1, MOST_PHRASES // height
    for j in range(width):
        listed[_u(end), 0], listed[_u(end), 1] = j, 0
        end += grid[side, _u(start), _u(j), LIKENESS] > 0
    while done < end < most:
        shape, origin = _decode(listed[_u(done), 0])
        i, j = start + OUTLINES[_u(shape), 0], origin + OUTLINES[_u(shape), 1]
        for step in range(len(STEPS)):
            ours, theirs, longer = i + STEPS[step, 0], j + STEPS[step, 1], LONGER[_u(shape), step]
            exists = (longer > 0) & (ours < height) & (theirs >= 0) & (theirs < width)
            exists &= grid[side, _u(min(ours, height - 1)), _u(min(max(theirs, 0), width - 1)), LIKENESS] > 0
            if STEPS[step, 0] == 2:
                exists &= facts[side, _u(min(i + 1, height - 1)), NEGATES] == 0
            if STEPS[step, 1] == 2:
                exists &= facts[1 - side, _u(min(j + 1, width - 1)), NEGATES] == 0
            listed[_u(end), 0], listed[_u(end), 1] = longer << _WORD_BITS | origin, done
            end += exists
        done += 1
    return end


@inlined
def _divide(
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    height: int,
    width: int,
    tables: tuple[np.ndarray, ...],
    settings: Settings,
    record: bool,
) -> float:
    best, best_phrase, moved, moved_phrase, listed, sums = tables
    for i in range(_u(height + 1)):
        for j in range(_u(width + 1)):
            best[i, j] = 0
    for i in range(height):
        for size in range(WIDEST + 1):
            moved[_u(i), size] = 0
        for place in range(_u(1), _u(_list_phrases(grid, facts, side, i, height, width, listed))):
            phrase, old = listed[place, 0], sums[listed[place, 1]]
            shape, origin = _decode(phrase)
            outline = OUTLINES[_u(shape)]
            end, j, first, last = (
                i + outline[0],
                origin + outline[1],
                origin + outline[2],
                origin + outline[3],
            )
            shorter = (old[0], old[1], old[2], old[3], old[4], old[5], old[6], old[7], old[8], old[9])
            new = add_link(shorter, grid, facts, side, (end, j), (outline[4], outline[5]), settings)
            for k in range(len(new)):
                sums[place, k] = new[k]
            ends = (i, end, first, last)
            value = worth(summed_terms(new, grid, side, outline[6], REORDERED[_u(shape)], ends, settings))

            in_order, after = np.float32(best[_u(i), _u(first)] + value), (_u(end + 1), _u(last + 1))
            elsewhere, span = np.float32(settings.moved * value), (_u(i), _u(end + 1 - i))
            if record and in_order > best[after]:
                best_phrase[after] = phrase
            if record and elsewhere > moved[span]:
                moved_phrase[span] = phrase
            best[after], moved[span] = max(best[after], in_order), max(moved[span], elsewhere)
        _finish_row(best, moved, i, width)
    return best[height, width]


@inlined
def _finish_row(best: np.ndarray, moved: np.ndarray, i: int, width: int) -> None:
    """Our word `i` may also end a moved phrase, and any word may be left out."""
    for size in range(2, min(WIDEST, i + 1) + 1):
        gain = moved[_u(i + 1 - size), size]
        if gain > 0:
            for j in range(_u(width + 1)):
                best[_u(i + 1), j] = max(best[_u(i + 1), j], best[_u(i + 1 - size), j] + gain)
    gain, most = moved[_u(i), 1], np.float32(0)
    for j in range(_u(width + 1)):
        best[_u(i + 1), j] = most = max(most, max(best[_u(i + 1), j], best[_u(i), j] + gain))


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
    tables, known = _new_tables(size), new_cache(size)
    worths = np.empty((len(blocks), 2))
    for k in range(len(blocks)):
        block = (blocks[k, 0], blocks[k, 1], blocks[k, 2], blocks[k, 3])
        fill_grid(grid, facts, left, right, block, senses, settings, known)
        itself = left[0] is right[0] and block[:2] == block[2:]
        for side in range(1 if itself else 2):
            height, width = blocks[k, 1 + 2 * side], blocks[k, 3 - 2 * side]
            worths[k, side] = worths[k, 1] = _divide(
                grid, facts, side, height, width, tables, settings, False
            )
    return worths


def phrases(
    grid: np.ndarray, facts: np.ndarray, sizes: tuple[int, int], settings: Settings
) -> Iterator[Phrase]:
    """The phrases behind `block_worths`, traced back through its tables."""
    tables = _new_tables(max(sizes))
    best, best_phrase, moved, moved_phrase, _, _ = tables
    for side in range(2):
        i, j = sizes[side], sizes[1 - side]
        _divide(grid, facts, side, i, j, tables, settings, True)
        while best[i, j] > 0:
            if best[i, j] == best[i - 1, j]:
                i -= 1
            elif j and best[i, j] == best[i, j - 1]:
                j -= 1
            else:
                spans = range(1, min(WIDEST, i) + 1)
                size = next((n for n in spans if best[i, j] == best[i - n, j] + moved[i - n, n]), 0)
                links = _unpack(moved_phrase[i - size, size] if size else best_phrase[i, j], i - 1)
                first, last = int(links[:, 1].min()), int(links[:, 1].max())
                yield Phrase(side, links, (int(links[0, 0]), i - 1, first, last), moved=bool(size))
                i, j = int(links[0, 0]), j if size else first


def _unpack(phrase: int, our_last: int) -> np.ndarray:
    shape, origin = _decode.py_func(int(phrase))
    return LINKS[shape] + (our_last - LINKS[shape][-1, 0], origin)
