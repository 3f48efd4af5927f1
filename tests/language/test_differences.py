"""The sentences are written for these tests, and model-labelled."""

import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay import Difference, InputError, Span, differences
from samesay.language.differing import say_the_same
from samesay.text import normalise

CASES = Path(__file__).parents[3] / "shared" / "cases" / "pairs.tsv"

DIFFERENT = {
    "negation": """
        You must not wait | You do not have to wait
        기다릴 수 없어요 | 안 기다릴 수 있어요
        Pets are allowed | Pets aren't allowed
        I have been to Rome | I have never been to Rome
        The card is valid abroad | The card is invalid abroad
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
        주차는 되고 흡연은 안 됩니다 | 주차는 안 되고 흡연은 됩니다""",
    "number": """
        3만 원 이상 무료 | 3만 원 이하 무료
        see https://example.com/item/17 | see https://example.com/item/18
        Gate 12 is open | Gate 21 is open
        I need two tickets | I need three tickets
        I need one ticket | I need a dozen tickets
        Take it twice a day | Take it once a day
        It is on the third floor | It is on the fourth floor
        Delivery takes 3 days | Delivery takes 3 weeks
        The fee is $20 | The fee is €20
        Balance: $50 | Balance: -$50
        It is -5 outside | It is 5 outside
        Install version 1.10 | Install version 1.1
        Dial extension 007 | Dial extension 7
        3만 원을 보냈어요 | 8만 원을 보냈어요
        삼만 원을 보냈어요 | 오만 원을 보냈어요
        커피 두 잔 주세요 | 커피 세 잔 주세요
        커피 한 잔 주세요 | 커피 두 잔 주세요
        배송이 이틀 걸려요 | 배송이 사흘 걸려요
        첫 번째 파일을 열어줘 | 두 번째 파일을 열어줘
        10분 뒤에 알려줘 | 10초 뒤에 알려줘
        이천 원이에요 | 이만 원이에요""",
    "date": """
        3월 5일에 만나요 | 5월 3일에 만나요
        회의는 3시에 시작합니다 | 회의는 3시 반에 시작합니다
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
        Ann told Tom that Ann won | Ann told Tom that Tom won
        Send the report to Alice | Send the report to Alicia
        book a flight to paris | book a flight to london
        Forward it to the manager | Forward it to the manager and Priya
        Go to gate A | Go to gate B
        A동 입구 | B동 입구
        Seat 12A is free | Seat 12C is free
        I bought an iPhone | I bought an iPhone Pro
        Mail it to anna@shop.com | Mail it to anne@shop.com
        Mail it to kim@example.com | Mail it to lee@example.com
        김민수 씨가 승진했습니다 | 김민지 씨가 승진했습니다
        김하은에게 전화해줘 | 김하율에게 전화해줘
        서울 지점 영업시간이 궁금해요 | 부산 지점 영업시간이 궁금해요""",
    "roles": """
        It is due on 01/02/2024 | It is due on 02/01/2024
        We won 3-1 | We won 1-3
        The dog chased the cat | The cat chased the dog
        The dog chased the cat | The dog was chased by the cat
        The dog chased the cat | The cat pursued the dog
        Only Tom signed the form | Tom signed only the form
        Sign and then pay | Pay and then sign
        형만 동생을 불렀다 | 형은 동생만 불렀다
        친구에게는 보냈어요 | 친구는 보냈어요
        언니랑 통화했어요 | 언니가 통화했어요
        I owe you money | You owe me money
        She thanked him | He thanked her
        Tom gave Ann a book | Ann gave Tom a book
        Flights from Boston to Denver | Flights from Denver to Boston
        Flights from Boston to Denver | Flights to Boston from Denver
        Move it from savings to checking | Move it from checking to savings
        Top up my wallet | Top up by wallet
        Tom was fired | Tom fired
        My mother's doctor called | My doctor's mother called
        Tea is cheaper than coffee | Coffee is cheaper than tea
        Who did Tom call? | Who called Tom?
        원화를 달러로 바꿔줘 | 달러를 원화로 바꿔줘
        A팀이 B팀을 이겼다 | B팀이 A팀을 이겼다
        Convert USD to KRW | Convert KRW to USD
        We have 3 dogs and 2 cats | We have 3 cats and 2 dogs
        Yesterday the landlord sued the tenant | The tenant sued the landlord yesterday
        경찰이 도둑을 잡았다 | 도둑이 경찰을 잡았다
        경찰이 도둑을 잡았다 | 경찰을 도둑이 잡았다
        민수가 영희에게 돈을 보냈다 | 영희가 민수에게 돈을 보냈다
        민수는 영희한테도 말했다 | 영희는 민수한테도 말했다
        민수가 영희 좋아해 | 영희가 민수 좋아해
        내가 너를 도왔잖아 | 네가 나를 도왔잖아
        서울에서 부산까지 얼마예요 | 부산에서 서울까지 얼마예요
        서울 부산 기차표 | 부산 서울 기차표
        형이 동생보다 키가 크다 | 동생이 형보다 키가 크다
        엄마의 친구가 왔다 | 친구의 엄마가 왔다
        아빠가 요리하고 엄마가 청소했다 | 엄마가 요리하고 아빠가 청소했다""",
    "opposite": """
        The drug is harmful | The drug is harmless
        The invoice is paid | The invoice is unpaid
        Turn on the kitchen light | Turn off the kitchen light
        Come before 5 | Come after 5
        Tom bought the car | Tom sold the car
        거실 불 켜줘 | 거실 불 꺼줘
        신청이 승인되었습니다 | 신청이 반려되었습니다""",
    "word": f"""
        Delete the file | Delete the files
        Pay the parking fee | Pay the park fee
        A photo of the driver | A photo for the driver
        Someone can see it | Anyone can see it
        Cancel any order | Cancel my order
        Send the card | Send the thank you card
        Order the Hello Kitty mug | Order the Kitty mug
        Hi all my cards are blocked | My cards are blocked
        Take 1/2 tablet | Take 1-2 tablet
        I can't log in | I couldn't log in
        You may not enter | You might not enter
        It is not quite ready | It is not ready
        The account is unlocked | The account is unblocked
        내일로 변경해 주세요 | 내일 변경해 주세요
        카드로 충전해 주세요 | 카드 충전해 주세요
        5일까지 제출 | 5일 이내 제출
        제주도에 가 봤어요 | 제주도에 갔어요
        다 안 왔어요 | 다는 안 왔어요
        주문하라고 했어요 | 주문했어요
        오냐고 물었어요 | 오라고 물었어요
        Pay it to Tom | Pay it for Tom
        The driver's arriving | The driver's arrived
        Is there a damage fee? | Is there a damaged fee?
        Cable 6' long | Cable 6" long
        한영 번역 | 영한 번역
        세금 환급 | 세금 환불
        build passed ✅ | build passed ❌
        Few guests left | A few guests left
        I got some of the boxes | I got the boxes
        Remove some files | Remove the files
        I like this one | I like that one
        It rained so we left | It rained but we left
        The pen is in the drawer | The pen is on the drawer
        She left Rome | She left for Rome
        The fan is on | The fan is in
        She wants me to pay | She wants to pay
        They walked into the park | They walked in the park
        제 주소로 보내요 | 그 주소로 보내요
        책을 읽어 봤어요 | 책을 읽고 있었어요
        About 20 guests | 20 guests
        배송 :) | 배송 :(
        품질 | 품질 👎
        책상 위에 뒀어요 | 책상 안에 뒀어요
        바빠서 갔어요 | 바쁘지만 갔어요
        어디 왔어요? | 어디서 왔어요?
        아이가 먹게 했어요 | 아이가 먹었어요
        He signed the form | She signed the form
        Prices rose sharply | Prices fell sharply
        사장이 고소했다 | 사장이 고소당했다
        난 널 믿어 | 넌 날 믿어
        경찰이 도둑을 잡았다 | 경찰이 도둑에게 잡혔다
        Tea is cheaper than coffee | Compared with tea, coffee is cheaper
        It was cut by Ann and produced by Tom | It was produced by Ann and edited by Tom
        The dog bit the postman | The dog was bitten by the postman
        请把文件发给王伟 | 请把文件发给李伟
        현대 주가가 올랐다 | 기아 주가가 올랐다
        국민은행 계좌로 보내주세요 | 우리은행 계좌로 보내주세요
        강남역에서 만나요 | 선릉역에서 만나요
        이 과장님이 승인했습니다 | 정 과장님이 승인했습니다
        지혜한테 연락했어 | 은혜한테 연락했어
        박지원 님께 전달해 주세요 | 이지원 님께 전달해 주세요
        Apple Shares Jump After Earnings | Amazon Shares Jump After Earnings
        I teach C | I teach C++
        book a flight to kalamazoo | book a flight to timbuktu
        Rose is on leave | Grace is on leave
        Mark approved the budget | Bill approved the budget
        결제 완료 상태입니다 | 결제 미완료 상태입니다
        She can hear the speaker | She can barely hear the speaker
        He agreed to sign the lease | He refused to sign the lease
        She asked the delivery fee for a large sofa | She asked the delivery fee for a large table
        Hope called about the invoice | Faith called about the invoice
        ㅇㅇ | ㄴㄴ
        a wireless mouse | a silent mouse
        주문 취소해 주세요 | 주문 취소 철회해 주세요
        코카콜라 355ml | 코카콜라 제로 355ml
        What is a token? | What does a token do?
        별점 ★★★★★ | 별점 ★
        Send my form | Send your form
        The lid is loose | The lid is loose. Send another.
        왼발이 아파요 | 왼손이 아파요
        추석 배송 일정 | 명절 배송 일정
        고객이 소파의 배송 비용을 문의했습니다 | 고객이 식탁의 배송 비용을 문의했습니다
        {"The board met and talked. " * 200} Guitar | {"The board met and talked. " * 200} Piano
        {"회의 기록입니다. " * 400} 끝 | {"회의 기록입니다. " * 400} 보류""",
    "tense": """
        The refund was processed | The refund will be processed
        It has been sent | It is being sent
        I paid and it ships | I paid and it shipped
        I called 김민수 | I call 김민수
        The page is loading | The page is loaded
        The claim is being reviewed | The claim is reviewed
        읽은 책 | 읽는 책
        배송되는지 알려주세요 | 배송될지 알려주세요
        I had a subscription | I have a subscription
        불이 꺼져 있어요 | 불이 꺼지고 있어요
        소포가 왔어요 | 소포가 와요
        읽은 책 목록 | 읽을 책 목록""",
    "mood": """
        환불이 됐나요? | 환불이 됐어요
        침수된 길은 위험합니다 | 침수된 길은 위험할 수 있습니다
        미안해 | 미안하대
        여기에 서명할 수 있어요 | 여기에 서명해야 해요
        The gate is open | Is the gate open
        Guests can smoke | Guests must smoke
        Please sign it | I sign it""",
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
    다음주 월요일에 만나요 | 다음 주 월요일에 만납니다
    한 남자가 기타를 치고 있다 | 남자가 기타를 친다
    돈아깝습니다 | 돈아깝다
    어떤 결제 수단을 사용할 수 있나요? | 어떤결제수단을사용할수있나요?
    안녕하세요. 영수증 보내 주실 수 있나요? 감사합니다. | 영수증 보내 줘
    비밀번호 변경 | 비밀번오 변경
    Hi, could you please resend the code? Thanks | resend the code
    How do I get a refund? | how do i get a refnud
    Hiya, quick question: is it free? Any help appreciated | Is it free?
    May I ask when it opens? | When does it open?
    Pleeease call me | please call me
    The payment got refused | The payment was refused
    A little girl cuts up a pear | A girl is cutting a pear
    I paid on the app | I paid in the app
    Is there a fee for cancelling? | Is there a fee for cancellation?
    입금했습니다. 확인 부탁드립니다 | 입금함
    포장 되는지 궁금합니다 | 포장 되나요?
    상자 안에 있는 인형 | 상자의 인형
    Is there a fee for a transfer? | Are there fees for transfers?
    How much does the card cost? | Can you tell me how much the card costs?
    the customer's address | the customers address
    Hi there is a fee on my bill thanks | There is a fee on my bill
    월요일엔 쉽니다 | 월요일에는 쉽니다
    문 열어 줘 감사합니다 | 문 열어 줘
    Flour 2kg | Flour 2000 g
    남자 두 명이 왔다 | 두 남자가 왔다
    정말 재밌어요ㅋㅋㅋ | 정말 재밌어요!!"""


def pairs(lines):
    return [tuple(line.strip().split(" | ")) for line in lines.strip().splitlines()]


def kinds(left, right):
    return [difference.kind for difference in differences(left, right)]


@pytest.mark.parametrize(
    ("kind", "left", "right"),
    [(kind, *pair) for kind, lines in DIFFERENT.items() for pair in pairs(lines)],
    ids=lambda text: text[:30],
)
def test_a_difference_is_found_and_named_from_either_side(kind, left, right):
    assert kinds(left, right)[0] == kinds(right, left)[0] == kind


@pytest.mark.parametrize(("left", "right"), pairs(SAME))
def test_rewording_is_no_difference(left, right):
    assert kinds(left, right) == kinds(right, left) == []


@pytest.mark.skipif(not CASES.exists(), reason="needs ../shared/cases")
def test_every_low_case_has_a_difference():
    rows = [line.split("\t") for line in CASES.read_text(encoding="utf-8").splitlines()]
    low = [row[:2] for row in rows if row[2] == "low"]
    assert len(low) > 40 and [pair for pair in low if not differences(*pair)] == []


def test_a_difference_says_where_and_what():
    assert differences("It costs 30 dollars", "it costs  80 dollars") == [
        Difference(
            "number",
            Span(9, 19, "30 dollars", "left"),
            Span(10, 20, "80 dollars", "right"),
            "The amounts differ: 30 dollars, 80 dollars",
        )
    ]
    (added,) = differences("주문 취소해 주세요", "주문취소철회해주세요")
    assert (added.left, added.right.text, str(added)) == (None, "철회", "Only the second text has: 철회")
    assert list(map(str, differences("환불이 됐나요?", "환불이 안 돼요"))) == [
        "Only the second text has a negation: 안",
        "Only the first text is in the past: 됐나요",
        "Only the first text is a question: 됐나요",
    ]


def test_a_changed_preposition_is_named():
    assert list(map(str, differences("Pay by Friday", "Pay on Friday"))) == ["The words differ: by, on"]


def test_a_mark_and_a_verb_can_differ_in_their_endings():
    reasons = map(str, differences("학교에 가고 싶은 사람", "학교에 가는 사람"))
    assert "Only the first text is a wish: 싶은" in reasons


def test_spans_pass_through_decomposed_hangul_and_mended_typos():
    left = unicodedata.normalize("NFD", "  김밥 두 줄 주세요")
    assert differences(left, "김밥 세 줄 주세요")[0].left.text == unicodedata.normalize("NFD", "두")
    (found,) = differences("my pasword is too weak", "my password is too short")
    assert (found.left.text, found.right.text) == ("weak", "short")


PIECES = """안 못 가 을 은 이 김민수 3 만 원 by 's . A - 주세요 했어요 수 있 ?
not was 시 월 반 : $ İ ㅋ 한 and 5.0 to have"""
texts = st.text(max_size=30) | st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=14).map(
    "".join
)


@given(texts, texts)
def test_any_texts_can_be_compared(left, right):
    found = differences(left, right)
    assert differences(left, left) == [] and differences(f"7 x {left}", f"8 x {right}")
    assert bool(found) == bool(differences(right, left)) != say_the_same(normalise(left), normalise(right))
    for difference in found:
        for text, span in ((left, difference.left), (right, difference.right)):
            assert span is None or text[span.start : span.end] == span.text != ""


@pytest.mark.parametrize("unit", ["가", "a", "a@", "안 ", "1 ", "나는", "A. ", "어떻게 ", "have ", "was by "])
def test_the_longest_texts_are_read_at_once(unit):
    text = unit * (49_000 // len(unit))
    assert differences(text, f"{text} Zed")


def test_bad_input_is_named():
    with pytest.raises(InputError, match="`right` is not a string"):
        differences("a", None)
