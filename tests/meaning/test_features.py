"""Pair features, with worked values."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.encoders.pooling import unit
from samesay.meaning import alignment
from samesay.meaning.features import FEATURES
from samesay.prepared import Ragged

WORDS = "개가 사람을 사람이 개를 친구와 물었다 Tom Anna the dog bit man and by was , 3".split()
texts = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)


def features_of(model, left, right):
    prepared = model.prepare([left, right])
    return dict(
        zip(FEATURES, model.features(prepared, prepared, np.array([0]), np.array([1]), -2)[0], strict=True)
    )


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5))
def test_the_other_pairs_and_exchanging_the_texts_change_nothing(fast, pairs):
    prepared = fast.prepare([text for pair in pairs for text in pair])
    rows, columns = np.arange(len(prepared)).reshape(-1, 2).T
    together = fast.features(prepared, prepared, rows, columns, -2)
    assert together.tolist() == [list(features_of(fast, right, left).values()) for left, right in pairs]


@given(st.lists(st.integers(1, 30), min_size=2, max_size=6), st.integers(0, 99))
def test_best_matches_are_the_maxima_of_the_cosine_matrix(lengths, seed):
    vectors = np.random.default_rng(seed).integers(-127, 128, (sum(lengths), 24)).astype(np.int8)
    pieces, units = (Ragged.from_lengths(values, lengths) for values in (vectors, unit(vectors * 1.0)))
    rows = np.arange(len(lengths) - 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(alignment, "_CELLS_AT_ONCE", 200)
        patch.setattr(alignment, "_LEAST_ROWS_AT_ONCE", 3)
        ours, theirs = alignment.align(pieces, pieces, rows, rows + 1)
    for row in rows:
        cosines = units.run(row) @ units.run(row + 1).T
        for side, other, axis in ((ours, theirs, 1), (theirs, ours, 0)):
            own = side.pairs == row
            np.testing.assert_allclose(side.best[own], cosines.max(axis), atol=1e-6)
            assert side.partner[own].tolist() == (cosines.argmax(axis) + other.offsets[row]).tolist()


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("A woman is in the room", "The woman is in a room", {"reordered": 0, "shared": 1}),
        (
            "Tom paid Anna",
            "Anna paid Tom",
            {"pivots": 1 / 2, "traded": 1 / 2, "passive": 0},
        ),
        ("10 beat 20", "20 beat 10", {"crossed_names": 2 / 3}),
        ("Tom and Anna met", "Anna and Tom met", {"pivots": 0, "loose_pivots": 1 / 2, "crossed": 3 / 4}),
        ("today we rest", "we rest today", {"pivots": 0, "jumps": 1 / 2, "traded": 0}),
        (
            "개가 사람을 물었다",
            "사람을 개가 물었다",
            {"korean": 1, "carried": 1, "recast": 0, "exchanged": 0},
        ),
        ("개가 사람을 물었다", "사람이 개를 물었다", {"carried": 0, "recast": 2 / 3, "exchanged": 1}),
        ("개가 사람을 물었다", "사람이 개에게 물렸다", {"recast": 2 / 3, "exchanged": 0}),
        ("Gate 12", "Gate 21", {"numbers": 1, "extra_number": 1}),
        ("Gate 12", "Gate twelve at 5", {"numbers": 0, "extra_number": 1}),
        ("not a, not b", "not a", {"negation": 1, "lone_negation": 0}),
    ],
)
def test_worked_values(fast, left, right, expected):
    found = features_of(fast, left, right)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_grid_of_pairs_gives_what_each_pair_gives(monkeypatch):
    random = np.random.default_rng(0)
    lengths = random.integers(1, 9, 60)
    # So few different vectors make many ties.
    pieces = Ragged.from_lengths(random.integers(-1, 2, (lengths.sum(), 3)).astype(np.int8), lengths)
    rows, columns = np.triu_indices(len(lengths))

    def results():
        sides = alignment.align(pieces, pieces, rows, columns)
        cosines = alignment.cosines(pieces.values, pieces.values, rows, columns)
        return [cosines.tolist(), *((side.best.tolist(), side.partner.tolist()) for side in sides)]

    in_a_grid = results()
    monkeypatch.setattr(alignment, "_FEWEST_FOR_GRID", np.inf)
    assert results() == in_a_grid
