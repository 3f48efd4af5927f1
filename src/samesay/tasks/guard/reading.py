"""A text as the words that the guard compares."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from samesay.language.numbers import find_numbers
from samesay.language.reading import find_negations
from samesay.tasks.guard import english, korean
from samesay.tasks.guard.terms import find_amounts, find_dates
from samesay.tasks.guard.words import Kind, Word
from samesay.text import normalise

_TOKEN = regex.compile(
    r"""(?x)
    (?P<hangul>[가-힣]+)
    | (?P<noise>\p{Hangul}+ | [~^`♡♥] | (?<=\0)(?:st|nd|rd|th)\b)
    | (?P<code>(?<!\S)[!-~]{1,64}@[!-~]*[A-Za-z0-9] | https?://\S+ | (?<!\w)(?:[A-Z]\.){2,})
    | (?P<word>(?i:n['’]t\b | (?<=\w\ ?)['’](?:s|m|d|re|ve|ll)\b) | [,&;]
        | (?:(?!(?i:n['’]t\b))[^\W\d_\p{Hangul}])+)
    | (?P<symbol>(?=[\p{S}%#])\X)
    """
)
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:])[^\w,]*\Z")
_CAPITALISED, _LOWER = regex.compile(r"\b\p{Lu}\w{3}"), regex.compile(r"\b\p{Ll}\w{3}")
_CODE = regex.compile(r"0\d+|\d+(?:\.\d+){2,}|\d+\.\d+0")
_JAMO = regex.compile("[ㄱ-ㅣ]")
_MASK = "\0"
_NOT = Word("not", Kind.NEGATION)


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[Word, ...]:
    # Jamo would lose their identity in the compatibility form, and are only laughter and tears here.
    text = unicodedata.normalize("NFKC", _JAMO.sub(" ", normalise(text)))
    # Words by where they start. A negation, which may lie inside a word, comes just before its place.
    placed = {start - 0.5: _NOT for start, _ in find_negations(text)}
    rest, starts = list(text), {}
    for start, end, word in _phrases(text):
        if _MASK not in rest[start:end]:
            placed[start], starts[end] = word, start
            rest[start:end] = _MASK * (end - start)

    headline = len(_CAPITALISED.findall(text)) > max(2, 4 * len(_LOWER.findall(text)))
    for token in _TOKEN.finditer("".join(rest)):
        start, end = token.span()
        if token.lastgroup == "hangul" and start in starts and korean.is_ending(token[0]):
            placed[starts[start]] = placed[starts[start]]._replace(role=korean.role_of(token[0]))
        elif token.lastgroup == "hangul":
            for at, word in enumerate(korean.read_run(token[0]), start):
                placed |= {at - 0.5: _NOT} if word.key in ("안", "못") else {at: word}
        elif token.lastgroup == "word":
            telling = not headline and not _SENTENCE_START.search(text, max(start - 8, 0), start)
            telling |= "가" <= text[end : end + 1] <= "힣"
            placed[start], starts[end] = english.read_word(token[0], telling), start
        elif token.lastgroup == "code":
            name = text[start:end].casefold()
            placed[start] = Word(name.replace(".", "") if name.endswith(".") else name, Kind.NAME)
        elif token.lastgroup == "symbol":
            placed[start] = Word(token[0], Kind.SYMBOL)
    return tuple(english.mark_roles([placed[start] for start in sorted(placed)]))


def _phrases(text: str) -> Iterator[tuple[int, int, Word]]:
    """What is found by pattern rather than word by word, with its start and end. The first has priority."""
    for start, end, value in find_numbers(text):
        spelling = text[start:end].lower()
        # "One" and 한 are as often an article as a count.
        kind = Kind.FILLER if spelling in ("one", "한", "하나") else Kind.NUMBER
        yield start, end, Word(spelling if _CODE.fullmatch(spelling) else value, kind)
    for find, kind in ((find_dates, Kind.DATE), (find_amounts, Kind.NUMBER)):
        yield from ((start, end, Word(value, kind)) for start, end, value in find(text))
    yield from (
        (*found.span(), Word(found[0], Kind.NAME)) for found in korean.SURNAME_BEFORE_TITLE.finditer(text)
    )
