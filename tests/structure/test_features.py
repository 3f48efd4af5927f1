"""Each of the paper's features, with a value worked by hand."""

from math import log

import numpy as np
import pytest

from samesay.structure import features, grid, markers
from samesay.structure.settings import Settings

NAMES = [term.replace(" ", "_") for term in features.TERMS[1:]]
UNIT_WEIGHTS = Settings(**dict.fromkeys(NAMES, 1.0), lighter_partner=0.0)


def terms(table, links, settings=UNIT_WEIGHTS):
    links = np.array(links)
    ends = (int(links[0, 0]), int(links[-1, 0]), int(links[:, 1].min()), int(links[:, 1].max()))
    return dict(
        zip(features.TERMS, features.phrase_terms(*table, 0, links, len(links), ends, settings), strict=True)
    )


def test_word_likeness():
    settings = Settings(threshold=0.2, other_word=0.9, other_sense=0.8, unseen=0.5)
    assert grid.word_likeness(0.6, False, False, settings) == pytest.approx(0.5 * 0.9)
    assert grid.word_likeness(0.6, False, True, settings) == pytest.approx(0.5 * 0.9 * 0.5)
    assert grid.word_likeness(0.6, True, False, settings) == pytest.approx(0.8 + 0.2 * 0.5)
    assert grid.word_likeness(0.1, False, False, settings) == 0
    assert grid.word_likeness(1.0, True, True, settings) == pytest.approx(1)


def test_a_negation_matches_only_a_negation():
    settings = Settings(same_marker=0.4)
    assert grid.marked_likeness(0.5, markers.NEGATION, markers.PLAIN, settings) == 0
    assert grid.marked_likeness(0.5, markers.NEGATION, markers.NEGATION, settings) == pytest.approx(0.7)
    assert grid.marked_likeness(0.5, markers.QUESTION_WORD, markers.QUESTION_WORD, settings) == 0.5


def test_words_count_by_their_weight_and_their_partners(make_grid):
    table = make_grid([[1, 0], [0, 0.5]], weight=([0.5, 1], [1, 0.5]))
    assert terms(table, [(0, 0), (1, 1)])["words"] == 0.5 * 1 + 1 * 0.5
    halfway = UNIT_WEIGHTS._replace(lighter_partner=0.5)
    assert terms(table, [(0, 0), (1, 1)], halfway)["words"] == 0.5 * 1 + 0.75 * 0.5


def test_boundary_match_reads_only_the_outer_halves(make_grid):
    table = make_grid(np.eye(2), before=[[0.8, 0], [0, 0.1]], after=[[0.2, 0], [0, 0.5]])
    assert terms(table, [(0, 0), (1, 1)])["boundary"] == pytest.approx(2 * 0.8 * 0.5)
    assert features.boundary_match(-0.5, -0.5) == 0


def test_validity_and_existence_are_means_over_the_joins(make_grid):
    table = make_grid(np.diag([1, 1, 0.5]), fit=([0.6, 0.4, 0.9], []), familiarity=([0.2, 0.8, 0.9], []))
    found = terms(table, [(0, 0), (1, 1), (2, 2)])
    assert found["validity"] == pytest.approx(2.5 * (0.6 + 0.5 * 0.4) / 2)
    assert found["existence"] == pytest.approx(2.5 * (0.2 + 0.5 * 0.8) / 2)


def test_length_is_a_square_up_to_four_words(make_grid):
    assert [features.phrase_length(words) for words in (1.0, 2.0, 4.0, 9.0)] == [1 / 16, 1 / 4, 1, 1]
    assert terms(make_grid(np.eye(3)), [(0, 0), (1, 1), (2, 2)])["length"] == 3 * 9 / 16


def test_adjacency_and_distance(make_grid):
    # "be built soon" against "be built very soon": one join of two is adjacent, and one word lies between.
    found = terms(make_grid([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]), [(0, 0), (1, 1), (2, 3)])
    assert found["adjacency"] == 3 * 1 / 2
    assert found["distance"] == -3 * (0 + 1 / 2) / 2
    assert features.word_distance(3, 2) == 3 / 4


def test_reorder_cost(make_grid):
    # The paper's "yesterday the concert" against "the concert yesterday": two of three pairs cross.
    found = terms(make_grid([[0, 0, 1], [1, 0, 0], [0, 1, 0]]), [(0, 2), (1, 0), (2, 1)])
    assert found["reorder"] == pytest.approx(-3 * 2 / 3)


def test_phrase_entropy(make_grid):
    table = make_grid(np.eye(3))
    traits = np.zeros((3, 5), np.uint8)
    traits[:, grid.WEIGHT], traits[:, grid.FIT] = 255, (51, 102, 0)
    grid.fill_facts(table[1], 0, traits, 0, 3)
    entropy = -0.2 * log(0.2) - 0.4 * log(0.4)
    assert terms(table, [(0, 0), (1, 1), (2, 2)])["phrase entropy"] == pytest.approx(
        -3 * entropy / (entropy + 1)
    )


def test_sentence_entropy(make_grid):
    assert terms(make_grid(np.diag([0.75, 0.25])), [(0, 0), (1, 1)])["sentence entropy"] == pytest.approx(
        -log(2)
    )


def test_nothing_divides_by_zero_where_the_paper_does(make_grid):
    """One word, no reordering and a perfect match make each denominator of equations 3 to 7 zero."""
    assert terms(make_grid([[1]]), [(0, 0)]) == dict.fromkeys(features.TERMS, 0) | {
        "words": 1,
        "boundary": 1,
        "length": 1 / 16,
    }
