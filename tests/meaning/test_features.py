"""Pair features, with worked values, as plain Python and compiled."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.meaning import alignment, compiling
from samesay.meaning.features import FEATURES

WORDS = "개가 사람을 사람이 개를 친구와 물었다 Tom Anna the dog bit man and by was , 3".split()
texts = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join)


def features_of(model, left, right):
    prepared = model.prepare([left, right])
    return dict(
        zip(FEATURES, model.features(prepared, prepared, np.array([0]), np.array([1]))[0], strict=True)
    )


@given(texts, texts)
def test_compiling_and_exchanging_the_texts_change_nothing(fast, left, right):
    found = []
    for allowed in (np.inf, -1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(compiling, "_MOST_INTERPRETED_PRODUCTS", allowed)
            found += [features_of(fast, left, right), features_of(fast, right, left)]
    assert found[1:] == found[:1] * 3


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 99))
def test_best_matches_are_the_maxima_of_the_cosine_matrix(height, width, seed):
    vectors = np.random.default_rng(seed).integers(-127, 128, (height + width, 24)).astype(np.int8)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = units[:height] @ units[height:].T
    best, partner = alignment.best_matches(vectors[:height], vectors[height:])
    np.testing.assert_allclose(best, [*cosines.max(axis=1), *cosines.max(axis=0)], atol=1e-12)
    assert partner.tolist() == [*cosines.argmax(axis=1) + height, *cosines.argmax(axis=0)]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("A woman is in the room", "The woman is in a room", {"reordered": 0, "shared": 1}),
        (
            "Tom paid Anna",
            "Anna paid Tom",
            {"pivots": 1 / 2, "crossed_names": 2 / 3, "traded": 1 / 2, "passive": 0},
        ),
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
