import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.language import find_amounts, respell_amounts
from samesay.language.amounts import may_hold_amount
from samesay.language.units import NAMED

# The spellings on a line are one amount, and no two lines are.
EQUAL = """
    2kg | 2000 g | 2 kilograms | 2킬로
    2g | 2그램
    90 minutes | an hour and a half | 1.5 hours | 1시간 30분 | 한 시간 반 | 1 hour and 30 minutes
    90 days | 90일
    30분 | 반 시간 | half an hour
    1년 | 12개월 | a year | twelve months
    $20 | 20 dollars | 20달러 | twenty bucks
    €20 | 20 euros
    5천만 원 | 50,000,000원 | 50 million won | ₩50000000
    5만 원 이상 | at least 50000 won | 최소 오만 원
    5만 원 이하 | up to 50,000 won | 5만 원까지
    영하 5도 | -5°c | minus 5 degrees
    5도 | 5 degrees
    오후 6시 | 18:00 | 6 pm | 저녁 여섯 시 | 6 o'clock in the evening
    오전 6시 | 06:00 | 6am
    3월 5일 | march 5 | 5th of march
    5월 3일 | may 3rd
    2024-03-05 | 2024년 3월 5일 | march 5, 2024
    1~3일 | 1-3 days | 1 to 3 days
    3영업일 | 3 business days
    사흘 | 3일 | three days
    내일 | tomorrow
    평일 | 월~금 | weekdays"""
GROUPS = [line.strip().split(" | ") for line in EQUAL.strip().splitlines()]


def meaning(text):
    return frozenset((found.value, found.unit, found.bound, found.business) for found in find_amounts(text))


@pytest.mark.parametrize("spellings", GROUPS, ids=lambda spellings: spellings[-1])
def test_spellings_of_one_amount_agree(spellings):
    assert [meaning(text) for text in spellings] == [meaning(spellings[0])] * len(spellings)
    assert all(any(map(may_hold_amount, text.split())) for text in spellings)


def test_different_amounts_differ():
    assert len({meaning(spellings[0]) for spellings in GROUPS} - {frozenset()}) == len(GROUPS)


def test_no_named_amount_is_passed_over():
    assert [name for name in NAMED if not any(map(may_hold_amount, name.split()))] == []


@pytest.mark.parametrize(
    "text", ["안내일정", "다음 주문", "you may go", "네 알겠습니다", "열이 나요", "once upon"]
)
def test_words_that_only_look_like_amounts(text):
    assert find_amounts(text) == ()


@given(st.integers(1, 500), st.integers(1, 59))
def test_hours_and_minutes_are_respelt_as_minutes(hours, minutes):
    text = f"약 {hours}시간 {minutes}분 걸려요"
    assert respell_amounts([text]) == {0: [(2, len(text) - 4, f"{hours * 60 + minutes}분")]}


def test_respelling_leaves_rates_ranges_and_ordinals():
    texts = ["twice a day, 1-3 days, on the third floor, every week", "", "2000g or $20"]
    assert respell_amounts(texts) == {2: [(0, 5, "2 kg"), (9, 12, "20 dollars")]}


def test_a_text_is_respelt_alike_alone_and_among_others():
    texts = [spelling.lower() for spellings in GROUPS for spelling in spellings] + ["2", "kg", "a", "day"]
    alone = {at: edits for at, text in enumerate(texts) if (edits := respell_amounts([text]).get(0))}
    assert respell_amounts(texts) == alone
    assert len(alone) > 20


def test_an_emoji_does_not_hide_an_english_amount():
    assert respell_amounts(["two hours 🙂"]) == {0: [(0, 9, "2 hours")]}


def test_a_dash_before_a_sign_is_no_second_sign():
    assert [amount.written for amount in find_amounts("--1 kg")] == ["-1"]
