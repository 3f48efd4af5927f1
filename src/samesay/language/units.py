"""Units of measure, bounds, and the amounts and dates that have a name of their own."""

from typing import NamedTuple


class Unit(NamedTuple):
    base: str
    """The unit that it converts to."""

    factor: float
    english: str
    korean: str


# A line is a base unit and its multiples: a factor, the usual English and Korean spellings, then others.
_UNITS = """
1 second 초 sec secs | 60 minute 분 min mins | 3600 hour 시간 hr hrs h | 86400 day 일 | 604800 week 주 주일 wk wks
1 month 개월 달 | 12 year 년 yr yrs
1 mg mg milligram 밀리그램 | 1e3 g g gram 그램 그람 | 1e6 kg kg kgs kilo kilogram 킬로그램 킬로 키로 | 1e9 ton 톤 tonne
1 mm mm millimetre millimeter 밀리미터 | 10 cm cm centimetre centimeter 센티미터 센티 센치 | 1e3 m m metre meter 미터 | 1e6 km km kilometre kilometer 킬로미터
1 ml ml cc millilitre milliliter 밀리리터 | 1e3 l l litre liter 리터
1 kb kb kilobyte | 1e3 mb mb megabyte 메가 | 1e6 gb gb gigabyte 기가 기가바이트 | 1e9 tb tb terabyte 테라
1 inch 인치 inches | 12 foot 피트 feet ft | 63360 mile 마일
1 ounce 온스 oz | 16 pound 파운드 lb lbs gbp £
1 gallon 갤런
1 cent 센트 | 100 dollar 달러 usd buck $ 불
1 euro 유로 eur €
1 won 원 krw ₩
1 yen 엔 jpy ¥
1 yuan 위안 cny
1 % % percent 퍼센트
1 degree 도 °c °
"""  # noqa: E501

UNITS: dict[str, Unit] = {}
MULTIPLES: dict[str, list[Unit]] = {}
"""For each base unit, the units that measure the same, smallest first."""

for _line in _UNITS.strip().splitlines():
    _base = _line.split()[1]
    for _factor, *_spellings in map(str.split, _line.split("|")):
        MULTIPLES.setdefault(_base, []).append(_unit := Unit(_base, float(_factor), *_spellings[:2]))
        _plurals = [f"{word}s" for word in _spellings if word.isascii() and len(word) > 2]
        UNITS |= dict.fromkeys(_spellings + _plurals, _unit)

DIMENSIONS = {"month": "second", "inch": "mm", "gallon": "ml"}
DIMENSIONS |= dict.fromkeys(["euro", "won", "yen", "yuan"], "cent")
"""Base units that measure the same thing as another, though they do not convert to it."""


def _spelt(table: dict[str, str]) -> dict[str, str]:
    return {spelling: value for value, spellings in table.items() for spelling in spellings.split("|")}


COUNTERS = _spelt(
    {
        forms.split("|")[0]: forms
        for forms in "개 명|사람 마리 장 권 병 잔 대 번|회 건 살|세 층 호 인분".split()
    }
)
BOUNDS_BEFORE = _spelt(
    {
        ">=": "at least|no less than|minimum|minimum of|최소|최소한|적어도|≥|>=",
        ">": "over|more than|above|older than|longer than|greater than|>",
        "<=": "at most|no more than|up to|within|maximum|maximum of|최대|≤|<=",
        "<": "under|less than|fewer than|below|younger than|shorter than|<",
    }
)
BOUNDS_AFTER = _spelt(
    {
        ">=": "or more|or over|or older|and over|and above|or above|이상|부터",
        ">": "초과|넘게",
        "<=": "or less|or fewer|or under|and under|or below|이하|이내|까지|안에|내에",
        "<": "미만",
    }
)
HALVES_OF_THE_DAY = _spelt(
    {
        "am": "am|a.m.|a.m|in the morning|오전|아침|새벽",
        "pm": "pm|p.m.|p.m|in the afternoon|in the evening|at night|오후|저녁|밤",
    }
)

# Each line: a value, its unit, and its spellings. A space in a Korean spelling may be left out.
_NAMED = """
1 - first|첫째|첫 번째|첫
2 - second|twice|둘째
3 - third|thrice|셋째
4 - fourth|넷째
5 - fifth
6 - sixth
7 - seventh
8 - eighth
9 - ninth
10 - tenth
11 - eleventh
12 - twelfth
30 minute half an hour|half hour|half-hour|반 시간
15 minute quarter of an hour
6 month half a year|반 년
1 hour hourly|매 시간
1 day daily|하루|매일|날마다
2 day 이틀
3 day 사흘
4 day 나흘
5 day 닷새
6 day 엿새
10 day 열흘
15 day 보름
1 week weekly|일 주일|매주
2 week fortnight|fortnightly|biweekly|격주|이 주일
1 month monthly|매달|매월
3 month quarterly
1 year yearly|annual|annually|매년|해마다|일 년
1 weekday monday|mondays|mon|월요일|월욜
2 weekday tuesday|tuesdays|tue|tues|화요일|화욜
3 weekday wednesday|wednesdays|수요일|수욜
4 weekday thursday|thursdays|thu|thur|thurs|목요일|목욜
5 weekday friday|fridays|fri|금요일|금욜
6 weekday saturday|saturdays|토요일|토욜
7 weekday sunday|sundays|일요일|일욜
1 part-of-week weekday|weekdays|monday to friday|monday through friday|mon-fri|평일|주중|월~금|월-금
2 part-of-week weekend|weekends|주말
1 month-of-year january|jan
2 month-of-year february|feb
3 month-of-year march
4 month-of-year april|apr
5 month-of-year may
6 month-of-year june|유월
7 month-of-year july
8 month-of-year august|aug
9 month-of-year september|sep|sept
10 month-of-year october|oct|시월
11 month-of-year november|nov
12 month-of-year december|dec
-2 day-from-now day before yesterday|그저께|엊그제|엊그저께
-1 day-from-now yesterday|어제|어저께
0 day-from-now today|오늘|금일
1 day-from-now tomorrow|tmrw|내일|명일
2 day-from-now day after tomorrow|내일 모레|모레
-2 week-from-now 지지난 주|저저번 주
-1 week-from-now last week|지난 주|저번 주
0 week-from-now this week|이번 주
1 week-from-now next week|다음 주|담주
2 week-from-now 다다음 주
-1 month-from-now last month|지난 달|저번 달
0 month-from-now this month|이번 달
1 month-from-now next month|다음 달|담달
-2 year-from-now 재작년
-1 year-from-now last year|작년|지난 해
0 year-from-now this year|올해|금년
1 year-from-now next year|내년
2 year-from-now 내후년
"""
NAMED = {
    spelling: (value, unit.strip("-"))
    for value, unit, spellings in (line.split(" ", 2) for line in _NAMED.strip().splitlines())
    for spelling in spellings.split("|")
}
DATE_UNITS = frozenset(
    {unit for _, unit in NAMED.values() if unit and unit not in UNITS} | {"clock", "day-of-month"}
)
