"""Checking and normalising users' text, and finding the way back to it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Set
from typing import Any

import regex

from samesay.errors import InputError

MAX_CHARACTERS = 50_000
MAX_MARKS = 5_000
"""Of combining marks in a row, which take time in their number squared to normalise."""

# Zero-width spaces, soft hyphens, direction marks, stray BOMs and control codes: never seen, never meant.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKS = regex.compile(r"\p{M}{2,}")
# \X alone would count back to the start of a row of flags, at each of them.
_CLUSTER = regex.compile(r"\p{RI}{2}(?=\p{RI})|\X")
_WORD = regex.compile(
    r"""(?x) (
    [\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*   # scripts without spaces: a character at a time
    | (?:[^\W\p{Han}\p{Hiragana}\p{Katakana}] | (?<=\p{L})['’](?=\p{Latin}) | (?<=\d)[.,:](?=\d))+
    | \p{RI}{2}(?=\p{RI}) | (?=\S)\X
    )"""
)


def check_text(text: Any, where: str = "The text") -> str:
    """Return `text` if it is a string within the limits. `where` names it in the error."""
    if not isinstance(text, str):
        raise InputError(f"{where} is not a string: found {text!r:.40} ({type(text).__name__}).")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{where} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if len(text) > MAX_MARKS:
        marks = max(map(len, _MARKS.findall(_INVISIBLE.sub("", text))), default=0)
        if marks > MAX_MARKS:
            raise InputError(f"{where} has {marks:,} combining marks in a row; the limit is {MAX_MARKS:,}.")
    # Half of an emoji, as a text cut short by JavaScript ends, becomes U+FFFD.
    return _SURROGATE.sub("\ufffd", str(text))


def check_texts(texts: Iterable[str], name: str = "texts") -> list[str]:
    """Return any ordered collection of strings as a plain list, by position."""
    unordered = isinstance(texts, Mapping | Set) or hasattr(texts, "columns")
    if isinstance(texts, str | bytes) or unordered or not isinstance(texts, Iterable):
        raise InputError(f"`{name}` must be a sequence of strings, not a {type(texts).__name__}.")
    # Printable strings have no surrogates, so nearly all texts need no closer look.
    return [
        text
        if type(text) is str and len(text) <= MAX_MARKS and (text.isascii() or text.isprintable())
        else check_text(text, f"Position {position} of `{name}`")
        for position, text in enumerate(texts)
    ]


def normalise(text: str) -> str:
    """Compose characters, drop invisible ones and reduce white space to single inner spaces."""
    if text.isprintable() and "  " not in text:  # No other white space is printable.
        return unicodedata.normalize("NFC", text).strip()
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def distinct_texts(texts: Iterable[str]) -> tuple[list[str], list[int]]:
    """The different normalised texts, and where among them each of `texts` is."""
    seen: dict[str, int] = {}
    positions = [seen.setdefault(normalise(text), len(seen)) for text in check_texts(texts)]
    return list(seen), positions


def source_spans(text: str) -> list[tuple[int, int]]:
    """For each character of `normalise(text)`, the start and end of its source in `text`."""
    visible = [position for position, character in enumerate(text) if not _INVISIBLE.match(character)]
    spans: list[tuple[int, int]] = []
    after_space = True
    for cluster in _CLUSTER.finditer(_INVISIBLE.sub("", text)):
        source = (visible[cluster.start()], visible[cluster.end() - 1] + 1)
        for character in unicodedata.normalize("NFC", cluster[0]):
            if not (character.isspace() and after_space):
                spans.append(source)
            after_space = character.isspace()
    return spans[:-1] if after_space else spans


def word_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each word, number, emoji and punctuation mark."""
    return [word.span() for word in _WORD.finditer(text)]


def gaps_and_words(text: str) -> list[str]:
    """The text cut at both ends of each of its `word_spans`, so that the words have the odd places."""
    return _WORD.split(text)
