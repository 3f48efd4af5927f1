"""What the shipped models must notice, and floors under their accuracy."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import samesay
from samesay.evaluation import evaluate, read_rated_pairs
from samesay.meaning.stored import SHIPPED


@pytest.fixture(scope="module", params=["instant", "fast", "accurate"])
def model(request):
    return samesay.load(request.param)


def read_cases(data, name):
    with (data.parent / "cases" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


@pytest.mark.parametrize(
    ("text", "reordered", "swapped"),
    [
        ("개가 사람을 물었다", "사람을 개가 물었다", "사람이 개를 물었다"),
        ("철수가 미영에게 꽃을 건넸다", "미영에게 철수가 꽃을 건넸다", "미영이 철수에게 꽃을 건넸다"),
        ("The dog bit the man", "The man was bitten by the dog", "The man bit the dog"),
        ("A cat scratched the vet", "The vet was scratched by a cat", "The vet scratched a cat"),
        ("The nurse thanked Omar today", "Today the nurse thanked Omar", "Omar thanked the nurse today"),
    ],
)
def test_swapped_roles_cost_more_than_order(model, text, reordered, swapped):
    explanation = model.explain(text, swapped)
    # "Bit" and "bitten" are not read as quite one word.
    least, margin = (0.65, 0.1) if "bitten" in reordered else (0.75, 0.15)
    assert model.score(text, reordered) > max(least, explanation.score + margin)
    assert explanation.parts["word order"] < -0.03


@pytest.mark.parametrize(
    ("text", "changed", "part", "words"),
    [
        ("주차가 됩니다", "주차가 안 됩니다", "negation", {"안"}),
        ("Pets are allowed", "Pets aren't allowed", "negation", {"aren't"}),
        ("3만 원을 보냈어요", "8만 원을 보냈어요", "numbers", {"3만 원을", "8만 원을"}),
        ("Gate 12 is open for boarding", "Gate 21 is open for boarding", "numbers", {"12", "21"}),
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
    assert result.spearman > {"instant": 0.82, "fast": 0.855, "accurate": 0.87}[model.name]
    assert result.mae < {"instant": 0.15, "fast": 0.135, "accurate": 0.13}[model.name]


def test_penalties_fade_in_long_texts(fast):
    days = [
        f"On day {day} the crew {'did not sail' if day % 3 else 'sailed'} to port {day * 7}."
        for day in range(99)
    ]
    parts = fast.explain(" ".join(days[:80]), " ".join(reversed(days[20:]))).parts
    assert -0.15 < sum(share for share in parts.values() if share < 0) < 0


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("please cancel my subscription", "PLEASE CANCEL MY SUBSCRIPTION"),
        ("주문 취소하고 싶어요", "주문취소하고싶어요"),
        ("배송 문의", "[배송 문의]"),
        ("It takes 90 minutes", "It takes an hour and a half"),
    ],
)
def test_how_a_text_is_typed_changes_nothing(model, text, typed):
    assert model.score(text, typed) > 0.99
    assert model.score(text, "환불 기간") == model.score(typed, "환불 기간")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("5천만 원", "5천만 달러"),
        ("만 19세 이상만 가입할 수 있습니다", "만 19세 이하만 가입할 수 있습니다"),
        ("The parcel was sent", "The parcel will be sent"),
        ("갤럭시 S24 256GB", "갤럭시 S24 울트라 256GB"),
    ],
)
def test_texts_in_conflict_score_under_0_8(model, left, right):
    assert model.score(left, right) < 0.8


def test_everyday_questions_find_their_entry(model):
    with (Path(__file__).parents[2] / "examples" / "faq.csv").open(encoding="utf-8", newline="") as file:
        entries = [question for question, _ in csv.reader(file)][1:]
    asked = {
        "택배가 언제 도착하나요?": "배송은 얼마나 걸리나요?",
        "비번 까먹음": "비밀번호를 잊어버렸어요",
        "방금 산거 캔슬할게요": "주문을 취소할 수 있나요?",
        "물건이 깨져서 왔는데요": "상품이 파손되어 왔어요",
        "계정 없애고 싶어요": "회원 탈퇴는 어떻게 하나요?",
    }
    assert [entries[best] for best in model.matrix(list(asked), entries).argmax(axis=1)] == [*asked.values()]


def test_everyday_triplets(model, data):
    _, anchors, closer, farther = zip(*read_cases(data, "triplets.tsv"), strict=True)
    right = np.mean(model.score(anchors, closer) > model.score(anchors, farther))
    assert right >= {"instant": 0.75, "fast": 0.8, "accurate": 0.85}[model.name]


@pytest.mark.parametrize(("name", "megabytes"), [("fast", 40), ("instant", 20)])
def test_the_small_models_fit_and_need_nothing_else(name, megabytes, tmp_path):
    assert sum(path.stat().st_size for path in (SHIPPED / name).rglob("*")) <= megabytes * 10**6
    script = f"import samesay, sys; samesay.score(['a b'] * 999, ['b c'] * 999, '{name}')"
    script += "; print(*sys.modules)"
    empty = {"HF_HUB_CACHE": str(tmp_path), "SAMESAY_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | empty, capture_output=True, check=True
    )
    assert not {b"numba", b"onnx", b"huggingface_hub"} & set(done.stdout.split())
    assert not list(tmp_path.iterdir())


def test_korean_without_spaces_is_linked_word_by_word(fast):
    explanation = fast.explain("주문취소하고싶어요", "주문 취소하고 싶어요")
    assert [link.left.text for link in explanation.links] == ["주문", "취소하고", "싶어요"]
    assert not explanation.unmatched


def test_amounts_are_linked_only_if_they_are_equal(fast):
    changed, same = (
        fast.explain("It takes an hour and a half", f"It takes 90 {unit}") for unit in ("days", "minutes")
    )
    assert [link.right.text for link in changed.links] == ["It", "takes"]
    assert not same.unmatched
