"""Finding numbers in Korean and English, by value: 3만, 30,000, 삼만 원 and thirty thousand are equal."""

import re
from typing import NamedTuple

from samesay.language.patterns import any_of

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NATIVE_ONES = "한|하나 두|둘 세|셋 네|넷 다섯 여섯 일곱 여덟 아홉"
_NATIVE_TENS = "열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔"


def _counted(words: str, first: int, step: int) -> dict[str, int]:
    return {
        form: first + step * place for place, word in enumerate(words.split()) for form in word.split("|")
    }


_ones, _tens = _counted(_ONES, 0, 1), _counted(_TENS, 20, 10)
_native_ones, _native_tens = _counted(_NATIVE_ONES, 1, 1), _counted(_NATIVE_TENS, 10, 10)
_VALUES = _ones | _tens | _native_ones | _native_tens | _counted("일 이 삼 사 오 육 칠 팔 구", 1, 1)
_scales = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_scales["bn"] = _scales["billion"]
_SMALL_UNITS = {"십": 10, "백": 100, "천": 1000, "hundred": 100}
_UNITS = _scales | _SMALL_UNITS | {"만": 10**4, "억": 10**8, "조": 10**12}

_DIGITS = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
_BELOW_HUNDRED = rf"(?:{any_of(_tens)}(?:[- ]{any_of(_ones)})?|{any_of(_ones)})\b"
_SINO = "[일이삼사오육칠팔구십백천만억]"
_NATIVE = rf"(?:{any_of(_native_tens)}\ ?{any_of(_native_ones)}?|{any_of(_native_ones)})"
_COUNTER = (
    "(?:[개명번잔살달권병곳칸줄벌통쌍판]|마리|시(?![작장험])|장(?![소애르면])"
    "|가지|그릇|박스|상자|사람|켤레|군데|차례)"
)
_MEASURE = r"(?:[원개명년월분층번호초]|[일도]\b|퍼센트|달러|인분|킬로|미터|그램)"
_INITIALS = "".join(sorted({word[0] for word in [*_VALUES, *"a십백천만억"]}))
_NUMBER = re.compile(
    rf"""(?=[-−\d{_INITIALS}]) (?:
    (?:(?<![\w)%])[-−])?{_DIGITS}
        (?:(?:[십백천만억]|조(?=\ ?[\d원달]))+(?:\ ?{_DIGITS}[십백천만억]+)*
            (?:{_DIGITS}|(?<=만)\ \d,?\d00(?!\d))?|\ ?{any_of(_scales)}\b)?
    | \b(?=[a-z])(?:{_BELOW_HUNDRED}|a(?=\ {any_of(_scales)}\b))
        (?:\ {any_of(_scales)}\b(?:\ (?:and\ )?{_BELOW_HUNDRED})?)*
    # Korean numerals are also common syllables, so most count only before a counter.
    | \b(?=[가-힣])(?:
        {_NATIVE}(?:(?=\ ?{_COUNTER})|(?<=[한두])(?=\ [가-힣])|(?<=[섯곱덟홉둘셋넷])
            |(?<=하나)(?=[만를가씩]?\b))
        | (?={_SINO}*[십백천만억]){_SINO}+?(?:(?<=[만억])\ {_SINO}+?)?(?=\ ?{_MEASURE})
        | [일삼사오육칠팔구](?=\ {_MEASURE}|월|층|인분) | 이(?=월\b|층|인분)
    ))
    """,
    re.VERBOSE | re.IGNORECASE,
)
NUMBER_WORDS = frozenset({*_ones, *_tens, *_scales})
KOREAN_NUMERAL = re.compile(
    rf"(?=[한하두둘세셋네넷다여일아열스서마쉰예이삼사오육칠팔구십백천만억])\b(?:{_NATIVE}|{_SINO}+(?:\b|{_MEASURE}))"
)
"""Every number that has no digit has one of those words, or a word that begins with this."""

_PART = re.compile(rf"{_DIGITS}|{any_of(_VALUES | _UNITS)}")
# Longer runs of digits are codes, not amounts, and a float would round them together.
_EXACT_DIGITS = 15


class Number(NamedTuple):
    start: int
    end: int
    value: str
    """The same for every spelling of one number."""


def find_numbers(text: str) -> list[Number]:
    return [Number(*found.span(), _value(found[0].casefold())) for found in _NUMBER.finditer(text)]


def _value(spelling: str) -> str:
    if len(spelling) > _EXACT_DIGITS and sum(map(str.isdigit, spelling)) > _EXACT_DIGITS:
        return spelling
    if spelling.isdigit():
        return str(int(spelling))
    total = section = pending = 0.0
    for part in _PART.findall(spelling):
        if part in _SMALL_UNITS:
            section, pending = section + (pending or 1) * _UNITS[part], 0
        elif part in _UNITS:
            total, section, pending = total + (section + pending or 1) * _UNITS[part], 0, 0
        else:
            pending += _VALUES[part] if part in _VALUES else float(part.replace(",", ""))
    return f"{'-' * (spelling[0] in '-−')}{total + section + pending:.15g}"
