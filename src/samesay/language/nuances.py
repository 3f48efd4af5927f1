"""What is left to tell two texts apart when their words, parts and marks all agree."""

import re
from collections.abc import Iterator
from itertools import pairwise

from samesay.language.english.vocabulary import (
    BASE,
    DETERMINERS,
    INFLECTED,
    MAYBE_PAST,
    POSSESSIVES,
    forms,
)
from samesay.language.korean.vocabulary import DONE, TOPIC
from samesay.language.partners import Pair
from samesay.language.words import FILLER, MOOD, NAME, NEGATION, NOUN, NUMBER, PAST, Reading, Word

_PLURALS = [{BASE, INFLECTED}, {MAYBE_PAST, INFLECTED}]
_REACH = 8
_DEADLINE = re.compile("일 ?(?:까지|부터)")
_PRIME = re.compile("(['’′])|([\"”″])")
_SIGN = re.compile(r" ?(?:([-~–])|(/)|(:)) ?")


def find_nuances(left: Reading, right: Reading, pairs: list[Pair]) -> Iterator[tuple[list[int], list[int]]]:
    """The places of the words that show each difference."""
    for a, b in pairs:
        primed = left.words[a].kind == NUMBER and {_prime(left, a), _prime(right, b)} == {1, 2}
        if primed or (left.words[a].key == right.words[b].key and _inflected_apart(left, a, right, b)):
            yield [a], [b]
    for (a, b), (c, d) in pairwise(pairs):
        signs = {_sign(left, a, c), _sign(right, b, d)}
        if len(signs - {None}) > 1:
            yield [a, c], [b, d]
    ours, theirs = _telling_words(left), _telling_words(right)
    own = (
        [at for key, at in ours.items() if key not in theirs][:1],
        [at for key, at in theirs.items() if key not in ours][:1],
    )
    if any(own):
        yield own


def _inflected_apart(left: Reading, a: int, right: Reading, b: int) -> bool:
    """As are "the file" and "the files", or "a parking ticket" and "a park ticket"."""
    roles, sides = {left.words[a].role, right.words[b].role}, ((left, a), (right, b))
    named = all(_determines(reading.words[at - 1]) for reading, at in sides)
    if roles not in _PLURALS:
        # "This" and "that" may be the subject of a verb.
        return named and len(roles) > 1 and left.words[a - 1].key not in ("this", "that")
    # "Is there a fee?" and "Are there fees?" ask the same, and people leave out the apostrophe of "Tom's".
    if not (_is_definite(left, a) and _is_definite(right, b)) or _spelling(left, a) == _spelling(right, b):
        return False
    # A verb's "s" may have gone to a "does".
    return named or left.words[a].key not in forms().verbs or _follows_do(left, a) == _follows_do(right, b)


def _determines(word: Word) -> bool:
    return word.key in DETERMINERS or word.key == "'s" or word.role in POSSESSIVES


def _is_definite(reading: Reading, at: int) -> bool:
    """Whether a word's phrase opens with "the", "my" or the like, or with nothing, as a label does."""
    for word in reversed(reading.words[max(at - _REACH, 0) : at]):
        if word.kind not in (NOUN, NAME) or _determines(word):
            return _determines(word) and word.key not in ("a", "an", "any", "some")
    return True


def _spelling(reading: Reading, at: int) -> str:
    start, end = reading.span(at)
    return re.sub("['’]s", "s", reading.text[start : end + 1].lower()).replace("’", "'").strip(" .,!?")


def _follows_do(reading: Reading, at: int) -> bool:
    return any(word.key == "do" for word in reading.words[max(at - _REACH, 0) : at])


def _sign(reading: Reading, first: int, second: int) -> int | None:
    """Whether two numbers make a range, a fraction or a ratio."""
    if not reading.words[first].kind == reading.words[second].kind == NUMBER:
        return None
    found = _SIGN.fullmatch(reading.text, reading.span(first)[1], reading.span(second)[0])
    return found.lastindex if found else None


def _prime(reading: Reading, at: int) -> int | None:
    """The strokes after a number: one for feet, and two for inches."""
    found = _PRIME.match(reading.text, reading.span(at)[1])
    return found.lastindex if found else None


def _telling_words(reading: Reading) -> dict[str, int]:
    """Words that are mostly filler, or mostly alike, where they are not."""
    words, found = reading.words, dict[str, int]()
    denies = any(word.kind == NEGATION for word in words)
    for at, (word, after) in enumerate(pairwise(words)):
        match word.key:
            case "here":
                telling = word.kind == FILLER
            case "very" | "quite" | "just":
                telling = words[at - 1].kind == NEGATION
            case "can" | "may":  # "Could not" is of the past, and "may not" forbids.
                telling = word.kind == MOOD and word.role in ("could", "might") and after.kind == NEGATION
            case "보":  # 가 봤어요
                telling = word.kind == FILLER and after.key == PAST
            case "하":  # The 한 of 한영 is no verb.
                telling = word.role == DONE and word.start == 0 and after.start == word.end == 1
            case "완전":
                telling = after.kind == NOUN
            case "다" | "모두" | "전부":  # 다는 안 왔어요
                telling = denies and word.role == TOPIC
            case _:  # 5일까지 is a date, and 5일 이내 is not.
                telling = word.kind == NUMBER and bool(_DEADLINE.search(reading.text, *reading.span(at)))
        if telling:
            found.setdefault(word.key, at)
    return found
