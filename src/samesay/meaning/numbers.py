"""Finding numbers in Korean and English, by value: 3만, 30,000, 삼만 원 and thirty thousand are equal."""

import re
from typing import NamedTuple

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


def _any_of(*tables: dict[str, int]) -> str:
    return "(?:" + "|".join(sorted((word for table in tables for word in table), key=len, reverse=True)) + ")"


_ones, _tens = _counted(_ONES, 0, 1), _counted(_TENS, 20, 10)
_native_ones, _native_tens = _counted(_NATIVE_ONES, 1, 1), _counted(_NATIVE_TENS, 10, 10)
_VALUES = _ones | _tens | _native_ones | _native_tens | _counted("일 이 삼 사 오 육 칠 팔 구", 1, 1)
_scales = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SMALL_UNITS = {"십": 10, "백": 100, "천": 1000, "hundred": 100}
_UNITS = _scales | _SMALL_UNITS | {"만": 10**4, "억": 10**8}

_DIGITS = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?"
_BELOW_HUNDRED = rf"(?:{_any_of(_tens)}(?:[- ]{_any_of(_ones)})?|{_any_of(_ones)})\b"
_SINO = "[일이삼사오육칠팔구십백천만억]"
_NUMBER = re.compile(
    rf"""
    (?:(?<![\w)])-)?{_DIGITS}
        (?:[십백천만억]+(?:\ ?{_DIGITS}[십백천만억]+)*(?:{_DIGITS})?|\ {_any_of(_scales)}\b)?
    | \b(?=[a-z]){_BELOW_HUNDRED}(?:\ {_any_of(_scales)}\b(?:\ {_BELOW_HUNDRED})?)*
    # Korean numerals are also common syllables, so they count only before a counter.
    | \b(?=[가-힣])(?:
        (?:{_any_of(_native_tens)}\ ?{_any_of(_native_ones)}?|{_any_of(_native_ones)})
        (?:(?=\ [가-힣])|(?=개|명|번|마리|시간|잔|살|달|장(?!소))|(?<=[섯곱덟홉둘셋넷]))
        | (?={_SINO}*[십백천만억]){_SINO}+?(?=\ ?(?:원|개|명|년|월|일\b|분|층|번|호|도\b|퍼센트))
        | [일삼사오육칠팔구](?=\ (?:원|개|명|년|월|일|분|층|번|호|도)|월|층|인분) | 이(?=월|층|인분)
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PART = re.compile(rf"{_DIGITS}|{_any_of(_VALUES, _UNITS)}")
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
    if sum(map(str.isdigit, spelling)) > _EXACT_DIGITS:
        return spelling
    total = section = pending = 0.0
    for part in _PART.findall(spelling):
        if part in _SMALL_UNITS:
            section, pending = section + (pending or 1) * _UNITS[part], 0
        elif part in _UNITS:
            total, section, pending = total + (section + pending or 1) * _UNITS[part], 0, 0
        else:
            pending += _VALUES[part] if part in _VALUES else float(part.replace(",", ""))
    return f"{'-' * spelling.startswith('-')}{total + section + pending:.15g}"
