"""Small words and endings that may be left out, but not exchanged for one another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from samesay.language.english.vocabulary import POSSESSIVES
from samesay.language.korean.vocabulary import (
    AND,
    BACKGROUND,
    CAUSE,
    CONTRAST,
    DONE,
    DUE,
    MEANWHILE,
    MODIFIES,
    ONGOING,
    OPEN,
    PURPOSE,
    RESULTING,
    SETTLED,
)
from samesay.language.partners import Pair
from samesay.language.words import CONTENT, DATE, FILLER, NOUN, STOP, VERB, Reading, Word

# These are rivals wherever they stand, as are any two emoji.
_FAMILIES = dict.fromkeys(["i", "you", "나", "너"], "person") | dict.fromkeys(["하", "되"], "voice")
_FAMILIES |= dict.fromkeys(["이거", "저거", "here", "there"], "pointing")
_FAMILIES |= dict.fromkeys(["보", "버리", "두", "있"], "helping")
# These are rivals before one word.
_LEADING = [
    *product(["this", "these"], ["that", "those", "some", "any"]),
    *product(["some"], ["the", "that", "those"]),
    *product(["it"], ["you", "me"]),
    *product(["any"], ["the", "my", "that", "those"]),
    *product(["저", "나"], ["이", "그"]),
    ("이", "그"),
    ("so", "but"),
    ("그래서", "하지만"),
    ("그래서", "그러나"),
]
# And these as the endings of one word. People leave out 를 and 에, but not 에서 or 로.
_BARE, _TOWARDS, _WHEN = "bare", "towards", "when"
_TENSES = [(DONE, MODIFIES), (DUE, MODIFIES), (OPEN, SETTLED), (ONGOING, RESULTING)]
_ENDINGS = [
    *combinations([CAUSE, CONTRAST, MEANWHILE, PURPOSE], 2),
    *product([BACKGROUND], [CAUSE, PURPOSE]),
    *product([AND], [CAUSE, CONTRAST, MEANWHILE, PURPOSE]),
    *_TENSES,
    (_BARE, "source"),
    *product([_BARE, _WHEN], [_TOWARDS]),
]
_KINDS = dict.fromkeys(map(frozenset, _LEADING + _ENDINGS), "word")
_KINDS |= dict.fromkeys(map(frozenset, _TENSES), "tense")
_LEADERS, _ROLES = ({sign for pair in pairs for sign in pair} for pairs in (_LEADING, _ENDINGS))

_Signs = dict[str | int, dict[str, int]]
"""For a family, or for a word by its place in the second text: its small words, and their places."""


def find_rivals(left: Reading, right: Reading, pairs: list[Pair]) -> Iterator[tuple[str, int, int]]:
    """The kind of each difference, and the places of its two words."""
    ours, theirs = _signs(left, dict(pairs)), _signs(right, {b: b for _, b in pairs})
    for head, signs in ours.items():
        others = theirs.get(head, {})
        own = [sign for sign in signs if sign not in others], [sign for sign in others if sign not in signs]
        for a, b in product(*own):
            if kind := "word" if isinstance(head, str) else _KINDS.get(frozenset((a, b))):
                yield kind, signs[a], others[b]
                break


def _signs(reading: Reading, partner: dict[int, int]) -> _Signs:
    found: _Signs = defaultdict(dict)
    leading: dict[str, int] = {}
    words, last = reading.words, -1
    for at, word in enumerate(words):
        if word.kind in CONTENT or word.kind == STOP:
            last = at
            if leading and (at in partner or word.kind == STOP):
                found[partner.get(at, -1)] |= leading
            leading = {}
        elif word.kind == FILLER and word.key:
            if family := _family(word):
                found[family].setdefault(word.key, at)
            if (written := word.role if word.key.isascii() and word.role else word.key) in _LEADERS:
                leading[written] = at
        if (ending := _ending(reading, at)) in _ROLES and word.key and last in partner:
            found[partner[last]].setdefault(ending, at)
    return found


def _ending(reading: Reading, at: int) -> str:
    word, end = reading.words[at], reading.span(at)[1]
    if word.role == "goal" and {"에", "엔"}.isdisjoint(reading.text[max(end - 2, 0) : end + 1]):
        return _TOWARDS  # 로 shares its role with 에, but 내일로 바꾸다 is not 내일 바꾸다.
    if word.kind == DATE:
        return _WHEN if word.role in ("", "goal") else word.role
    return word.role or _BARE * (word.kind == NOUN and _is_predicate(reading.words[at + 1 : at + 3]))


def _is_predicate(words: list[Word]) -> bool:
    """Whether these begin with a verb, be it 바꾸다 or 충전하다."""
    return words[0].kind == VERB or (not words[0].role and words[-1].key == "하")


def _family(word: Word) -> str:
    family = _FAMILIES.get(word.key) or "emoji" * (not word.key[0].isalnum() and not word.key.isascii())
    return family and family + " own" * (word.role in POSSESSIVES)
