"""The paper's features of a pair of phrases, each from 0 to 1, and the worth that they give the pair."""

from math import log

import numpy as np

from samesay.compiled import inlined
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

Sums = tuple[float, ...]
"""What `add_link` adds up over the links of a phrase, so that a longer phrase costs only one link more."""

NO_LINKS: Sums = (0.0,) * 10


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
def add_link(
    sums: Sums,
    grid: np.ndarray,
    facts: np.ndarray,
    side: int,
    link: tuple[int, int],
    step: tuple[int, int],
    settings: Settings,
) -> Sums:
    """The sums of a phrase with one more link, `step` words on from its last. The first link's is (1, 1)."""
    weight, matched, words, validity, existence, adjacent, distance, surprise, last_likeness, last_word = sums
    i, j = np.uint64(link[0]), np.uint64(link[1])
    likeness, ours = grid[side, i, j, LIKENESS], facts[side, i, WEIGHT]
    mass = ours - settings.lighter_partner * max(ours - facts[1 - side, j, WEIGHT], 0.0)
    # Two links hold together no better than the weaker of them.
    bond = min(likeness, last_likeness)
    joined, before = bond * (step[0] == 1), np.uint64(max(link[0] - 1, 0))
    return (
        weight + mass,
        matched + mass * likeness,
        words + likeness,
        validity + joined * facts[side, before, FIT],
        existence + joined * facts[side, before, FAMILIARITY],
        adjacent + bond * adjacency(*step),
        distance + word_distance(*step),
        surprise + last_word,
        np.float64(likeness),
        np.float64(facts[side, i, SURPRISE]),
    )


@inlined
def summed_terms(
    sums: Sums,
    grid: np.ndarray,
    side: int,
    count: int,
    reordered: float,
    ends: tuple[int, int, int, int],
    settings: Settings,
) -> tuple[float, ...]:
    """`phrase_terms`, from the sums of the `count` links and their `reorder_cost`."""
    weight, matched, words, validity, existence, adjacent, distance, surprise, _, _ = sums
    each_join = matched / max(count - 1, 1)
    boundary = boundary_match(
        grid[side, np.uint64(ends[0]), np.uint64(ends[2]), BEFORE],
        grid[side, np.uint64(ends[1]), np.uint64(ends[3]), AFTER],
    )
    return (
        matched,
        settings.boundary * matched * boundary,
        settings.validity * each_join * validity,
        settings.existence * each_join * existence,
        settings.length * matched * phrase_length(words),
        settings.adjacency * each_join * adjacent,
        -settings.distance * each_join * distance,
        -settings.reorder * matched * reordered,
        -settings.phrase_entropy * matched * phrase_entropy(surprise),
        -settings.sentence_entropy * weight * sentence_entropy(matched / weight),
    )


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
    sums = NO_LINKS
    for k in range(count):
        step = (links[k, 0] - links[k - 1, 0], links[k, 1] - links[k - 1, 1]) if k else (1, 1)
        sums = add_link(sums, grid, facts, side, (links[k, 0], links[k, 1]), step, settings)
    return summed_terms(sums, grid, side, count, reorder_cost(links, count), ends, settings)


@inlined
def worth(terms: tuple[float, ...]) -> float:
    total = 0.0
    for term in terms:
        total += term
    return total
