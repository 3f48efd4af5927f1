"""One form for all the ways of typing a text: case, width, Korean spacing, decoration and amounts."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from samesay.language.amounts import respell_amounts
from samesay.language.spacing import respace

Span = tuple[int, int]

_DECORATION = '[]{}【】〔〕「」『』《》〈〉"“”«»`^|•★☆♥♡❤♪※■□◆◇●○▶▷►◀☞✔✓✨\ufe0f'
_TYPOGRAPHY = {"’": "'", "‘": "'", "−": "-", "–": "-", "—": "-", "∼": "~", "〜": "~"}

# Of each match only the group is kept, between spaces.
_MARKS = [
    re.compile(pattern, re.VERBOSE)
    for pattern in (
        r"< ([^\s<>=](?:[^<>\n]{0,300}[^\s<>-])?) >",
        r"""[()*_~\#'=-] (?:
            (?<=[()]) (?<![:;][()])                 # But for a face,
            | (?<=[*_]) (?!(?<=\d.)\d)              # a product,
            | (?<=~) (?!\ ?\d)                      # a range,
            | (?<=\#) (?<![a-z]\#)                  # C#
            | (?<=') (?!(?<=[a-z]')[a-z])           # and an apostrophe.
            | (?<=-)-+ | (?<==)=+
        ) ()""",
    )
]
# Here the group stands alone for its match.
_EXCESS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"([!?.,; ])\1+",
        r"(([a-zㄱ-ㅣ])\2)\2+",
        r" ([!?,]|\.(?!\d))",
        r"^(?: ?- | )()",
        r"(?<![ .!])[ .!]+$()",
    )
]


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
_STEPS = [(pattern, r" \1 ") for pattern in _MARKS] + [(pattern, r"\1") for pattern in _EXCESS]


def fold(texts: Sequence[str]) -> list[str]:
    """Each normalised text in its folded form. One that is all decoration stays as it is."""
    joined = "\n".join(texts).translate(_CHARACTERS)
    for pattern, kept in _STEPS:
        joined = pattern.sub(kept, joined)
    folded = respace(joined.split("\n")) if texts else []
    respelt = {
        position: _edited(text, edits)
        for position, text in enumerate(folded)
        if (edits := respell_amounts(text))
    }
    for position, text in zip(respelt, respace(list(respelt.values())), strict=True):
        folded[position] = text
    return [plain or text for plain, text in zip(folded, texts, strict=True)]


def traced(text: str) -> tuple[str, list[Span]]:
    """The folded text, and for each of its characters the start and end of its source in `text`."""
    origins = [(at, at + 1) for at, character in enumerate(text) for _ in _CHARACTERS[ord(character)]]
    plain = text.translate(_CHARACTERS)
    for pattern, kept in _STEPS:
        moved, done = [], 0
        for found in pattern.finditer(plain):
            inner = origins[slice(*found.span(1))]
            margin = [origins[found.start()]] * ((len(found.expand(kept)) - len(inner)) // 2)
            moved += [*origins[done : found.start()], *margin, *inner, *margin]
            done = found.end()
        plain, origins = pattern.sub(kept, plain), moved + origins[done:]
    if not plain:
        return text, [(at, at + 1) for at in range(len(text))]

    plain, origins = _respaced(plain, origins)
    edits = respell_amounts(plain)
    for start, end, spelling in reversed(edits):
        origins[start:end] = [(origins[start][0], origins[end - 1][1])] * len(spelling)
    return _respaced(_edited(plain, edits), origins)


def _edited(text: str, edits: Sequence[tuple[int, int, str]]) -> str:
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
