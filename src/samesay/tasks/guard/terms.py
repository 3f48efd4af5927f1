"""Small closed sets of words, within which one never stands for another."""

import re
from collections.abc import Callable, Iterator

# Each line is one value: its name, then a pattern of its spellings. Earlier lines win.
_DATES = r"""
monday mondays?|mon|월요일|월욜
tuesday tuesdays?|tues?|화요일|화욜
wednesday wednesdays?|wed|수요일|수욜
thursday thursdays?|thu|thurs?|목요일|목욜
friday fridays?|fri|금요일|금욜
saturday saturdays?|(?-i:Sat)|(?<=on\ )sat|토요일|토욜
sunday sundays?|(?-i:Sun)|일요일|일욜
weekend weekends?|주말
weekday weekdays?|평일|주중
holiday 공휴일|휴일|연휴
january january|jan
february february|feb
march (?-i:March|Mar)|(?:(?<=in\ |of\ )|(?<=\d\ ))march|march(?=\ \d)
april april|apr
may (?-i:(?<=.)May)|(?:(?<=in\ |of\ )|(?<=\d\ ))may|may(?=\ \d)
june june|jun|유월
july july|jul
august august|aug
september september|sept?
october october|oct|시월
november november|nov
december december|dec
in-three-days 글피
in-two-days day\ after\ tomorrow|내일\ ?모레|모레
tomorrow tomorrow|tmrw?|내일|명일|낼(?=\ (?!수)|[은도부까])
two-days-ago day\ before\ yesterday|엊?그저께|엊?그제
yesterday yesterday|어저께|어제|어젯|작일
today today|오늘|금일
tonight tonight
ago ago
next-day 다음\ ?날|담날|이튿날|익일
day-before 전날|전일
same-day 당일
after-next 다다음|내후년
before-last 지지난|저저번|재작년
next next(?!\ to\b)|다음(?=\ ?[주달해]|\ .요일|\ 학기|\ 분기)|담(?=주|달)|내년|내달|차주|내주(?=\ )|익월
last last(?=\ (?:week|month|year|night|quarter|[a-z]+day|spring|summer|fall|autumn|winter))
last 지난|저번|작년|전년|전월
this this(?=\ (?:week|month|year|quarter))|이번(?=\ ?[주달해]|\ .요일|\ 학기|\ 분기)|올해|금년|금주|이달
am (?<=\d)\ ?a\.?m|mornings?|오전|아침
pm (?<=\d)\ ?p\.?m|afternoons?|오후
noon noon|midday|정오|점심
evening evenings?|저녁
midnight midnight|자정
dawn dawn|새벽
spring spring|봄(?![가-힣])|봄(?=[에철이은을날])
summer summer|여름
autumn autumn|(?<=in\ )fall|(?<=the\ |his\ )fall(?!\ of)|(?<=last\ |next\ )fall|가을
winter winter|겨울
first-half 상반기
second-half 하반기
month-start 월초|초순|상순
mid-month 중순
month-end 월말|하순|말일
year-start 연초
year-end 연말
hourly hourly|매시간
daily daily|every\ ?day|매일|날마다
weekly weekly|every\ week|매주
fortnightly biweekly|fortnightly|격주
monthly monthly|every\ month|매달|매월
quarterly quarterly
yearly yearly|annual(?:ly)?|every\ year|매년|해마다
"""
# Amounts that the measure's own reader of numbers leaves out.
_AMOUNTS = r"""
1 first|첫(?:째|\ ?번째)?|하루|once(?=\ (?:a|per|every|daily)\b)
2 second|twice|둘째|이틀|\b두(?=번째|배|권|대|병|곳|가지|시|살|칸|줄|그릇|박스)
3 third|thrice|셋째|사흘|\b세(?=번째|권|곳|가지|시(?!간)|칸|줄|그릇|박스)|\b석(?=\ ?[달잔장])
4 fourth|넷째|나흘|\b네(?=번째|배|권|병|곳|가지|시|칸|줄|그릇|박스)|\b넉(?=\ ?[달잔장])
5 fifth|닷새
6 sixth|엿새
7 seventh|일주일
8 eighth|여드레
9 ninth|아흐레
10 tenth|열흘
11 eleventh
12 twelfth|dozens?
15 보름
100 hundreds?|수백
1000 thousands?|수천
1000000 millions?
1000000000 billions?|bn
1000000000000 trillions?|(?<=\d)\ ?조(?=\ ?원|\ ?달러|\ \d)
half half|절반|(?<=시\ |간\ |년\ |달\ )반|(?<=\d시)반
double doubled?
triple tripled?
"""


def _finder(table: str) -> Callable[[str], Iterator[tuple[int, int, str]]]:
    names, patterns = zip(*(line.split(" ", 1) for line in table.strip().splitlines()), strict=True)
    # Groups make a search three times as slow, so they only name what a plain pattern has found.
    plain, grouped = (
        re.compile(rf"(?<![a-z])(?:{choices})(?:(?![a-z])|(?<![a-z]))", re.IGNORECASE)
        for choices in ("|".join(patterns), "|".join(f"({pattern})" for pattern in patterns))
    )

    def find(text: str) -> Iterator[tuple[int, int, str]]:
        for found in plain.finditer(text):
            named = grouped.match(text, found.start())
            yield *found.span(), names[((named and named.lastindex) or 0) - 1]

    return find


find_dates, find_amounts = _finder(_DATES), _finder(_AMOUNTS)

# Each line is a family, whose members are parted by slashes. Korean verbs are given by their stems.
UNITS = """
sec 초 / minute min 분 / hour hr 시간 / 시 / day 일 / week wk 주 / month 달 개월 / 월 / year yr 년 / 살 세
dollar usd buck $ 달러 불 / euro eur € 유로 / pound gbp £ 파운드 / won krw ₩ 원 / yen jpy ¥ 엔 / cent 센트 / percent % 퍼센트 프로 / point 점 포인트
mile 마일 / kilometre kilometer km 킬로미터 / metre meter 미터 / centimetre centimeter cm 센티 센티미터 / foot feet ft 피트 / inch 인치
kilogram kilo kg 킬로그램 / gram 그램 / milligram mg / ton tonne 톤 / ounce oz / litre liter 리터 / gallon / pound lb
개 / 명 / 건 / 마리 / 층 / 번 회 / 호 / 박 / 장 / 권 / 병 / 잔 / 박스 상자
"""  # noqa: E501
OPPOSITES = """
yes ok 예 응 / nope
on enable activate 켜 키 틀 활성 활성화 / off disable deactivate 끄 꺼지 비활성 비활성화
open unlock 열 열리 개방 / close shut lock 닫 닫히 잠그 잠기 폐쇄
start begin began resume continue 시작 개시 재개 계속 / stop end finish pause quit 종료 끝 끝나 끝내 중지 중단 멈추
up rise rose risen increase raise gain grow grew climb higher high 오르 올리 올라가 높 높이 늘 늘리 늘어나 증가 상승 인상 확대 키우 / down fall fell fallen decrease drop lower low reduce cut decline 내리 내려가 떨어지 낮 낮추 줄 줄이 줄어들 감소 하락 인하 축소
more most over above maximum max 더 이상 초과 최대 많 / less least fewer under below minimum min 덜 이하 미만 최소 적 이내
before earlier early 전 이전 일찍 먼저 앞 앞당기 / after later late 후 이후 뒤 늦 나중 미루 늦추
in inside indoors enter entrance inbound 실내 내부 입구 들어가 들어오 입장 / out outside outdoors exit outbound 밖 실외 외부 출구 나가 나오 퇴장
past / to
left 왼쪽 좌측 좌회전 왼 / right 오른쪽 우측 우회전 오른
north northern 북쪽 북부 / south southern 남쪽 남부 / east eastern 동쪽 동부 / west western 서쪽 서부
buy bought purchase 사 구매 구입 매수 / sell sold sale 팔 판매 매도
lend lent 빌려주 대출 / borrow 빌리 / repay 갚 상환
send sent give gave given pay paid sender 보내 주 발송 발신 송금 / receive got recipient 받 수신 수령
deposit 입금 / withdraw withdrew withdrawal 출금 인출
import 수입 / export 수출
upload 업로드 / download 다운로드
arrive arrival 도착 입국 출근 체크인 / depart departure leave 출발 출국 퇴근 체크아웃
win won beat 이기 승리 / lose lost 지 패배 패하
hit 때리 / 맞
teach taught 가르치 / learn 배우
add create subscribe join 추가 등록 가입 신청 예약 저장 / remove delete cancel unsubscribe 삭제 제거 탈퇴 해지 취소 지우
accept approve allow pass succeed success grant confirm admit 승인 허용 수락 찬성 합격 성공 인정 / reject deny refuse decline fail failure ban forbid forbidden prohibit 반려 거절 거부 반대 탈락 실패 부인
include 포함 / exclude except 제외 빼
love like good great best better 좋 좋아하 최고 / hate dislike bad worst worse 싫 싫어하 나쁘 최악
true correct 참 진실 / false wrong 거짓 틀리
hot warm 덥 뜨겁 따뜻 난방 온수 / cold cool 춥 차갑 시원 냉방 냉수
big large 크 대형 / small little 작 소형
fast quick 빠르 / slow 느리
cheap free 싸 저렴 무료 / expensive 비싸 유료
all every always 모든 모두 전부 전체 항상 / some sometimes 일부 가끔
who 누구 누가 / when 언제 / where 어디 / why 왜
i 나 / we 우리 / you 너 / he 그 / she 그녀 / they 그들
man men male boy 남자 남성 소년 / woman women female girl lady 여자 여성 소녀 여인
father dad 아빠 아버지 / mother mom mum 엄마 어머니 / son 아들 / daughter 딸 / husband 남편 / wife 아내 / brother 형 오빠 / sister 누나 언니 / 동생
red 빨간 빨갛 빨간색 / blue 파란 파랗 파란색 / green 초록 초록색 녹색 / yellow 노란 노랗 노란색 / black 검 검은색 검정 / white 희 하얗 흰색
"""  # noqa: E501

# Countries whose adjective is the same name: each is followed by that adjective.
_PEOPLES = """afghanistan afghan
africa african america american asia asian australia australian brazil brazilian
britain british canada canadian china chinese egypt egyptian europe european france french germany german
greece greek india indian iran iranian iraq iraqi ireland irish israel israeli italy italian japan japanese
korea korean libya libyan mexico mexican pakistan pakistani philippines philippine poland polish
russia russian spain spanish sweden swedish syria syrian thailand thai turkey turkish ukraine ukrainian
vietnam vietnamese""".split()
COUNTRY_OF = dict(zip(_PEOPLES[1::2], _PEOPLES[::2], strict=True))

# Negation that is part of a word's meaning.
HIDDEN_NEGATION = """hardly barely scarcely rarely seldom fail refuse deny forbid forbidden prohibit ban lack
unless except impossible nor avoid 거부 거절 실패 제외 빼 삼가 자제"""
NEGATING_PREFIXES = (
    "un",
    "in",
    "im",
    "il",
    "ir",
    "dis",
    "non",
    "de",
    "anti",
    "mis",
    "불",
    "비",
    "미",
    "무",
    "부",
)
