"""The model numbers, sizes and house numbers of a record, which tell apart what is otherwise alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple, Self

from samesay.language.amounts import find_amounts
from samesay.language.companies import without_legal_form
from samesay.parallel import checkpoint

_TOKEN = re.compile(r"[a-z\d]+(?:[-_./][a-z\d]+)*")
# The digits of a code, as in "SB-900 AF", take no unit.
_NUMBER = re.compile(
    r"(?<![\d.])(?:(?<=[a-wyz])|(?<=[a-z]-))(\d++)"
    r"|(?<![\d.])(\d++(?:\.\d++)?)( ?(?:[a-z]{1,10}(?![a-z\d])|[가-힣]{1,5}(?![가-힣]))|)"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_SIZE = re.compile(r"[\d.x/-]+(?:[a-z]{1,3}|inch|pack|port|watt|channel)|[a-z]+[-/]\d+[a-z]+|\d+-in-\d+")
# White space matters only between digits: "WH 1000" is "wh1000", but "A350 18" is not "a35018".
_SEPARATOR = re.compile(r"(?<!\d)[\W_]++|[\W_]++(?!\d)| ?[-_./] ?")
# Fewer digits than a serial number has may be a postcode, which many records share.
_SHORTEST_CODE, _SHORTEST_SERIAL, _SERIES = 4, 7, 3


class Identifiers(NamedTuple):
    joined: str
    codes: frozenset[str]
    """Words of letters and digits together, and long numbers, without their hyphens."""

    numbers: frozenset[tuple[str, str]]
    """Each number as it is written and in its base unit, since 0.5 l is 500 ml."""

    sizes: dict[str, set[str]]
    """The numbers that stand before each unit."""

    @classmethod
    def of(cls, text: str) -> Self:
        text = _plain(text)
        numbers, sizes = set(), dict[str, set[str]]()
        for of_a_code, digits, word in _NUMBER.findall(text):
            written, value, unit = _quantity(of_a_code or digits, word)
            numbers.add((written, value + unit))
            if unit:
                sizes.setdefault(unit, set()).add(value)
        words = (_SEPARATOR.sub("", token) for token in _TOKEN.findall(text) if not _SIZE.fullmatch(token))
        codes = frozenset(
            word
            for word in words
            if not word.isalpha() and len(word) >= (_SHORTEST_SERIAL if word.isdigit() else _SHORTEST_CODE)
        )
        return cls(_SEPARATOR.sub("", text), codes, frozenset(numbers), sizes)

    def lacks_a_number_of(self, other: "Identifiers") -> bool:
        own = {form for number in self.numbers for form in number}
        return any(own.isdisjoint(number) for number in other.numbers)

    def holds(self, code: str) -> bool:
        """Whether the code is in the text, however hyphenated, and is not part of a longer number."""
        text, start = self.joined, self.joined.find(code)
        while start >= 0:
            end = start + len(code)
            edges = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
            if not any(len(edge) == 2 and edge.isdigit() for edge in edges):
                return True
            start = text.find(code, start + 1)
        return False


@lru_cache(maxsize=65_536)
def _quantity(digits: str, word: str) -> tuple[str, str, str]:
    """A number as written, its value, and its unit if the word after it is one."""
    written = (digits.rstrip("0").rstrip(".") if "." in digits else digits).lstrip("0")
    for amount in find_amounts(digits + word) if word else ():
        if amount.unit and not amount.is_date:
            return written, amount.value, amount.unit
    # A few letters joined to a number are a unit too, as are 동 and 호 in an address.
    short = word.strip() if not word.isascii() else "" if " " in word else word
    return written, written, short if len(short.encode()) <= 3 else ""


def respelt(text: str) -> str:
    """A record with no "Inc." or 주식회사, and each size spelt in one way, as 0.5L and 500 ml should be."""

    def respell(found: re.Match[str]) -> str:
        _, value, unit = _quantity(found[1] or found[2], found[3] or "")
        return value.replace("000", "k") + unit if unit and unit != found[3].strip() else found[0]

    return _NUMBER.sub(respell, without_legal_form(_plain(text)))


def _plain(text: str) -> str:
    checkpoint()
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", text).casefold())


def by_code(records: Sequence[Identifiers]) -> dict[str, list[int]]:
    """The positions of the records that have each code."""
    holders = defaultdict(list)
    for position, record in enumerate(records):
        for code in record.codes:
            holders[code].append(position)
    return holders


def agreement(left: Identifiers, right: Identifiers, common: Set[str] = frozenset()) -> int:
    """1 if two records share a model number, -1 if their numbers conflict, and otherwise 0.

    The codes in `common` are those of a whole range, such as USB3, and so single out no record.
    """
    if any(
        values.isdisjoint(right.sizes[unit]) for unit, values in left.sizes.items() if unit in right.sizes
    ):
        return -1
    shared = {code for code in left.codes if right.holds(code)} | {
        code for code in right.codes if left.holds(code)
    }
    if shared - common:
        return 1
    # Two shops may number their goods in their own ways. Codes that begin alike are of one series.
    siblings = set.intersection(*({code[:_SERIES] for code in side.codes - shared} for side in (left, right)))
    return -1 if siblings or (left.lacks_a_number_of(right) and right.lacks_a_number_of(left)) else 0
