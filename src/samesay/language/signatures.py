"""Codes that a text shares with its repeats, so that most texts can be seen to have none."""

import re
from functools import lru_cache
from hashlib import blake2b

from samesay.language.partners import family, without_counter
from samesay.language.reading import read
from samesay.language.words import CONTENT, DATE, LINK, NEGATION, NUMBER

_NOT_LETTERS = re.compile(r"[\W_ㄱ-ㅣ]+")
_MASK = 2**64 - 1
_PREFIX = 4
"""Of an English word's letters, so many are the same in all of its derived forms."""


def signatures(text: str) -> set[int]:
    """A code for a normalised text's letters, one for its words, and one for its words less each in turn.

    Synonyms count alike, and order does not count. So two texts that say the same share a code, unless they
    have typos, or are spaced and also worded differently, in more places than one.
    """
    reading, whole = read(text), 0
    by_token: dict[int, int] = {}
    for word, offset in zip(reading.words, reading.offsets, strict=True):
        if word.optional:
            continue
        if word.kind in (NUMBER, DATE, LINK, NEGATION):
            whole += _hash(without_counter(word.key))
        elif word.kind in CONTENT and (code := _word_code(word.key)):
            whole += code
            by_token[offset] = by_token.get(offset, 0) + code
    letters = _hash.__wrapped__(_NOT_LETTERS.sub("", text.lower()))
    return {letters, whole & _MASK, *((whole - part) & _MASK for part in by_token.values())}


@lru_cache(maxsize=65_536)
def _word_code(key: str) -> int:
    """A Korean compound has the code of its parts together, however it is cut."""
    key = family(key)
    return _hash(key[:_PREFIX]) if key and key.isascii() else sum(map(_hash, key))


@lru_cache(maxsize=65_536)
def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
