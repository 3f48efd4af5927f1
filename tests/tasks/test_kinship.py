import pytest

from samesay.tasks.kinship import find_kin


def loners(texts):
    return [at for at, bits in enumerate(find_kin(texts, lambda count: None)) if not bits.any()]


def test_texts_that_repeat_no_other_are_found():
    texts = ["제주 맛집 3곳", "제주 맛집 4곳", "서울 야경 명소", "", "부산 해운대 숙박", "부산 해운대 숙박"]
    assert loners(texts) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "pair",
    [
        "어떤 결제 수단을 사용할 수 있나요? | 어떤결제수단을사용할수있나요",
        "신용카드 비밀번호를 바꾸고 싶어요 | 신용 카드 비밀번오를 변경하고 싶습니다",
        "Could you cancel my 2kg flour order? | cancel my 2000 g flour ordr",
        "The dog chased the squirrel | The squirrel was chased by the dog",
        "남자 두 명이 소파에 앉았다 | 두 남성이 소파에 앉았어요",
    ],
)
def test_repeats_have_a_bit_in_common(pair):
    ours, theirs = find_kin(pair.split(" | "), lambda count: None)
    assert (ours & theirs).any()
