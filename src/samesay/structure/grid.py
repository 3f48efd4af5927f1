"""Every word of one text against every word of another: what all the ways of dividing them start from."""

import numpy as np

from samesay.compiled import inlined, kernel
from samesay.structure.markers import NEGATION, QUESTION_WORD
from samesay.structure.senses import half_dot
from samesay.structure.settings import Settings
from samesay.structure.vectors import HALF, UNIT

# The columns of a prepared text's `words`, and of its `traits`, which run from 0 to 255.
SENSE, SPELLING = range(2)
WEIGHT, FIT, FAMILIARITY, UNSEEN, MARKER = range(5)

# `facts[side, word]` holds the first three traits, from 0 to 1, and then these.
SURPRISE, NEGATES = 3, 4

# `grid[side, word, other text's word]` holds these.
LIKENESS, BEFORE, AFTER = range(3)

_CACHE_SLOTS = 2048
_LEVELS = np.arange(256) / 255
_SURPRISES = -_LEVELS * np.log(np.maximum(_LEVELS, 1e-9))


@kernel
def new_grid(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Room for the grid and the facts of two texts of up to `size` words."""
    return np.empty((2, size, size, 3), np.float32), np.empty((2, size, 5), np.float32)


@kernel
def new_cache(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Where `fill_grid` keeps a right word's products with a left block, and whose they are.

    A text is mostly compared with many in a row, and those share their common words.
    """
    return np.full((_CACHE_SLOTS, 3), -1), np.empty((_CACHE_SLOTS, size, 2), np.int32)


@inlined
def word_likeness(cosine: float, same_spelling: bool, unseen: bool, settings: Settings) -> float:
    """1 for one word in one sense, and 0 for two words whose cosine is under the threshold."""
    closeness = min(max(cosine - settings.threshold, 0.0) * (1 / (1 - settings.threshold)), 1.0)
    if same_spelling:
        return settings.other_sense + (1 - settings.other_sense) * closeness
    return closeness * settings.other_word * (settings.unseen if unseen else 1.0)


@inlined
def marked_likeness(likeness: float, ours: int, theirs: int, settings: Settings) -> float:
    """A negation matches only a negation. Markers of a class are alike, except `who`, `where` and so on."""
    if (ours >= NEGATION) != (theirs >= NEGATION):
        return 0.0
    if ours == theirs and ours > QUESTION_WORD:
        return settings.same_marker + (1 - settings.same_marker) * likeness
    return likeness


@inlined
def fill_facts(facts: np.ndarray, side: int, traits: np.ndarray, start: int, size: int) -> None:
    for word in range(size):
        for trait in (WEIGHT, FIT, FAMILIARITY):
            facts[side, word, trait] = _LEVELS[traits[start + word, trait]]
        facts[side, word, SURPRISE] = _SURPRISES[traits[start + word, FIT]]
        facts[side, word, NEGATES] = traits[start + word, MARKER] >= NEGATION


@inlined
def fill_grid(
    grid: np.ndarray,
    facts: np.ndarray,
    left: tuple[np.ndarray, np.ndarray],
    right: tuple[np.ndarray, np.ndarray],
    block: tuple[int, int, int, int],
    senses: np.ndarray,
    settings: Settings,
    known: tuple[np.ndarray, np.ndarray],
) -> None:
    """`left` and `right` are words and traits; `block` is the start and size of a run in each.

    `known` is from `new_cache`, and serves one `left` only.
    """
    (our_words, our_traits), (their_words, their_traits) = left, right
    our_start, height, their_start, width = block
    fill_facts(facts, 0, our_traits, our_start, height)
    fill_facts(facts, 1, their_traits, their_start, width)
    owners, products = known
    for j in range(np.uint64(width)):
        theirs = np.uint64(their_start) + j
        their_sense, their_spelling = np.uint32(their_words[theirs, SENSE]), their_words[theirs, SPELLING]
        their_unseen, their_marker = their_traits[theirs, UNSEEN], their_traits[theirs, MARKER]
        slot, owner = their_sense % np.uint32(_CACHE_SLOTS), (our_start, height, np.int64(their_sense))
        if (owners[slot, 0], owners[slot, 1], owners[slot, 2]) != owner:
            owners[slot, 0], owners[slot, 1], owners[slot, 2] = owner
            for i in range(np.uint64(height)):
                our_sense = np.uint32(our_words[np.uint64(our_start) + i, SENSE])
                before = half_dot(senses, our_sense, senses, their_sense, 0)
                after = half_dot(senses, our_sense, senses, their_sense, HALF)
                same = our_sense == their_sense
                products[slot, i, 0], products[slot, i, 1] = (UNIT**2, UNIT**2) if same else (before, after)
        for i in range(np.uint64(height)):
            ours = np.uint64(our_start) + i
            before, after = products[slot, i, 0] * UNIT**-2.0, products[slot, i, 1] * UNIT**-2.0
            same = our_words[ours, SPELLING] == their_spelling
            unseen = (our_traits[ours, UNSEEN] | their_unseen) != 0
            likeness = word_likeness((before + after) / 2, same, unseen, settings)
            likeness = marked_likeness(likeness, our_traits[ours, MARKER], their_marker, settings)
            grid[0, i, j, LIKENESS] = grid[1, j, i, LIKENESS] = likeness
            grid[0, i, j, BEFORE] = grid[1, j, i, BEFORE] = before
            grid[0, i, j, AFTER] = grid[1, j, i, AFTER] = after
