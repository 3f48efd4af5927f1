"""What the shipped models must notice, and floors under their accuracy."""

import pytest

import samesay
from samesay.evaluation import evaluate, read_rated_pairs


@pytest.fixture(scope="module", params=["fast", "accurate"])
def model(request):
    return samesay.load(request.param)


@pytest.mark.parametrize(
    ("text", "reordered", "swapped"),
    [
        ("개가 사람을 물었다", "사람을 개가 물었다", "사람이 개를 물었다"),
        ("철수가 미영에게 꽃을 건넸다", "미영에게 철수가 꽃을 건넸다", "미영이 철수에게 꽃을 건넸다"),
        ("The dog bit the man", "The man was bitten by the dog", "The man bit the dog"),
        ("The nurse thanked Omar today", "Today the nurse thanked Omar", "Omar thanked the nurse today"),
    ],
)
def test_swapped_roles_cost_more_than_order(model, text, reordered, swapped):
    explanation = model.explain(text, swapped)
    assert model.score(text, reordered) > max(0.75, explanation.score + 0.15)
    assert explanation.parts["word order"] < -0.03


@pytest.mark.parametrize(
    ("text", "changed", "part", "words"),
    [
        ("주차가 됩니다", "주차가 안 됩니다", "negation", {"안"}),
        ("Pets are allowed", "Pets aren't allowed", "negation", {"aren't"}),
        ("3만 원을 보냈어요", "8만 원을 보냈어요", "numbers", {"3만", "8만"}),
        ("Gate 12 is open", "Gate 21 is open", "numbers", {"12", "21"}),
    ],
)
def test_negation_and_numbers_lower_the_score_and_show(model, text, changed, part, words):
    explanation = model.explain(text, changed)
    assert explanation.score < 0.75
    assert explanation.parts[part] < 0
    assert words <= {span.text for span in explanation.unmatched}


def test_links_join_the_words_that_correspond(model):
    explanation = model.explain("A man is playing a guitar", "남자가 기타를 연주한다")
    assert {("man", "남자가"), ("guitar", "기타를")} <= {
        (link.left.text, link.right.text) for link in explanation.links
    }


def test_korsts_dev_floor(model, data):
    result = evaluate(*read_rated_pairs(data / "korsts" / "sts-dev.tsv"), model)
    assert result.spearman > {"fast": 0.855, "accurate": 0.865}[model.name]
    assert result.mae < 0.125


def test_penalties_fade_in_long_texts(fast):
    days = [
        f"On day {day} the crew {'did not sail' if day % 3 else 'sailed'} to port {day * 7}."
        for day in range(99)
    ]
    parts = fast.explain(" ".join(days[:80]), " ".join(reversed(days[20:]))).parts
    assert -0.15 < sum(share for share in parts.values() if share < 0) < 0
