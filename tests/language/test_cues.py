"""Negations, numbers and roles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.language.korean.stems import cut
from samesay.language.numbers import find_numbers
from samesay.language.reading import find_negations
from samesay.language.roles import Role, stem_and_role


@pytest.mark.parametrize(
    "text",
    "주차가 안 됩니다|결제가안돼요|안먹어|못 가요|가지 못했다|좋지 않다|자리가 없어요"
    "|학생이 아닙니다|열지 마세요"
    "|열지마|환불 불가|Pets aren't allowed|I don’t know"
    "|it doesnt work|NEVER again|no sugar|coffee without milk".split("|"),
)
def test_one_negation(text):
    assert len(find_negations(text)) == 1


@pytest.mark.parametrize(
    "text",
    "안내 데스크|안녕하세요|방 안에 있다|불안해요|제안되었다|잘못 보냈어요|연못이 깊다"
    "|커피 아니면 차|오지 마을|편안한 방|a notable note|room No. 5|I know|the front".split("|"),
)
def test_no_negation(text):
    assert find_negations(text) == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("3만 원, 30,000원, 삼만 원, thirty thousand", ["30000"] * 4),
        ("1억 2천만 원", ["120000000"]),
        ("2만5000원", ["25000"]),
        ("Gate 12 and twenty-one", ["12", "21"]),
        ("1.5 million or 2.50", ["1500000", "2.5"]),
        ("it is -5 on 2024-03-01", ["-5", "2024", "3", "1"]),
        ("김밥 두 줄, 열두 개, 세명", ["2", "12", "3"]),
        ("이번 사원은 한국 세계 네이버 someone", []),
        ("12345678901234567891", ["12345678901234567891"]),
    ],
)
def test_numbers_by_value(text, values):
    assert [number.value for number in find_numbers(text)] == values


@given(st.integers(0, 10**12))
def test_digits_commas_and_korean_units_agree(number):
    groups = zip((number // 10**8, number // 10**4 % 10**4, number % 10**4), ("억", "만", ""), strict=True)
    korean = "".join(f"{group}{unit}" for group, unit in groups if group) or "0"
    assert [found.value for found in find_numbers(f"{number} {number:,} {korean}원")] == [str(number)] * 3


@given(
    st.text(
        st.sampled_from("먹켜받가어요주는을다했잇")
        | st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3),
        max_size=70,
    )
)
def test_no_syllable_is_lost_in_cutting(run):
    assert sum(unit.length for unit in cut(run)) == len(run)


def test_particles_give_roles():
    assert stem_and_role("사람을") == ("사람", Role.OBJECT)
    assert stem_and_role("친구에게서") == ("친구", Role.SOURCE)
    assert stem_and_role("Paris가") == ("paris", Role.SUBJECT)
    assert stem_and_role("And") == ("and", Role.CONNECTOR)
