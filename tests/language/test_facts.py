"""The sentences are written for these tests, and model-labelled."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.language import CONFLICTS, FACTS, conflicts, count_negations, read_facts

FOUND = {
    "amount": """
        예금은 5천만 원까지 보호됩니다 | 예금은 5천만 달러까지 보호됩니다
        8명 이상 예약 가능 | 8명 이하 예약 가능
        it takes 90 minutes | it takes 90 days
        수익률+3% | 수익률-3%
        open at 7 am | open at 7 pm
        i need one seat | i need two seats""",
    "lone_amount": "환불해 주세요 | 3만 원 환불해 주세요",
    "negation": """
        주차가 됩니다 | 주차가안됩니다
        pets are allowed | pets aren't allowed""",
    "tense": """
        the refund was processed | the refund will be processed
        the gym is open | the gym was open
        부산에 삽니다 | 부산에 살았습니다
        서류를 보냈습니다 | 서류를 보내겠습니다""",
    "mood": """
        카드를 정지했어요 | 카드를 정지해 주세요
        환불이 됐나요? | 환불이 됐어요
        guests can smoke | guests must smoke
        서명해도 돼요? | 서명해야 돼요?
        i closed my account | please close my account""",
    "opposite": """
        불 켜줘 | 불 꺼줘
        go to gate b | go to gate c
        사이즈 m 주세요 | 사이즈 xl 주세요
        현금만 받아요 | 현금도 받아요
        trains to rome | trains from rome
        달러에서 원화로 환전 | 원화에서 달러로 환전
        i lost my debit card | i lost my credit card""",
    "same_amounts": """
        it takes an hour and a half | 90분 걸려요
        오후 6시에 닫아요 | 18:00에 닫아요
        30일 안에 | 한 달 안에""",
    "addition": """
        주문 취소해 주세요 | 주문 부분 취소해 주세요
        갤럭시 버즈 | 갤럭시 버즈+
        change my address | change my billing address
        adults can enter | only adults can enter
        close my account | close my joint account""",
    None: """
        환불 | 환불 방법
        you need to restart it | you should restart it
        my card is blocked | my card was blocked
        a boy falls off his bike | the boy fell off his bike
        택배가 안 와요 | 택배가 안 왔어요
        앱에서 신청해요 | 앱으로 신청해요
        trains from rome to milan | trains to milan from rome
        jo katz left oslo for york as a poor, ill boy | jo katz left oslo for york city as a poor, ill boy
        cancel my order | hello, please cancel my order quickly
        환불 되나요? | 환불받고 싶어요
        환불 되나요? | 환불 안 되나요?
        환불 방법 | 환불을 못 받았어요
        이체 수수료는 무료입니다 | 이체 수수료가 없습니다
        비밀번호를 잊어버렸어요 | 비밀번호를 바꾸고 싶어요
        the room is not clean | the room is dirty
        my card is not working | my card stopped working""",
}


@pytest.mark.parametrize(
    ("kind", "line"),
    [(kind, line.strip()) for kind, lines in FOUND.items() for line in lines.strip().splitlines()],
)
def test_only_the_true_conflict_is_found(kind, line):
    facts = read_facts(line.split(" | "))
    for found in conflicts(facts, facts, np.array([0, 1]), np.array([1, 0])):
        assert [name for name, holds in zip(CONFLICTS, found, strict=True) if holds] == [kind] * bool(kind)


WORDS = "안 못 돼요 했어요 주세요 3 만 원 이상 한 개 ? not was will open close 5 kg one may . 오후 시".split()


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join), max_size=6))
def test_conflicts_are_symmetric_and_independent_of_the_batch(texts):
    facts = read_facts(texts)
    assert {name: (array.dtype, array.shape) for name, array in facts.items()} == {
        name: (kind, (len(texts), width)) for name, (kind, width) in FACTS.items()
    }
    rows, columns = np.indices((len(texts), len(texts))).reshape(2, -1)
    found = conflicts(facts, facts, rows, columns)
    assert (found == conflicts(facts, facts, columns, rows)).all()
    assert not np.delete(found[rows == columns], CONFLICTS.index("same_amounts"), axis=1).any()
    for row, column, expected in zip(rows, columns, found, strict=True):
        first = np.array([0])
        assert (
            conflicts(read_facts([texts[row]]), read_facts([texts[column]]), first, first) == expected
        ).all()


def test_negations_are_counted():
    assert count_negations(read_facts(["", "안 되고 없어요", "it is not"])).tolist() == [0, 2, 1]
