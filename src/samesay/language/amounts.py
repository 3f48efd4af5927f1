"""Amounts, dates and times, by what they mean: 2 kg equals 2000 g, and 오후 6시 equals 18:00."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from samesay.characters import lines_with
from samesay.language.numbers import KOREAN_NUMERAL, NUMBER_WORDS, Number, find_numbers
from samesay.language.patterns import any_of
from samesay.language.units import (
    BOUNDS_AFTER,
    BOUNDS_BEFORE,
    COUNTERS,
    DATE_UNITS,
    HALVES_OF_THE_DAY,
    MULTIPLES,
    NAMED,
    UNITS,
    Unit,
)

Edit = tuple[int, int, str]
"""A start, an end, and what to put between them."""


@dataclass(slots=True)
class Amount:
    start: int
    end: int
    """With the unit, but without the bound."""

    value: str
    """In the base unit. For a time of day, minutes since twelve o'clock."""

    written: str
    """The number before any conversion."""

    unit: str = ""
    bound: str = ""
    """One of `<`, `<=`, `>` and `>=`, or `am` or `pm`."""

    before: int = 0
    after: int = 0
    """How many more characters the bound takes on each side."""

    counter: str = ""
    """What a Korean number counts, such as 명. The same count without it is the same amount."""

    business: bool = False
    """Whether it counts working days only."""

    loose: bool = False
    """The words "one" and 한 are as often an article as a count."""

    @property
    def is_date(self) -> bool:
        return self.unit in DATE_UNITS


def _either(spellings: Iterable[str]) -> str:
    """Latin spellings must be whole words, and Korean ones may lack their spaces."""
    words = set(spellings)
    latin = {word for word in words if "a" <= word[0] <= "z"}
    options = [any_of(words - latin).replace(r"\ ", " ?")] if words - latin else []
    options += [f"(?<![a-z]){any_of(latin)}(?![a-z])"] if latin else []
    return f"(?:{'|'.join(options)})"


_PERIODS = "minute|hour|day|week|month|year"
_HALF = r"(?: ?반(?![품납환복드대응려])| and a half)"
# After a space, only a particle or the rest of a unit may follow a unit's first syllable: 5 분은, not 5 분실.
_AFTER_FIRST_SYLLABLE = (
    "이가은는을를에의도만과로으부까간째씩쯤짜입예동후뒤전안내마정넘반러월센터램업일리티운치벌"
)
_UNIT = re.compile(
    rf"""(?:[ -](?=[a-z%°]|[가-힣](?:\b|[{_AFTER_FIRST_SYLLABLE}])))?
    (?P<half>and[ ]a[ ]half[ ])? (?P<business>business[ ]|working[ ]|영업[ ]?)?
    (?!주문|분기|분의[ ]?\d|일차|도어|달성|년대|엔진) (?P<unit>{_either(UNITS).replace(" ", "[ ]")})
    (?P<more>{_HALF.replace(" ", "[ ]")})?""",
    re.VERBOSE,
)
_COUNTER = re.compile(rf"(?: (?=[가-힣](?:\b|[{_AFTER_FIRST_SYLLABLE}])))?({_either(COUNTERS)})(?![소호일])")
_BOUND_AFTER = re.compile(rf" ?({_either(BOUNDS_AFTER)})(?![하해한합했])")
_BEFORE = re.compile(rf"(?:({_either(BOUNDS_BEFORE)}) ?)?(영하 ?|minus )?([$€£₩¥] ?)?$")
_ENDS_OF_BEFORE = tuple(
    word + gap for word in [*BOUNDS_BEFORE, "영하", "minus", *"$€£₩¥"] for gap in ("", " ")
)
_HALF_OF_DAY = _either(HALVES_OF_THE_DAY)
_HALF_OF_DAY_BEFORE = re.compile(f"({_HALF_OF_DAY}) ?$")
_CLOCK = re.compile(
    rf"(?::([0-5]\d)(?![\d:])| ?시(?![간즌리])(?: ?(\d\d?) ?분| ?(반))?| o'clock|(?= ?[ap]\.?m\b))"
    rf"(?: ?({_HALF_OF_DAY}))?"
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b| ?번째")
_ISO_DATE = re.compile(r"((?:19|20)\d\d)([-./]) ?(0?[1-9]|1[0-2])\2 ?([0-3]?\d)(?!\d)")
_CODE = re.compile(r"0\d+|\d+\.\d*0")
_RANGE, _JOIN = re.compile(r" ?(?:[-~–]|to|or) ?"), re.compile(r" ?| and ")
_NAMED = re.compile(
    # The first line only saves time: nothing is tried inside an English word, or at most Korean letters.
    rf"(?![a-z](?<=[a-z][a-z]))(?=[a-z정자{''.join(sorted({name[0] for name in NAMED}))}])"
    rf"(?:{_either(NAMED)}|\b(?:(?:an?|per|each|every) ({_PERIODS})\b( and a half)?"
    r"|once(?= (?:a|per|every|daily)\b)|(?:noon|midnight)\b|정오|자정))"
)
_UNSPACED_NAMES = {spelling.replace(" ", ""): meaning for spelling, meaning in NAMED.items()}
_MONTH_CONTEXT = re.compile(
    r"\b(?:in|of|on|by|since|until|from|to|next|last|early|late|\d+(?:st|nd|rd|th)?) $"
)
_TIME_CONTEXT = re.compile(r" ?\d")
_DIGIT, _LETTERS = re.compile(r"\d"), re.compile("[a-z]+")
_ENGLISH_HINTS = frozenset(
    {*NUMBER_WORDS, *_PERIODS.split("|"), "once", "noon", "midnight"}
    | {_LETTERS.findall(name)[-1] for name in NAMED if name.isascii()}
)
_KOREAN_NAMES = {name.split()[0] for name in NAMED if not name.isascii()} - {"일", "이", "반", "매"}
_KOREAN_HINT = re.compile(
    "|".join([*sorted(_KOREAN_NAMES), r"정오|자정|주일|일[시년]|반(?:[시년]|\b)|매(?:[시년]|\b)"])
)
# What makes an amount worth respelling: a unit, a multiplier or a time of day. Each pattern begins with a
# plain set of characters, which lets a search skip the others.
_AFTER_NUMBER = any_of(
    [*filter(str.isascii, UNITS), *NUMBER_WORDS, *"k am pm a.m p.m o'clock".split(), "and a half"]
)
_SYMBOLS = re.compile(rf"[$€£₩¥0-9](?:(?<!\d)|,\d{{3}}|:\d\d| ?[%°]|[ -]?{_AFTER_NUMBER}(?![a-z]))")
_ENGLISH_MEASURE = re.compile(
    rf" {any_of([*NUMBER_WORDS, 'a', 'an', 'half', 'noon', 'midnight', 'fortnight'])}"
    rf"(?:[ -]{_AFTER_NUMBER}|(?<=noon|ight))(?![a-z])"
)
_KOREAN_UNITS = _either(word for word in UNITS if not word.isascii())
_KOREAN_MEASURE = re.compile(
    r"[0-9십백천만억한두세네섯곱덟홉열반일틀흘새름루]"
    # These end many words, and as numerals follow only another numeral.
    r"(?<![^\W열물른흔쉰순든][한두세네])(?<![^\W\d일이삼사오육칠팔구십백천][만])"
    rf"(?: ?(?:[십백천만억시]|{_KOREAN_UNITS})"
    "|(?<=이틀|[사나열]흘|[닷엿]새|보름|하루))"
)
# Ordinals and rates, which a bare number would not say.
_MORE_THAN_A_COUNT = re.compile(
    r"^(?:per|each|every|once|twice|thrice|second|annual|매|격|첫)|(?:ly|(?<!mon)th|st|rd|\dnd|째|마다)$"
)
_IS_RATE = re.compile(r"(?:once|twice|times|\d) an?\b")
_SAFE_INSIDE = frozenset({"오늘", "이틀", "사흘", "나흘", "열흘", "주말", "평일", "하루"})
_LONGEST_BOUND = 20


def may_hold_amount(text: str) -> bool:
    """A quick test of a lower-case text, or of each of its words, that passes all that hold an amount."""
    if _DIGIT.search(text) or not _ENGLISH_HINTS.isdisjoint(_LETTERS.findall(text)):
        return True
    return not text.isascii() and bool(_KOREAN_HINT.search(text) or KOREAN_NUMERAL.search(text))


@lru_cache(maxsize=256)
def find_amounts(text: str) -> tuple[Amount, ...]:
    """The amounts, dates and times of a normalised text in lower case, in order."""
    named = [amount for found in _NAMED.finditer(text) if (amount := _named(text, found))]
    measured: list[Amount] = []
    for number in find_numbers(text):
        if measured and number.start < measured[-1].end + measured[-1].after:
            continue
        if date := _ISO_DATE.match(text, number.start):
            for group, unit in ((1, ""), (3, "month-of-year"), (4, "day-of-month")):
                value = str(int(date[group]))
                measured.append(Amount(date.start(group), date.end(group), value, value, unit))
        else:
            measured.append(_clock(text, number) or _measure(text, number))
    amounts: list[Amount] = []
    for amount in sorted(measured + named, key=lambda found: (found.start, -found.end)):
        if not amounts or (amount.start >= amounts[-1].end and not _join(text, amounts[-1], amount)):
            amounts.append(amount)
    for amount in amounts:
        if not amount.is_date:
            _bound(text, amount)
    return tuple(amounts)


def respell_amounts(texts: Sequence[str]) -> dict[int, list[Edit]]:
    """By the position of each lower-case text that has any: the amounts that are not spelt as usual.

    Equal amounts get one spelling in each language: digits, and the largest unit that leaves a whole number.
    """
    hints = [_SYMBOLS, _ENGLISH_MEASURE] + [_KOREAN_MEASURE] * (not all(map(str.isascii, texts)))
    return {at: edits for at in lines_with(hints, texts) if (edits := _respelt(texts[at]))}


def _respelt(text: str) -> list[Edit]:
    korean, edits = not text.isascii() and bool(re.search("[가-힣]", text)), []
    for amount in find_amounts(text):
        written = text[amount.start : amount.end]
        if amount.unit == "clock" and amount.bound:
            hours, minutes = divmod(int(amount.value) + 720 * (amount.bound == "pm"), 60)
            spelling = f"{hours}:{minutes:02}"
        elif amount.is_date or amount.loose or amount.business or _MORE_THAN_A_COUNT.search(written):
            continue
        elif _IS_RATE.search(text, max(amount.start - 8, 0), amount.start + 2) or (
            amount.unit and written[0].isdigit() and written[-1].isdigit()
        ):
            continue  # "Twice a day", and the first number of a range.
        elif not amount.unit and not written[0].isdigit():
            continue  # "Two dogs" reads well enough.
        else:
            spelling = _spell(amount, korean) if amount.unit else amount.value + amount.counter
        if spelling != written:
            edits.append((amount.start, amount.end, spelling))
    return edits


def _spell(amount: Amount, korean: bool) -> str:
    value = float(amount.value)
    units = MULTIPLES[amount.unit]
    unit = next((unit for unit in reversed(units) if value % unit.factor == 0), units[0])
    unit = units[-1] if amount.unit == "cent" else unit
    count = f"{value / unit.factor:.15g}"
    if korean or unit.english == "%":
        return count + unit.korean
    plural = (
        count != "1"
        and f"{unit.english}s" in UNITS
        and unit.english not in ("won", "yen", "kg", "foot", "inch")
    )
    return f"{count} {unit.english}{'s' * plural}"


def _converted(start: int, end: int, number: str, unit: Unit, halves: int = 0) -> Amount:
    value = float(number) + halves / 2
    return Amount(start, end, f"{value * unit.factor:.12g}", f"{value:.15g}", unit.base)


def _named(text: str, found: re.Match[str]) -> Amount | None:
    start, end = found.span()
    spelling = found[0]
    if found[1]:
        return _converted(start, end, "1", UNITS[found[1]], bool(found[2]))
    if spelling == "once":
        return Amount(start, end, "1", "1")
    if spelling in ("noon", "정오", "midnight", "자정"):
        return Amount(start, end, "0", "12", "clock", "pm" if spelling in ("noon", "정오") else "am")
    value, unit = _UNSPACED_NAMES[spelling.replace(" ", "")]
    # Such names also lie inside other words: 안내일정, 다음 주문, "you may".
    inside = start and "가" <= text[start - 1] <= "힣" and len(spelling) <= 2 and spelling not in _SAFE_INSIDE
    if inside or text[end - 1 : end + 1] in (
        "주문",
        "주소",
        "주차",
        "달라",
        "달러",
        "해결",
        "해지",
        "해요",
        "해야",
    ):
        return None
    if spelling in ("may", "march") and not (
        _TIME_CONTEXT.match(text, end) or _MONTH_CONTEXT.search(text, max(start - 8, 0), start)
    ):
        return None
    return (
        _converted(start, end, value, UNITS[unit])
        if unit in UNITS
        else Amount(start, end, value, value, unit)
    )


def _clock(text: str, number: Number) -> Amount | None:
    found = _CLOCK.match(text, number.end)
    if not found or not number.value.isdigit() or int(number.value) > 24:
        return None
    start, hour, half = number.start, int(number.value), found[4]
    if not half and (before := _HALF_OF_DAY_BEFORE.search(text, max(start - 3, 0), start)):
        start, half = before.start(), before[1]
    minutes = hour % 12 * 60 + int(found[1] or found[2] or 30 * bool(found[3]))
    if 12 < hour < 24:
        bound = "pm"
    else:
        bound = HALVES_OF_THE_DAY[half] if half else "am" * (hour == 24 or text[start] == "0")
    return Amount(start, found.end(), str(minutes), number.value, "clock", bound)


def _measure(text: str, number: Number) -> Amount:
    start, end, value = number
    spelling = text[start:end]
    if not value.lstrip("-").replace(".", "", 1).isdigit():
        return Amount(start, end, value, value)
    # After a Korean word a hyphen is a sign, unless that word is the unit of a range's first number.
    if text[start - 1 : start] == "-" and not re.search(r"[\da-z]", text[max(start - 5, 0) : start]):
        start, value = start - 1, "-" + value.removeprefix("-")
    if ordinal := _ORDINAL.match(text, end):
        return Amount(start, ordinal.end(), value, value)
    if text.startswith("월", end) and value.isdigit() and int(value) <= 12:
        return Amount(start, end + 1, value, value, "month-of-year")
    if text.startswith("k", end) and not text[end + 1 : end + 2].isalpha():
        end, value = end + 1, f"{float(value) * 1000:.15g}"
    unit, halves = None, 0
    if found := _UNIT.match(text, end):
        unit, halves, end = UNITS[found["unit"]], bool(found["half"] or found["more"]), found.end()
        if unit.english == "year" and float(value) >= 1000:
            return Amount(start, end, value, value)
    if before := _before(text, start, 8):
        if before[3] and (unit is None or unit.base == UNITS[before[3][0]].base):
            unit, start = UNITS[before[3][0]], before.start(3)
        if before[2]:
            value, start = f"-{value}".removeprefix("--"), before.start(2)
    if unit is None:
        value = spelling if _CODE.fullmatch(spelling) else value
        amount = Amount(start, end, value, value, loose=spelling in ("one", "한", "하나"))
        if counter := _COUNTER.match(text, end):
            amount.end, amount.counter = counter.end(), COUNTERS[counter[1]]
        return amount
    amount = _converted(start, end, value, unit, halves)
    amount.business = bool(found and found["business"])
    return amount


def _before(text: str, start: int, reach: int) -> re.Match[str] | None:
    """The bound, sign and currency that end at `start`. Most numbers have none, and are spared the search."""
    if not text.endswith(_ENDS_OF_BEFORE, 0, start):
        return None
    return _BEFORE.search(text, max(start - reach, 0), start)


def _join(text: str, first: Amount, second: Amount) -> bool:
    """Let neighbours complete each other. True if the second has become part of the first."""
    gap = text[first.end : second.start]
    if len(gap) > 5:
        return False
    day, month = (first, second) if second.unit == "month-of-year" else (second, first)
    is_day = day.unit in ("", "second") and day.written.isdigit() and 1 <= int(day.written) <= 31
    if month.unit == "month-of-year" and is_day and gap in ("", " ", " of ", " the "):
        if not day.unit or text[day.end - 1] == "일":
            day.value, day.unit = day.written, "day-of-month"
    elif second.unit in MULTIPLES and float(second.written):
        factor = float(second.value) / float(second.written)
        if not first.unit and _RANGE.fullmatch(gap) and first.value.replace(".", "", 1).isdigit():
            first.value, first.unit = f"{float(first.value) * factor:.12g}", second.unit
        elif first.unit == second.unit and _JOIN.fullmatch(gap) and text[second.start].isdigit():
            larger = float(first.written) and float(first.value) / float(first.written) > float(second.value)
            if larger and text[first.start].isdigit() and text[first.end - 1] != "일":
                first.end, first.value = second.end, f"{float(first.value) + float(second.value):.12g}"
                return True
    return False


def _bound(text: str, amount: Amount) -> None:
    if after := _BOUND_AFTER.match(text, amount.end):
        amount.bound = BOUNDS_AFTER[after[1]]
        amount.after = after.end() - amount.end
    before = _before(text, amount.start, _LONGEST_BOUND)
    if before and before[1] and (not after or BOUNDS_BEFORE[before[1]] == BOUNDS_AFTER[after[1]]):
        amount.bound = BOUNDS_BEFORE[before[1]]
        amount.before = amount.start - before.start()
