"""A text as the words that the guard compares."""

import unicodedata
from functools import lru_cache

import regex

from samesay.meaning.negation import find_negations
from samesay.meaning.numbers import find_numbers
from samesay.tasks.guard import english, korean
from samesay.tasks.guard.terms import find_amounts, find_dates
from samesay.tasks.guard.words import Kind, Word
from samesay.text import normalise

_TOKEN = regex.compile(
    r"""(?x)
    (?P<hangul>[가-힣]+)
    | (?P<noise>\p{Hangul}+ | [~^`♡♥] | (?<=\0)(?:st|nd|rd|th)\b)
    | (?P<code>\S+@\S+\w | https?://\S+ | (?<!\w)(?:[A-Z]\.){2,})
    | (?P<word>(?i:n['’]t\b | (?<=\w\ ?)['’](?:s|m|d|re|ve|ll)\b) | [,&;]
        | (?:(?!(?i:n['’]t\b))[^\W\d_\p{Hangul}])+)
    | (?P<symbol>(?=[\p{S}%#])\X)
    """
)
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:])[^\w,]*\Z")
_CAPITALISED, _LOWER = regex.compile(r"\b\p{Lu}\w{3}"), regex.compile(r"\b\p{Ll}\w{3}")
_CODE = regex.compile(r"0\d+|\d+(?:\.\d+){2,}|\d+\.\d+0")
_MASK = "\0"


@lru_cache(maxsize=4096)
def read(text: str) -> tuple[Word, ...]:
    # Jamo would lose their identity in the compatibility form, and are only laughter and tears here.
    text = unicodedata.normalize("NFKC", regex.sub("[ㄱ-ㅣ]", " ", normalise(text)))
    placed = {start: Word("not", Kind.NEGATION) for start, _ in find_negations(text)}
    placed = {start - 0.5: word for start, word in placed.items()}
    spans = [
        (start, end, Word(text[start:end] if _CODE.fullmatch(text, start, end) else value, Kind.NUMBER))
        for start, end, value in find_numbers(text)
    ]
    spans += [(start, end, Word(value, Kind.DATE)) for start, end, value in find_dates(text)]
    spans += [(start, end, Word(value, Kind.NUMBER)) for start, end, value in find_amounts(text)]
    rest, ends = list(text), {}
    for start, end, word in spans:
        if _MASK not in rest[start:end]:
            # "One" and 한 are as often an article as a count.
            vague = word.key == "1" and text[start:end].lower() in ("one", "한", "하나")
            placed[start], ends[end] = word._replace(kind=Kind.FILLER) if vague else word, start
            rest[start:end] = _MASK * (end - start)

    headline = len(_CAPITALISED.findall(text)) > max(2, 4 * len(_LOWER.findall(text)))
    for token in _TOKEN.finditer("".join(rest)):
        start, end = token.span()
        if token.lastgroup == "hangul" and start in ends and korean.is_ending(token[0]):
            placed[ends[start]] = placed[ends[start]]._replace(role=korean.role_of(token[0]))
        elif token.lastgroup == "hangul":
            placed |= {start + at: word for at, word in enumerate(korean.read_run(token[0]))}
        elif token.lastgroup == "word":
            telling = not headline and not _SENTENCE_START.search(text, max(start - 8, 0), start)
            placed[start], ends[end] = english.read_word(token[0], telling), start
        elif token.lastgroup == "code":
            name = text[start:end].casefold()
            placed[start] = Word(name.replace(".", "") if name.endswith(".") else name, Kind.NAME)
        elif token.lastgroup == "symbol":
            placed[start] = Word(token[0], Kind.SYMBOL)
    return tuple(english.mark_roles([placed[start] for start in sorted(placed)]))
