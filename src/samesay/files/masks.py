"""Number formats that make a code of a number, as `00000` does of a postcode and `000-0000` of a phone."""

import operator
import re
from functools import lru_cache

_CONDITION = re.compile(r"\[(<=|>=|<|>|=)(\d+)\]")
_TESTS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq}
_PIECE = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|.', re.DOTALL)
_DIGITS = ("0", "#")


def masked(number: int, number_format: str) -> str | None:
    """A whole number as Excel shows it, or None if the format is for an amount and not for a code."""
    sections = number_format.split(";")
    applies = (
        section
        for section in sections
        if not (found := _CONDITION.search(section)) or _TESTS[found[1]](number, int(found[2]))
    )
    if number < 0 or not (mask := _mask(next(applies, ""))):
        return None
    digits, shown = list(str(number)), []
    first = next(at for at, piece in enumerate(mask) if piece in _DIGITS)
    for at, piece in reversed(list(enumerate(mask))):
        if piece not in _DIGITS:
            shown.append(piece[1:-1] if piece[0] == '"' else piece[-1])
        else:  # The first place takes all the digits that are left.
            taken = "".join(digits) if at == first else "".join(digits[-1:])
            shown.append(taken or piece.replace("#", ""))
            del digits[-1:]
    return "".join(reversed(shown))


@lru_cache(256)
def _mask(section: str) -> list[str]:
    """The places and literals of a format that pads with zeros or has marks between its digits."""
    pieces = [piece for piece in _PIECE.findall(section) if piece[0] != "["]
    places = [at for at, piece in enumerate(pieces) if piece in _DIGITS]
    plain = all(len(piece) > 1 or piece in "0#-()+ " for piece in pieces)
    is_code = plain and places and (pieces.count("0") > 1 or places[-1] - places[0] >= len(places))
    return pieces if is_code else []
