from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.structure import alignment, batching
from samesay.structure.likeness import HEAVIEST, SLOT_WEIGHT, Words, gains
from samesay.structure.settings import Settings
from samesay.structure.tables import UNIT

HALF_BONDS = Settings(phrases=0.5)


def worth(grid, links):
    joins = [(one, two) for one, two in pairwise(links) if two == (one[0] + 1, one[1] + 1)]
    return sum(grid[link] for link in links) + sum(min(grid[one], grid[two]) // 2 for one, two in joins)


def every_alignment(height, width):
    for size in range(min(height, width) + 1):
        for ours in combinations(range(height), size):
            yield from (list(zip(ours, theirs, strict=True)) for theirs in combinations(range(width), size))


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 6))
def test_the_alignment_equals_brute_force(seed, height, width):
    random = np.random.default_rng(seed)
    grid = random.choice([0, 0, 7, 8, 30, 31, 255], (height, width))
    best = max(worth(grid, links) for links in every_alignment(height, width))
    bonds = np.minimum(grid[1:, 1:], grid[:-1, :-1]) // 2
    anywhere = sum(table.max(axis, initial=0).sum() for table in (grid, bonds) for axis in (0, 1))

    padded = np.pad(grid, ((0, 2), (0, 1))).astype(np.uint16)[:, :, None]
    assert alignment.worths(padded, HALF_BONDS)[:, 0].tolist() == [2 * best, anywhere]
    assert worth(grid, alignment.trace(grid, HALF_BONDS)) == best


def test_the_heaviest_block_does_not_overflow():
    grid = np.full((alignment.BLOCK, alignment.BLOCK, 1), HEAVIEST, np.uint16)
    whole = 2 * HEAVIEST * (2 * alignment.BLOCK - 1)
    assert alignment.worths(grid, Settings(phrases=1))[:, 0].tolist() == [whole, whole]


def test_gains_worked_by_hand():
    senses = np.array([[UNIT, 0, UNIT, 0], [UNIT, 0, 0, UNIT], [0, UNIT, 0, UNIT]], np.int8)
    heavy = SLOT_WEIGHT + 160
    ours = Words(np.array([0]), np.array([1]), np.array([heavy], np.uint8))
    weights = np.array([HEAVIEST, heavy, heavy, heavy, heavy, SLOT_WEIGHT, 0], np.uint8)
    theirs = Words(np.array([0, 0, 1, 2, 2, 0, 0]), np.array([1, 2, 3, 4, 1, 5, 1]), weights)
    settings = Settings(other_slot=0, same_slot=1, near_word=0.25, other_word=0.5)
    expected = [heavy, SLOT_WEIGHT + 80, (SLOT_WEIGHT + 80 / 3) / 2, 0, heavy, SLOT_WEIGHT, 0]
    assert gains(ours, theirs, senses, settings)[0].tolist() == pytest.approx(expected, abs=1)


def test_all_against_all_equals_pair_by_pair(structure, monkeypatch):
    texts = [
        "",
        "so " * 150,
        *(f"창문 {number}개 닫아 줘 or else! " * (number % 5) + "ok" * number for number in range(30)),
    ]
    prepared = structure.prepare(texts)
    pairs = np.divmod(np.arange(len(texts) * 20), 20)
    apart = structure.compare(prepared, prepared, *pairs)
    limits = {
        "_FEWEST_DENSE": 1,
        "_OUR_WORDS_AT_ONCE": 200,
        "_THEIR_WORDS_AT_ONCE": 150,
        "_CELLS_IN_A_ROW": 500,
    }
    for name, limit in limits.items():
        monkeypatch.setattr(batching, name, limit)
    assert np.array_equal(structure.compare(prepared, prepared, *pairs), apart)
