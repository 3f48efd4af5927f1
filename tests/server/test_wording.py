import pytest

import samesay
from samesay.measure import Thresholds
from samesay.server.page.wording import TERMS, scale_of, verdict_of

PAIRS = [
    ("It costs 30 dollars", "It costs 80 dollars"),
    ("The bank sued the landlord", "The landlord sued the bank"),
    ("Pets are allowed", "Pets are not allowed"),
    ("Which is better, tea or coffee?", "Please bring me water instead!"),
    ("last night we saw a great film :)", "we saw an awful concert last night :("),
    ("같은 글", "같은 글"),
]


@pytest.mark.parametrize("name", ["fast", "structure", "blend"])
def test_every_term_has_a_plain_line(name):
    assert {term for pair in PAIRS for term in samesay.explain(*pair, name).parts} <= TERMS.keys()


@pytest.mark.parametrize(
    ("left", "right", "verdict"),
    [
        ("red car", "red car", "The same text"),
        ("my big red car", "My big red car", "They say much the same"),
        ("my big red car", "my big red bus", "Close in meaning"),
        ("red car", "red bus", "Related, but not the same"),
        ("red car", "3 blue buses", "They say different things"),
        ("so I can't remember my old bank password", "so I forgot my old bank password", "Close in meaning"),
        ("it costs 30 dollars", "it costs 80 dollars", "Alike, but a fact differs"),
    ],
)
def test_verdicts(toy, left, right, verdict):
    assert verdict_of(toy.explain(left, right), toy) == verdict


def test_a_changed_amount_is_never_called_a_different_subject(fast):
    assert verdict_of(fast.explain(*PAIRS[0]), fast) == "Alike, but a fact differs"


def test_a_model_with_no_calibration_gets_no_bands(toy):
    toy.thresholds = Thresholds()
    assert len(scale_of(toy)) == 1
    assert "not calibrated" in verdict_of(toy.explain("a b c d", "a b c e"), toy)
