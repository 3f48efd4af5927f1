"""One form for all the ways of typing a text: case, width, Korean spacing, decoration and amounts."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from samesay.characters import code_points, spelt
from samesay.language.amounts import Edit, respell_amounts
from samesay.language.spacing import respace

Span = tuple[int, int]

_DECORATION = '[]{}【】〔〕「」『』《》〈〉"“”«»`^|•★☆♥♡❤♪※■□◆◇●○▶▷►◀☞✔✓✨\ufe0f'
_TYPOGRAPHY = {"’": "'", "‘": "'", "−": "-", "–": "-", "—": "-", "∼": "~", "〜": "~"}

# Marks turn into as many spaces, so that nothing else moves.
_BRACKETED = re.compile(r"<([^\s<>=](?:[^<>\n]{0,300}[^\s<>-])?)>")
_MARK = re.compile(
    r"""[()*_~\#'=-] (?:
        (?<=[()]) (?<![:;][()])                 # But for a face,
        | (?<=[*_]) (?!(?<=\d.)\d)              # a product,
        | (?<=~) (?!\ ?\d)                      # a range,
        | (?<=\#) (?<![a-z]\#)                  # C#
        | (?<=') (?!(?<=[a-z]')[a-z])           # and an apostrophe.
        | (?<=-)-+ | (?<==)=+
    )""",
    re.VERBOSE,
)
_SAID_ONCE = np.isin(np.arange(128), code_points("!?.,; "))
# All but Hangul, and the ASCII that only has its case to lose.
_UNUSUAL = re.compile(r"[^\n -!#-Z_a-z~가-힣ㄱ-ㅣ]")


class _Characters(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, point: int) -> str:
        character = chr(point)
        # Compatibility forms would make 10² read 102, and turn ㅋ into half of a syllable.
        if unicodedata.category(character) != "No" and not "ㄱ" <= character <= "ㅣ":
            character = unicodedata.normalize("NFKC", character)
        folded = (
            " " if part in _DECORATION else _TYPOGRAPHY.get(part, part) for part in character.casefold()
        )
        self[point] = "".join(folded)
        return self[point]


_CHARACTERS = _Characters()


def fold(texts: Sequence[str]) -> list[str]:
    """Each normalised text in its folded form. One that is all decoration stays as it is."""
    points = code_points(_undecorated("\n".join(texts)))
    lines = spelt(points[_kept(points)]).split("\n")
    folded = respace([_unbulleted(line).rstrip(" .!") for line in lines]) if texts else []
    respelt = {
        position: _edited(folded[position], edits) for position, edits in respell_amounts(folded).items()
    }
    for position, text in zip(respelt, respace(list(respelt.values())), strict=True):
        folded[position] = text
    return [plain or text for plain, text in zip(folded, texts, strict=True)]


def traced(text: str) -> tuple[str, list[Span]]:
    """The folded text, and for each of its characters the start and end of its source in `text`."""
    origins = [(at, at + 1) for at, character in enumerate(text) for _ in _CHARACTERS[ord(character)]]
    points = code_points(_undecorated(text))
    kept = np.flatnonzero(_kept(points))
    plain = _unbulleted(spelt(points[kept]))
    kept, plain = kept[len(kept) - len(plain) :], plain.rstrip(" .!")
    origins = [origins[at] for at in kept[: len(plain)].tolist()]
    if not plain:
        return text, [(at, at + 1) for at in range(len(text))]

    plain, origins = _respaced(plain, origins)
    edits = respell_amounts([plain]).get(0, [])
    for start, end, spelling in reversed(edits):
        origins[start:end] = [(origins[start][0], origins[end - 1][1])] * len(spelling)
    return _respaced(_edited(plain, edits), origins) if edits else (plain, origins)


def _undecorated(text: str) -> str:
    """Each character in its plain form, and spaces for the marks that mean nothing."""
    # `str.translate` gives the same, but is slow past ASCII.
    text = _UNUSUAL.sub(lambda found: _CHARACTERS[ord(found[0])], text.encode().lower().decode())
    return _MARK.sub(lambda found: " " * len(found[0]), _BRACKETED.sub(r" \1 ", text))


def _kept(points: np.ndarray) -> np.ndarray:
    """A mask of all but the repeats, and the spaces before a stop. The stop in ".5" is none."""
    kept = np.ones(len(points), bool)
    kept[_repeats(points)] = False
    left = np.append(points[kept], np.zeros(2, np.uint32))
    following, beyond = left[1:-1], left[2:]
    stop = (following == ord(".")) & (beyond - ord("0") >= 10)
    for mark in "!?,":
        stop |= following == ord(mark)
    kept[kept] = ~(stop & (left[:-2] == ord(" ")))
    return kept


def _repeats(points: np.ndarray) -> np.ndarray:
    """The places of each stop or space that follows its like, and of the letters that only draw a word out.

    Three Latin letters are kept, since AAA is not AA, nor VIII VII.
    """
    again = np.flatnonzero(points[1:] == points[:-1]) + 1
    repeated, third = points[again], np.diff(again, prepend=-1) == 1
    fourth = third & np.append(False, third)[:-1]
    drawn_out = (repeated - ord("a") < 26) & fourth | (repeated - ord("ㄱ") < 51) & third
    return again[_SAID_ONCE.take(repeated, mode="clip") | drawn_out]


def _unbulleted(line: str) -> str:
    return line.removeprefix(" ").removeprefix("- ")


def _edited(text: str, edits: Sequence[Edit]) -> str:
    parts, done = [], 0
    for start, end, spelling in edits:
        parts += [text[done:start], spelling]
        done = end
    return "".join(parts) + text[done:]


def _respaced(text: str, origins: list[Span]) -> tuple[str, list[Span]]:
    """Each space takes the origin of the character after it."""
    solid = [origin for character, origin in zip(text, origins, strict=True) if character != " "]
    (spaced,) = respace([text])
    places = accumulate((character != " " for character in spaced[:-1]), initial=0)
    return spaced, [solid[min(place, len(solid) - 1)] for place in places]
