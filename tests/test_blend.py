import pickle

import numpy as np
import pytest

import samesay
from samesay.blend import Blend

TEXTS = ["I love this phone!", "This handset is wonderful", "환불 되나요?", "환불받고 싶어요", ""]


@pytest.fixture(scope="module")
def blend(fast):
    return Blend(fast, samesay.load("structure"), 0.25)


def test_it_is_the_weighted_mean_of_its_members(blend):
    meaning, structure = blend.meaning.matrix(TEXTS), blend.structure.matrix(TEXTS)
    np.testing.assert_allclose(blend.matrix(TEXTS), 0.25 * meaning + 0.75 * structure, atol=1e-6)
    prepared = blend.prepare(TEXTS)
    found = blend.breakdown(prepared, prepared, [0], [1])[1]
    assert (found["meaning"][0], found["structure"][0]) == (meaning[0, 1], structure[0, 1])


def test_keys_blend_too(blend):
    keys, meaning, structure = (
        model.keys(model.prepare(TEXTS)) for model in (blend, blend.meaning, blend.structure)
    )
    assert keys.dtype == np.float32
    np.testing.assert_allclose(
        keys @ keys.T, 0.25 * meaning @ meaning.T + 0.75 * structure @ structure.T, atol=1e-5
    )


def test_an_explanation_has_links_of_both_kinds(blend):
    explanation = blend.explain("I really love this phone", "I really love this 전화기")
    assert list(explanation.parts) == ["meaning", "structure"]
    assert sum(explanation.parts.values()) == pytest.approx(explanation.score, abs=1e-5)
    kinds = {link.right.text: list(link.parts) for link in explanation.links}
    assert kinds.pop("전화기") == ["meaning"] and ["structure"] in kinds.values()
    assert explanation.unmatched == []


def test_the_weight_is_checked_and_part_of_the_identity(blend):
    assert Blend(blend.meaning, blend.structure, 0.5).identity != blend.identity
    for weight in (-0.1, 1.1, float("nan")):
        with pytest.raises(samesay.InputError, match="from 0 to 1"):
            Blend(blend.meaning, blend.structure, weight)


def test_it_pickles(blend):
    assert pickle.loads(pickle.dumps(blend)).score(*TEXTS[:2]) == blend.score(*TEXTS[:2])
