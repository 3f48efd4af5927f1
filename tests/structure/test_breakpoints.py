"""The paper's equations, with values worked by hand, and its greedy division."""

from math import log

import numpy as np
import pytest

import samesay
from samesay.structure import breakpoints, greedy
from samesay.structure.breakpoints import AFTER, BEFORE, Rule, new_scratch

# For each of two words: its fit before and after, its frequency, and that of the pair which it starts.
TRAITS = np.array([[(0.1, 0.8, 0.3, 0.4), (0.5, 0.1, 0.6, 0)]] * 2)


def grids(likeness):
    return np.array([likeness, likeness], float)


def test_equations_5_and_6():
    validity = 0.8 * 0.5 * 1 * 2**2 / 2 + 0.4
    table = grids(np.eye(2))
    table[BEFORE, 0, 0], table[AFTER, 1, 1] = 0.7, 0.9
    assert breakpoints.paper_similarity(table, TRAITS, (0, 2), (0, 2)) == pytest.approx(1.6 * validity)


def test_swapped_words_are_not_adjacent_and_pay_for_the_reordering():
    found = breakpoints.paper_similarity(grids([[0.5, 1], [1, 0.5]]), TRAITS, (0, 2), (0, 2))
    assert found == pytest.approx(1 * (0.4 + 0.4) / (2 * 3))


@pytest.mark.parametrize(
    ("breaks", "expected"),
    [
        ((1, 1), 2 * 1.2 / (1 + 2 * (-0.8 * log(0.8) - 0.5 * log(0.5)))),
        # Phrases of one word have no distance, reordering or entropy: each denominator of the paper is 0.
        ((3, 3), 2 * 0.3 * 2 * 0.6),
    ],
)
def test_equation_4(breaks, expected):
    pair, scratch, rule = (grids(np.eye(2)), TRAITS, np.array([2, 2])), new_scratch(2), Rule(True, False, 0)
    breakpoints.best_breaks(*pair, rule, scratch)
    assert breakpoints.try_division(*pair, breaks, rule, scratch)[0] == pytest.approx(expected)


def paired(scores, ordered):
    scores, pairs = np.array(scores, float), np.empty((9, 2), np.int64)
    return sorted(pairs[: breakpoints.pair_off(scores, *scores.shape, ordered, pairs)].tolist())


def test_lsps_keeps_the_long_chain_and_drops_what_crosses_it():
    # The first phrase is the best match, but it crosses all three others: 1.5 against their 0.9.
    scores = [[0, 0, 0, 0.9], [0.5, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, 0.5, 0]]
    assert paired(scores, ordered=True) == [[1, 0], [2, 1], [3, 2]]
    assert paired(scores, ordered=False) == [[0, 3], [1, 0], [2, 1], [3, 2]]


def test_phrases_pair_one_to_one():
    assert paired([[0.9, 0.8], [0.7, 0]], ordered=False) == [[0, 0]]


@pytest.mark.parametrize(("shift", "breaks"), [(0, (0b1, 0b1)), (2, (0b101, 0b101))])
def test_a_breakpoint_is_added_only_if_it_helps(shift, breaks):
    gains = np.roll(8 * np.eye(4), shift, axis=1)[None]
    rule = Rule(as_paper=False, ordered=False, bond=0.5)
    assert breakpoints.best_breaks(gains, TRAITS, np.array([4, 4]), rule, new_scratch(4)) == breaks


@pytest.mark.parametrize("method", ["greedy-lsps", "paper"])
def test_compiled_equals_plain_python(method, monkeypatch):
    model, texts = (
        samesay.load("structure", method=method),
        ["I have been to Leeds", "we went home!", "집에 가자", ""],
    )
    monkeypatch.setattr(greedy, "_MOST_INTERPRETED_CELLS", np.inf)
    plain = model.matrix(texts)
    monkeypatch.setattr(greedy, "_MOST_INTERPRETED_CELLS", -1)
    assert np.array_equal(model.matrix(texts), plain) and plain[0, 1] > 0
