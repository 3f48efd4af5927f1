"""Telling a slip of the fingers from another word.

A typo is one small edit away from what the other text has in its place, and is no word itself.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from rapidfuzz.distance import OSA, Indel

from samesay.language.english.vocabulary import forms, is_small_word
from samesay.language.korean.stems import Unit, likeliest
from samesay.language.tables import read_table
from samesay.parallel import checkpoint

Correction = tuple[int, int, int, str]
"""Which of the two texts, the start and end of its typo, and the other text's spelling."""

_PIECE = re.compile(r"[A-Za-z]+(?:['’][A-Za-z]+)?|\w")
# "Pleeease", but no size or Roman numeral.
_DOUBLED, _DRAWN_OUT = re.compile(r"(.)(?=\1)"), re.compile(r"([^ix])\1\1")
_SYLLABLES = re.compile("[가-힣]*")
_ADDRESS, _LONGEST_ADDRESS = re.compile(r"[@_]|://|[a-z]\.[a-z]{2,4}\b"), 64
_CONTEXT = _LONGEST_STRETCH = 6
_PIECES_FOR_A_TYPO = 25
_LEAST_SURPRISE = 4.0
"""How much less likely, as a log, a Korean phrase must become for the change to be a slip."""

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
# Neighbours on the keyboard, with and without shift, and sounds that run together.
_SLIPS = "ㅂㅈㄷㄱㅅ ㅁㄴㅇㄹㅎ ㅋㅌㅊㅍ ㅂㅃ ㅈㅉ ㄷㄸ ㄱㄲ ㅅㅆ ㅇㅎ ㄴㄹ"


def find_typos(left: str, right: str) -> list[Correction]:
    """The typos of two normalised texts. So many that they might be no accident count as none."""
    pieces = list(_PIECE.finditer(left)), list(_PIECE.finditer(right))
    ours, theirs = ([piece[0].lower() for piece in side] for side in pieces)
    found: dict[tuple[int, int], Correction] = {}
    for a, b in _replacements(ours, theirs):
        checkpoint()
        if ours[a].isascii() and theirs[b].isascii():
            wrong = _english_typo(pieces[0][a], pieces[1][b])
        else:
            wrong = _korean_typo(ours, a, theirs, b)
        both = pieces[0][a], pieces[1][b]
        if wrong is not None and not _is_in_address(both[wrong]):
            found.setdefault((wrong, both[wrong].start()), (wrong, *both[wrong].span(), both[1 - wrong][0]))
    return list(found.values()) if len(found) <= 2 + len(ours) // _PIECES_FOR_A_TYPO else []


def _is_in_address(piece: re.Match[str]) -> bool:
    """Another letter makes another e-mail address, link or file name."""
    text, (start, end) = piece.string, piece.span()
    before, after = text[max(start - _LONGEST_ADDRESS, 0) : start], text[end : end + _LONGEST_ADDRESS]
    return bool(_ADDRESS.search(before.rpartition(" ")[2] + piece[0] + after.partition(" ")[0]))


def _replacements(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int]]:
    """Places that may stand for each other: those of each short stretch in which the texts part ways."""
    a = b = 0
    for block in Indel.editops(ours, theirs).as_matching_blocks():
        if max(block.a - a, block.b - b) <= _LONGEST_STRETCH:
            yield from product(range(a, block.a), range(b, block.b))
        a, b = block.a + block.size, block.b + block.size


@cache
def _english_words() -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, words in read_table("english-words").items()}


def _is_english(word: str, among: str) -> bool:
    words = _english_words()[among]
    return is_small_word(word) or word in words or forms().lemmas.get(word) in words


def _english_typo(*written: re.Match[str]) -> int | None:
    first, second = words = [piece[0].lower() for piece in written]
    if _DOUBLED.sub("", first) == _DOUBLED.sub("", second):
        for wrong, (typo, word) in enumerate((words, words[::-1])):
            if _DRAWN_OUT.search(typo) and len(word) > 1 and _is_english(word, "common"):
                return wrong
    shorter = min(len(first), len(second))
    if (
        shorter < 3
        or "'" in (first + second).replace("’", "'")
        or OSA.distance(first, second, score_cutoff=2) > 1 + (shorter >= 8)
    ):
        return None
    for wrong, (typo, word) in enumerate((words, words[::-1])):
        piece = written[wrong]
        named = typo in forms().names or (
            piece[0][0].isupper() and piece.start() > 0 and word in forms().names
        )
        # A short word is one letter from many abbreviations, and a prefix makes a new word.
        plausible = (len(word) > 3 or sorted(typo) == sorted(word)) and len(typo) - len(word) != 2
        if plausible and not named and _is_english(word, "common") and not _is_english(typo, "known"):
            return wrong
    return None


def _korean_typo(ours: list[str], a: int, theirs: list[str], b: int) -> int | None:
    if not ("가" <= ours[a] <= "힣" and "가" <= theirs[b] <= "힣" and _is_slip(ours[a], theirs[b])):
        return None
    if any(piece.isdigit() for piece in ours[max(a - 3, 0) : a]):
        return None  # A unit: 만 원 and 만 엔.
    for wrong, (pieces, at, other) in enumerate(((ours, a, theirs[b]), (theirs, b, ours[a]))):
        before = _syllables("".join(pieces[max(at - _CONTEXT, 0) : at])[::-1])[::-1]
        after = _syllables("".join(pieces[at + 1 : at + 1 + _CONTEXT]))
        (cost, units), (right_cost, right_units) = (
            likeliest(before + one + after) for one in (pieces[at], other)
        )
        broken = len(units) > len(right_units) or _kind_at(units, len(before)) == "unknown"
        if (
            broken
            and cost - right_cost >= _LEAST_SURPRISE
            and _kind_at(right_units, len(before)) not in ("name", "unknown")
        ):
            return wrong
    return None


def _syllables(text: str) -> str:
    return _SYLLABLES.findall(text)[0]


def _kind_at(units: tuple[Unit, ...], place: int) -> str:
    for unit in units:
        if (place := place - unit.length) < 0:
            return unit.kind
    return ""


def _is_slip(first: str, second: str) -> bool:
    """Whether two syllables differ in one letter, and in the first only by a likely slip."""
    ours, theirs = (
        (code // 588, code // 28 % 21, code % 28) for code in (ord(first) - 0xAC00, ord(second) - 0xAC00)
    )
    if sum(a != b for a, b in zip(ours, theirs, strict=True)) != 1:
        return False
    pair = _INITIALS[ours[0]] + _INITIALS[theirs[0]]
    return ours[0] == theirs[0] or pair in _SLIPS or pair[::-1] in _SLIPS
