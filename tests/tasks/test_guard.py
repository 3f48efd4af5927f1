"""The sentences are written for these tests, and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.tasks.guard import find_difference, find_loners

DIFFERENT = {
    "negation": """
        Pets are allowed | Pets aren't allowed
        I have been to Rome | I have never been to Rome
        The invoice is paid | The invoice is unpaid
        The card is valid abroad | The card is invalid abroad
        The drug is harmful | The drug is harmless
        He agreed to sign the lease | He refused to sign the lease
        She can hear the speaker | She can barely hear the speaker
        Tom came but Ann didn't come | Tom didn't come but Ann came
        I want a burger with cheese and no onions | I want a burger with onions and no cheese
        주차가 됩니다 | 주차가 안 됩니다
        로그인이 돼요 | 로그인이 안돼요
        이 영화 재밌다 | 이 영화 안재밌다
        오늘 밥 먹었어 | 오늘 밥 안먹었어
        창문을 열어 주세요 | 창문을 열지 마세요
        환불이 가능합니다 | 환불이 불가능합니다
        직원이 친절했어요 | 직원이 불친절했어요
        회원 주문입니다 | 비회원 주문입니다
        결제 완료 상태입니다 | 결제 미완료 상태입니다
        주차는 되고 흡연은 안 됩니다 | 주차는 안 되고 흡연은 됩니다""",
    "number": """
        Gate 12 is open | Gate 21 is open
        I need two tickets | I need three tickets
        I need one ticket | I need a dozen tickets
        Take it twice a day | Take it once a day
        It is on the third floor | It is on the fourth floor
        Delivery takes 3 days | Delivery takes 3 weeks
        The fee is $20 | The fee is €20
        It is -5 outside | It is 5 outside
        We won 3-1 | We won 1-3
        Install version 1.10 | Install version 1.1
        Dial extension 007 | Dial extension 7
        It is due on 01/02/2024 | It is due on 02/01/2024
        3만 원을 보냈어요 | 8만 원을 보냈어요
        삼만 원을 보냈어요 | 오만 원을 보냈어요
        커피 두 잔 주세요 | 커피 세 잔 주세요
        커피 한 잔 주세요 | 커피 두 잔 주세요
        배송이 이틀 걸려요 | 배송이 사흘 걸려요
        회의는 3시에 시작합니다 | 회의는 3시 반에 시작합니다
        첫 번째 파일을 열어줘 | 두 번째 파일을 열어줘
        10분 뒤에 알려줘 | 10초 뒤에 알려줘
        이천 원이에요 | 이만 원이에요
        3월 5일에 만나요 | 5월 3일에 만나요""",
    "date": """
        The meeting is on Monday | The meeting is on Tuesday
        the shop reopens in march | the shop reopens in may
        May 5 is the deadline | June 5 is the deadline
        It ships today | It ships tomorrow
        Call me next week | Call me this week
        Wake me at 7 am | Wake me at 7pm
        회의는 월요일입니다 | 회의는 목요일입니다
        내일 날씨 알려줘 | 모레 날씨 알려줘
        다음 주에 갈게요 | 이번주에 갈게요
        오전 9시에 깨워줘 | 오후 9시에 깨워줘
        작년 매출 보고서 | 올해 매출 보고서""",
    "name": """
        Send the report to Alice | Send the report to Alicia
        Mark approved the budget | Bill approved the budget
        Rose is on leave | Grace is on leave
        book a flight to paris | book a flight to london
        book a flight to kalamazoo | book a flight to timbuktu
        Forward it to the manager | Forward it to the manager and Priya
        Go to gate A | Go to gate B
        I teach C | I teach C++
        Seat 12A is free | Seat 12C is free
        I bought an iPhone | I bought an iPhone Pro
        Mail it to kim@example.com | Mail it to lee@example.com
        Apple Shares Jump After Earnings | Amazon Shares Jump After Earnings
        김민수 씨가 승진했습니다 | 김민지 씨가 승진했습니다
        박지원 님께 전달해 주세요 | 이지원 님께 전달해 주세요
        김하은에게 전화해줘 | 김하율에게 전화해줘
        지혜한테 연락했어 | 은혜한테 연락했어
        이 과장님이 승인했습니다 | 정 과장님이 승인했습니다
        서울 지점 영업시간이 궁금해요 | 부산 지점 영업시간이 궁금해요
        강남역에서 만나요 | 선릉역에서 만나요
        국민은행 계좌로 보내주세요 | 우리은행 계좌로 보내주세요
        현대 주가가 올랐다 | 기아 주가가 올랐다
        请把文件发给王伟 | 请把文件发给李伟""",
    "roles": """
        The dog chased the cat | The cat chased the dog
        The dog chased the cat | The dog was chased by the cat
        The dog bit the postman | The dog was bitten by the postman
        The dog chased the cat | The cat pursued the dog
        I owe you money | You owe me money
        She thanked him | He thanked her
        Tom gave Ann a book | Ann gave Tom a book
        Flights from Boston to Denver | Flights from Denver to Boston
        Flights from Boston to Denver | Flights to Boston from Denver
        Move it from savings to checking | Move it from checking to savings
        Ann told Tom that Ann won | Ann told Tom that Tom won
        It was cut by Ann and produced by Tom | It was produced by Ann and edited by Tom
        Tom was fired | Tom fired
        My mother's doctor called | My doctor's mother called
        Tea is cheaper than coffee | Coffee is cheaper than tea
        Tea is cheaper than coffee | Compared with tea, coffee is cheaper
        Who did Tom call? | Who called Tom?
        원화를 달러로 바꿔줘 | 달러를 원화로 바꿔줘
        A팀이 B팀을 이겼다 | B팀이 A팀을 이겼다
        Convert USD to KRW | Convert KRW to USD
        We have 3 dogs and 2 cats | We have 3 cats and 2 dogs
        Yesterday the landlord sued the tenant | The tenant sued the landlord yesterday
        경찰이 도둑을 잡았다 | 도둑이 경찰을 잡았다
        경찰이 도둑을 잡았다 | 경찰을 도둑이 잡았다
        경찰이 도둑을 잡았다 | 경찰이 도둑에게 잡혔다
        민수가 영희에게 돈을 보냈다 | 영희가 민수에게 돈을 보냈다
        민수는 영희한테도 말했다 | 영희는 민수한테도 말했다
        민수가 영희 좋아해 | 영희가 민수 좋아해
        내가 너를 도왔잖아 | 네가 나를 도왔잖아
        난 널 믿어 | 넌 날 믿어
        서울에서 부산까지 얼마예요 | 부산에서 서울까지 얼마예요
        서울 부산 기차표 | 부산 서울 기차표
        형이 동생보다 키가 크다 | 동생이 형보다 키가 크다
        엄마의 친구가 왔다 | 친구의 엄마가 왔다
        사장이 고소했다 | 사장이 고소당했다
        아빠가 요리하고 엄마가 청소했다 | 엄마가 요리하고 아빠가 청소했다""",
    "opposite": """
        Turn on the kitchen light | Turn off the kitchen light
        Prices rose sharply | Prices fell sharply
        He signed the form | She signed the form
        Come before 5 | Come after 5
        Tom bought the car | Tom sold the car
        build passed ✅ | build passed ❌
        거실 불 켜줘 | 거실 불 꺼줘
        신청이 승인되었습니다 | 신청이 반려되었습니다
        3만 원 이상 무료 | 3만 원 이하 무료""",
    "word": f"""
        She asked the delivery fee for a large sofa | She asked the delivery fee for a large table
        Hope called about the invoice | Faith called about the invoice
        ㅇㅇ | ㄴㄴ
        추석 배송 일정 | 명절 배송 일정
        고객이 소파의 배송 비용을 문의했습니다 | 고객이 식탁의 배송 비용을 문의했습니다
        {"The board met and talked. " * 200} Guitar | {"The board met and talked. " * 200} Piano
        {"회의 기록입니다. " * 400} 끝 | {"회의 기록입니다. " * 400} 보류""",
    "language": "The dog chased the cat | 고양이가 개를 쫓았다",
}
SAME = """
    A man is playing the guitar. | The man plays a guitar
    How do I reset my password? | how can i reset my password
    I can't log in | I cannot log in
    Venezuela expels three U.S. diplomats | Venezuela Expels 3 US Diplomats
    It costs 30,000 won | It costs thirty thousand won
    China's rover lands | Chinese rover lands
    He came 3rd | He came third
    The dog chased the cat | The cat was chased by the dog
    Flights from Boston to Denver | Flights to Denver from Boston
    Tom and Ann met on Monday | Ann and Tom met on Monday
    In 2015, she moved to Seoul | She moved to Seoul in 2015
    One man is cooking | A man is cooking
    A dog jumps over a chain | A dog leaps over a chain
    비밀번호를 바꾸고 싶어요 | 비밀번호를 변경하고 싶습니다
    3만 원을 보냈어요 | 30,000원을 보냈습니다
    뜨거운 물이 안 나와요 | 뜨거운 물이 나오지 않아요
    경찰이 도둑을 잡았다 | 도둑을 경찰이 잡았다
    배송 조회 부탁드립니다 | 배송 조회 부탁드려요
    주소를 바꿉니다 | 주소를 바꿔요
    민수와 영희가 만났다 | 영희와 민수가 만났다
    김민수 씨가 승진했어요 | 김민수씨가 승진했습니다
    근처에 유료주차장이 있습니다 | 근처에 유료 주차장이 있어요
    다음주 월요일에 만나요 | 다음 주 월요일에 만나자
    한 남자가 기타를 치고 있다 | 남자가 기타를 친다
    정말 재밌어요ㅋㅋㅋ | 정말 재밌어요!!"""


def pairs(lines):
    return [tuple(line.strip().split(" | ")) for line in lines.strip().splitlines()]


@pytest.mark.parametrize(
    ("kind", "left", "right"),
    [(kind, *pair) for kind, lines in DIFFERENT.items() for pair in pairs(lines)],
    ids=lambda text: text[:30],
)
def test_a_difference_is_found_from_either_side(kind, left, right):
    assert find_difference(left, right) == find_difference(right, left) == kind


@pytest.mark.parametrize(("left", "right"), pairs(SAME))
def test_rewording_is_no_difference(left, right):
    assert find_difference(left, right) is find_difference(right, left) is None


@given(st.text(max_size=40) | st.text("안못가을은이 김민수3만원by's.A-", max_size=30), st.text(max_size=20))
def test_any_text_can_be_read(text, other):
    assert find_difference(text, text) is None
    assert find_difference(f"7 {text}", f"8 {other}") is not None
    find_difference(text, text + other)


def test_the_longest_texts_are_read_at_once():
    for unit in ("가", "a", "a@", "안 ", "1 ", "나는", "A. "):
        text = unit * (49_000 // len(unit))
        assert find_difference(text, f"{text} Zed") is not None


PIECES = """좋은 영화 서울 서울에서 김민수 김 민수 씨 내일 안 재밋엇당 ㅋ
    Tom Syria Syrians X-Men Xmen U.S. US 3 three films Film"""


@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=3).map(" ".join), min_size=1, max_size=25))
def test_a_loner_differs_from_every_other_text(texts):
    for at in find_loners(texts, lambda count: None).nonzero()[0]:
        assert all(find_difference(texts[at], other) for other in texts[:at] + texts[at + 1 :])


def test_loners_are_found():
    texts = [
        "서울 맛집",
        "서울맛집 추천",
        "부산 맛집",
        "맛집 3곳",
        "맛집 4곳",
        "맛집 3곳 추천",
        "제주 맛집",
        "제주 맛집",
    ]
    assert find_loners(texts, lambda count: None).nonzero()[0].tolist() == [2, 4]
