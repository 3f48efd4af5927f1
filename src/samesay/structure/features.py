"""The paper's features of a pair of phrases, each from 0 to 1, and the worth that they give the pair."""

from math import log

import numpy as np

from samesay.structure.compiled import inlined
from samesay.structure.grid import AFTER, BEFORE, FAMILIARITY, FIT, LIKENESS, SURPRISE, WEIGHT
from samesay.structure.settings import Settings

FULL_LENGTH = 4
"""A phrase of this many words earns the whole reward for length."""

TERMS = (
    "words",
    "boundary",
    "validity",
    "existence",
    "length",
    "adjacency",
    "distance",
    "reorder",
    "phrase entropy",
    "sentence entropy",
)


@inlined
def boundary_match(before: float, after: float) -> float:
    """The cosine of the first words' left halves, times that of the last words' right halves."""
    return max(before, 0.0) * max(after, 0.0)


@inlined
def phrase_length(words: float) -> float:
    """The square of the length, where each word counts as far as it is matched."""
    return min(words / FULL_LENGTH, 1.0) ** 2


@inlined
def adjacency(our_step: int, their_step: int) -> float:
    """1 if two linked words are neighbours, in the same order, in both texts."""
    return 1.0 if our_step == 1 and their_step == 1 else 0.0


@inlined
def word_distance(our_step: int, their_step: int) -> float:
    """Grows with the words that lie between two linked words, in both texts together."""
    between = abs(our_step) + abs(their_step) - 2
    return between / (between + 1)


@inlined
def reorder_cost(links: np.ndarray, count: int) -> float:
    """The share of the pairs of links that cross."""
    crossings = 0
    for later in range(1, count):
        for earlier in range(later):
            crossings += links[earlier, 1] > links[later, 1]
    return 2 * crossings / (count * (count - 1)) if crossings else 0.0


@inlined
def phrase_entropy(surprise: float) -> float:
    """`surprise` is the sum of -p log p over the phrase, where p is how well a word fits the next."""
    return surprise / (surprise + 1)


@inlined
def sentence_entropy(likeness: float) -> float:
    """A phrase pair's term in the entropy of the sentence: 0 for a perfect match."""
    return -likeness * log(likeness)


@inlined
def phrase_terms(
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    links: np.ndarray,
    count: int,
    ends: tuple[int, int, int, int],
    settings: Settings,
) -> tuple[float, ...]:
    """What a pair of phrases is worth to the text on `side`, as the `TERMS` that add up to it.

    `links[:count]` pairs our words, in order, with theirs. `ends` is the first and last word of our phrase,
    then of theirs.
    """
    weight = matched = words = 0.0
    validity = existence = adjacent = distance = surprise = 0.0
    last_i = last_j = 0
    last_likeness = 0.0
    for k in range(count):
        i, j = links[k, 0], links[k, 1]
        likeness = grid[side, i, j, LIKENESS]
        ours = facts[side, i, WEIGHT]
        mass = ours - settings.lighter_partner * max(ours - facts[1 - side, j, WEIGHT], 0.0)
        weight += mass
        matched += mass * likeness
        words += likeness
        if k:
            # Two links hold together no better than the weaker of them.
            bond = min(likeness, last_likeness)
            if i == last_i + 1:
                validity += bond * facts[side, last_i, FIT]
                existence += bond * facts[side, last_i, FAMILIARITY]
            adjacent += bond * adjacency(i - last_i, j - last_j)
            distance += word_distance(i - last_i, j - last_j)
            surprise += facts[side, last_i, SURPRISE]
        last_i, last_j, last_likeness = i, j, likeness
    each_join = matched / max(count - 1, 1)
    boundary = boundary_match(grid[side, ends[0], ends[2], BEFORE], grid[side, ends[1], ends[3], AFTER])
    return (
        matched,
        settings.boundary * matched * boundary,
        settings.validity * each_join * validity,
        settings.existence * each_join * existence,
        settings.length * matched * phrase_length(words),
        settings.adjacency * each_join * adjacent,
        -settings.distance * each_join * distance,
        -settings.reorder * matched * reorder_cost(links, count),
        -settings.phrase_entropy * matched * phrase_entropy(surprise),
        -settings.sentence_entropy * weight * sentence_entropy(matched / weight),
    )


@inlined
def worth(terms: tuple[float, ...]) -> float:
    total = 0.0
    for term in terms:
        total += term
    return total
