"""The paper's top-down division, and its equations for a pair of phrases.

Each text starts as one phrase. The best breakpoint is added, to one text or to both, while any raises the
score. These loops run as plain Python or compiled, and must give the same result either way. They share one
file because numba's cache notices no change to any other.
"""

from math import log
from typing import NamedTuple

import numpy as np

BLOCK = 32
"""Longer texts are compared in blocks of at most this many words, because this search is costly."""

LEAST_SIMILARITY = 0.1
"""The paper drops the phrase pairs whose scores are "too low", and does not say how low."""

# The columns of a word's traits: how well it fits the word before and the word after, and how common it is,
# alone and with the next word.
FIT_BEFORE, FIT_AFTER, WORD_FREQUENCY, PAIR_FREQUENCY = range(4)
# The paper's two grids: the cosines of the halves for the word before, and of those for the word after.
BEFORE, AFTER = range(2)

Span = tuple[int, int]
"""A phrase's first word, and the word after its last."""


class Rule(NamedTuple):
    as_paper: bool
    """Whether phrases are scored by the paper's equations. Otherwise there is one grid, of our gains."""
    ordered: bool
    """Whether phrases out of order are dropped."""
    bond: float


class Scratch(NamedTuple):
    known: np.ndarray
    """The score of each pair of spans, or -1."""
    entropies: np.ndarray
    """Of each text's spans."""
    scores: np.ndarray
    starts: np.ndarray
    pairs: np.ndarray


def new_scratch(size: int) -> Scratch:
    spans, places = size * (size + 1) // 2, np.empty((2, size + 1), np.int64)
    pairs = np.empty((size, 2), np.int64)
    return Scratch(np.empty((spans, spans)), np.empty((2, spans)), np.empty((size, size)), places, pairs)


def word_fit(traits: np.ndarray, word: int, span: Span) -> float:
    """p(w | p): how well a word fits its neighbours within the phrase."""
    if span[1] - span[0] == 1:
        return 1.0
    before = traits[word, FIT_BEFORE if word > span[0] else FIT_AFTER]
    return float(before + traits[word, FIT_AFTER if word < span[1] - 1 else FIT_BEFORE]) / 2


def entropy(traits: np.ndarray, span: Span) -> float:
    """Equation 2."""
    total = 0.0
    for word in range(span[0], span[1]):
        fit = word_fit(traits, word, span)
        total -= fit * log(fit) if fit else 0.0
    return total


def counterpart(grids: np.ndarray, side: int, word: int, theirs: Span) -> int:
    """The word of the other phrase that is most like this one."""
    best, most = theirs[0], -4.0
    for other in range(theirs[0], theirs[1]):
        i, j = (other, word) if side else (word, other)
        likeness = grids[BEFORE, i, j] + grids[AFTER, i, j]
        if likeness > most:
            best, most = other, likeness
    return best


def validity(grids: np.ndarray, traits: np.ndarray, side: int, ours: Span, theirs: Span) -> tuple[float, int]:
    """Equation 6 for the phrase of the text on `side`, and how often its counterparts step backwards."""
    size = ours[1] - ours[0]
    exists = traits[ours[0], WORD_FREQUENCY] if size == 1 else 1.0
    fits, adjacent, distance, reordered, previous = 1.0, 0, 0, 0, 0
    for word in range(ours[0], ours[1]):
        fits *= word_fit(traits, word, ours)
        other = counterpart(grids, side, word, theirs)
        if word > ours[0]:
            adjacent += other == previous + 1
            reordered += other < previous
            distance += 1 + abs(other - previous)
            exists = min(exists, traits[word - 1, PAIR_FREQUENCY])
        previous = other
    return fits * adjacent * size**2 / max(distance, 1) + exists, reordered


def paper_similarity(grids: np.ndarray, traits: np.ndarray, ours: Span, theirs: Span) -> float:
    """Equation 5."""
    boundaries = grids[BEFORE, ours[0], theirs[0]] + grids[AFTER, ours[1] - 1, theirs[1] - 1]
    if boundaries <= 0:
        return 0.0
    our_validity, our_steps = validity(grids, traits[0], 0, ours, theirs)
    their_validity, their_steps = validity(grids, traits[1], 1, theirs, ours)
    similarity = float(boundaries) * (our_validity + their_validity) / (2 * (1 + our_steps + their_steps))
    return similarity if similarity >= LEAST_SIMILARITY else 0.0


def phrase_worth(gains: np.ndarray, ours: Span, theirs: Span, bond: float) -> float:
    """Our own worth of two phrases, whose words are linked from the first on."""
    total = previous = 0.0
    for step in range(min(ours[1] - ours[0], theirs[1] - theirs[0])):
        gain = gains[ours[0] + step, theirs[0] + step]
        total += gain + int(bond * min(gain, previous))
        previous = gain
    return total


def pair_off(scores: np.ndarray, height: int, width: int, ordered: bool, pairs: np.ndarray) -> int:
    """Pair rows with columns one to one into `pairs`, using up `scores`. Return the number of pairs.

    The highest score goes first. If `ordered`, this is the paper's longest similar phrase sequence (LSPS)
    instead: the pair that rules out the least score goes first, and rules out all that cross it.
    """
    for count in range(min(height, width)):
        row, column, least = -1, -1, np.inf
        for i in range(height):
            for j in range(width):
                if scores[i, j] > 0:
                    loss = ruled_out(scores, height, width, i, j) if ordered else -scores[i, j]
                    if loss < least:
                        row, column, least = i, j, loss
        if row < 0:
            return count
        pairs[count, 0], pairs[count, 1] = row, column
        for i in range(height):
            for j in range(width):
                if i == row or j == column or (ordered and (i < row) != (j < column)):
                    scores[i, j] = 0
    return min(height, width)


def ruled_out(scores: np.ndarray, height: int, width: int, row: int, column: int) -> float:
    total = -scores[row, column]
    for i in range(height):
        for j in range(column if i < row else 0, column + 1 if i > row else width):
            total += scores[i, j]
    return float(total)


def span_number(span: Span) -> int:
    return span[1] * (span[1] - 1) // 2 + span[0]


def list_starts(breaks: int, size: int, starts: np.ndarray) -> int:
    """Bit `k` of `breaks` is set if a phrase starts at word `k`. Return the number of phrases."""
    count = 0
    for word in range(size):
        if breaks >> word & 1:
            starts[count] = word
            count += 1
    starts[count] = size
    return count


def try_division(
    grids: np.ndarray, traits: np.ndarray, sizes: np.ndarray, breaks: Span, rule: Rule, scratch: Scratch
) -> tuple[float, int]:
    """The score of a division (for the paper, equation 4), and how many phrases it pairs."""
    known, entropies, scores, starts, pairs = scratch
    height, width = list_starts(breaks[0], sizes[0], starts[0]), list_starts(breaks[1], sizes[1], starts[1])
    for i in range(height):
        for j in range(width):
            ours, theirs = (starts[0, i], starts[0, i + 1]), (starts[1, j], starts[1, j + 1])
            cell = span_number(ours), span_number(theirs)
            if known[cell] < 0 and rule.as_paper:
                known[cell] = paper_similarity(grids, traits, ours, theirs)
            elif known[cell] < 0:
                known[cell] = phrase_worth(grids[0], ours, theirs, rule.bond)
            scores[i, j] = known[cell]
    count = pair_off(scores, height, width, rule.ordered, pairs)
    total, product, disorder = 0.0, 1.0 if count else 0.0, 1.0
    for k in range(count):
        i, j = pairs[k, 0], pairs[k, 1]
        ours, theirs = (starts[0, i], starts[0, i + 1]), (starts[1, j], starts[1, j + 1])
        score = known[span_number(ours), span_number(theirs)]
        total, product = total + score, product * score
    for side in range(2 * rule.as_paper):
        for k in range(width if side else height):
            disorder += entropies[side, span_number((starts[side, k], starts[side, k + 1]))]
    return product / disorder if rule.as_paper else total, count


def best_breaks(
    grids: np.ndarray, traits: np.ndarray, sizes: np.ndarray, rule: Rule, scratch: Scratch
) -> Span:
    for ours in range(span_number((sizes[0], sizes[0]))):
        for theirs in range(span_number((sizes[1], sizes[1]))):
            scratch.known[ours, theirs] = -1
    for side in range(2 * rule.as_paper):
        for stop in range(1, sizes[side] + 1):
            for start in range(stop):
                scratch.entropies[side, span_number((start, stop))] = entropy(traits[side], (start, stop))
    chosen, breaks, most = (1, 1), (0, 0), 0.0
    while chosen != breaks:
        breaks = chosen
        # Word 0 always starts a phrase, so a breakpoint there leaves that text as it is.
        for i in range(sizes[0]):
            for j in range(sizes[1]):
                if not ((i and breaks[0] >> i & 1) or (j and breaks[1] >> j & 1)):
                    tried = (breaks[0] | 1 << i, breaks[1] | 1 << j)
                    score, _ = try_division(grids, traits, sizes, tried, rule, scratch)
                    if score > most:
                        chosen, most = tried, score
    return breaks


def divide(
    grids: np.ndarray,
    traits: np.ndarray,
    sizes: np.ndarray,
    rule: Rule,
    scratch: Scratch,
    totals: np.ndarray,
    phrases: np.ndarray,
) -> None:
    """For each pair of a batch, write its score to `totals`, and the two spans of each match to `phrases`."""
    for pair in range(len(sizes)):
        breaks = best_breaks(grids[pair], traits[pair], sizes[pair], rule, scratch)
        totals[pair], count = try_division(grids[pair], traits[pair], sizes[pair], breaks, rule, scratch)
        for k in range(count):
            for side in range(2):
                for end in range(2):
                    phrases[pair, k, side, end] = scratch.starts[side, scratch.pairs[k, side] + end]


PARTS = (
    word_fit,
    entropy,
    counterpart,
    validity,
    paper_similarity,
    phrase_worth,
    pair_off,
    ruled_out,
    span_number,
    list_starts,
    try_division,
    best_breaks,
)
"""All that `divide` calls."""
