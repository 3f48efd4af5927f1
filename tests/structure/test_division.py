from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samesay.structure import exact, greedy
from samesay.structure.features import phrase_terms
from samesay.structure.grid import LIKENESS, NEGATES
from samesay.structure.settings import Settings


def random_table(make_grid, seed, height, width):
    random = np.random.default_rng(seed)
    likeness = random.uniform(0.1, 1, (height, width)) * (random.random((height, width)) < 0.6)
    traits = {
        name: (random.random(height), random.random(width)) for name in ("fit", "familiarity", "surprise")
    }
    traits["weight"] = (random.uniform(0.1, 1, height), random.uniform(0.1, 1, width))
    traits["negates"] = (random.random(height) < 0.15, random.random(width) < 0.15)
    return make_grid(likeness, random.random((height, width)), random.random((height, width)), **traits)


def value(table, side, links, chosen, ends=None):
    links = np.array(links)
    ends = ends or (int(links[0, 0]), int(links[-1, 0]), int(links[:, 1].min()), int(links[:, 1].max()))
    return sum(phrase_terms(*table, side, links, len(links), ends, chosen))


def every_phrase(table, side, height, width):
    grid, facts = table
    for size in range(1, 5):
        for ours in combinations(range(height), size):
            for theirs in permutations(range(width), size):
                links = list(zip(ours, theirs, strict=True))
                if all(grid[side, i, j, LIKENESS] for i, j in links) and all(
                    (k - i, n - j) in ((1, 1), (1, -1))
                    or ((k - i, n - j) == (2, 1) and not facts[side, i + 1, NEGATES])
                    or ((k - i, n - j) == (1, 2) and not facts[1 - side, j + 1, NEGATES])
                    for (i, j), (k, n) in pairwise(links)
                ):
                    yield links


def brute_force(table, side, height, width, chosen):
    """Try every set of phrases that do not overlap in our text, with each one in the sequence or moved."""
    phrases = [
        (links, value(table, side, links, chosen)) for links in every_phrase(table, side, height, width)
    ]

    def totals(our_next, their_next):
        yield 0
        for links, worth in phrases:
            if links[0][0] >= our_next:
                theirs, after = [j for _, j in links], links[-1][0] + 1
                yield from (chosen.moved * worth + rest for rest in totals(after, their_next))
                if min(theirs) >= their_next:
                    yield from (worth + rest for rest in totals(after, max(theirs) + 1))

    return max(totals(0, 0))


@settings(max_examples=120)
@given(
    st.integers(0, 10**6),
    st.integers(1, 5),
    st.integers(1, 5),
    st.sampled_from([0.0, 0.5, 0.9]),
    st.booleans(),
)
def test_the_exact_division_equals_brute_force(make_grid, seed, height, width, moved, long_phrases):
    table = random_table(make_grid, seed, height, width)
    chosen = Settings(moved=moved, length=9.0) if long_phrases else Settings(moved=moved)
    found = list(exact.phrases(*table, (height, width), chosen))
    for side, sizes in enumerate([(height, width), (width, height)]):
        own = sorted((phrase for phrase in found if phrase.side == side), key=lambda phrase: phrase.ends)
        total = sum(
            value(table, side, phrase.links, chosen) * (moved if phrase.moved else 1) for phrase in own
        )
        assert total == pytest.approx(brute_force(table, side, *sizes, chosen), rel=1e-5)
        assert all(first.ends[1] < second.ends[0] for first, second in pairwise(own))
        sequence = [phrase for phrase in own if not phrase.moved]
        assert all(first.ends[3] < second.ends[2] for first, second in pairwise(sequence))


def paired(scores, ordered):
    scores, pairs = np.array(scores, float), np.empty((9, 2), np.int64)
    return pairs[: greedy.pair_off(scores, *scores.shape, ordered, pairs)].tolist()


def test_lsps_keeps_the_long_chain_and_drops_what_crosses_it():
    # The first phrase is the best match, but it crosses all three others: 1.5 against their 0.9.
    scores = [[0, 0, 0, 0.9], [0.5, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, 0.5, 0]]
    assert paired(scores, ordered=True) == [[1, 0], [2, 1], [3, 2]]
    assert paired(scores, ordered=False) == [[0, 3], [1, 0], [2, 1], [3, 2]]


def test_phrases_pair_one_to_one():
    assert paired([[0.9, 0.8], [0.7, 0]], ordered=False) == [[0, 0]]


def test_greedy_adds_a_breakpoint_only_if_it_helps(make_grid):
    def division(likeness, ordered):
        chosen = Settings(reorder=2.0, length=0.1, phrase_entropy=0.0)
        found = greedy.phrases(*make_grid(likeness), np.shape(likeness), chosen, ordered)
        return sorted(phrase.ends for phrase in found if phrase.side == 0)

    swapped_halves = np.roll(np.eye(4), 2, axis=1)
    assert division(np.eye(4), ordered=False) == [(0, 3, 0, 3)]
    assert division(swapped_halves, ordered=False) == [(0, 1, 2, 3), (2, 3, 0, 1)]
    assert division(swapped_halves, ordered=True) in ([(0, 1, 2, 3)], [(2, 3, 0, 1)])


@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 7), st.booleans())
def test_greedy_phrases_never_share_a_word(make_grid, seed, height, width, ordered):
    table = random_table(make_grid, seed, height, width)
    found = sorted(
        phrase.ends
        for phrase in greedy.phrases(*table, (height, width), Settings(), ordered)
        if not phrase.side
    )
    assert all(first[1] < second[0] for first, second in pairwise(found))
    theirs = [ends[2:] for ends in found]
    assert all(first[1] < second[0] for first, second in pairwise(theirs if ordered else sorted(theirs)))


def test_a_block_of_words_that_are_all_alike_is_still_covered(make_grid):
    """It has far more phrases than are tried."""
    size = 150
    found = exact.phrases(*make_grid(np.ones((size, size))), (size, size), Settings())
    assert sorted(word for phrase in found if not phrase.side for word in phrase.links[:, 0]) == list(
        range(size)
    )
