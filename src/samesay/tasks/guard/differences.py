"""The guard's rules. When in doubt they find a difference: a repeat left in costs less than a row lost."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from samesay.tasks.guard import terms
from samesay.tasks.guard.english import stem
from samesay.tasks.guard.reading import read
from samesay.tasks.guard.roles import Words, negation_moved, pair_words, roles_differ
from samesay.tasks.guard.words import CONTENT, NAMES, Kind, Word
from samesay.text import normalise

LONG_TEXT = 30
"""In a text with more content words than this, one of them hardly moves the score, so each must match."""

_COUNTED = (("negation", Kind.NEGATION), ("number", Kind.NUMBER), ("date", Kind.DATE))
_SHARED_FRAME = 6
_MOST_WORDS = 200
_VOICE_ENDINGS = "이히리기"


def find_difference(left: str, right: str) -> str | None:
    """The first of `negation`, `number`, `date`, `language`, `name`, `opposite`, `roles` and `word` in which
    two texts differ, if any.
    """
    ours, theirs = read(left), read(right)
    if ours == theirs:
        return None if ours or normalise(left) == normalise(right) else "word"
    their_keys = counted_keys(theirs)
    for difference, keys in counted_keys(ours).items():
        if keys != their_keys[difference]:
            return difference
    if _is_korean(ours) != _is_korean(theirs):
        return "language"
    our_own, their_own = _own(ours, theirs, right), _own(theirs, ours, left)
    if _negates(our_own, their_own, theirs) or _negates(their_own, our_own, ours):
        return "negation"
    if _contrast(our_own, their_own, terms.UNITS):
        return "number"
    if any(word.kind in NAMES or word.key in "+#<>" for word in our_own + their_own):
        return "name"
    if _contrast(our_own, their_own, terms.OPPOSITES) or all(
        _keys(own, Kind.SYMBOL) for own in (our_own, their_own)
    ):
        return "opposite"
    if _other_voice(our_own, their_own):
        return "roles"
    if (
        max(len(_keys(words, *CONTENT)) for words in (ours, theirs)) > LONG_TEXT
        or len(ours + theirs) > _MOST_WORDS
    ):
        return "word" if _skeleton(ours) != _skeleton(theirs) else None
    pairs = pair_words(ours, theirs)
    if negation_moved(ours, theirs, pairs):
        return "negation"
    if roles_differ(ours, theirs, pairs):
        return "roles"
    return "word" if (our_own or their_own) and _replaced(ours, theirs) else None


def counted_keys(words: Words) -> dict[str, tuple[str, ...]]:
    """What two texts must have alike and in the same order, by the name of the difference."""
    return {name: tuple([word.key for word in words if word.kind is kind]) for name, kind in _COUNTED}


def unspaced(text: str) -> str:
    return unicodedata.normalize("NFKC", normalise(text)).replace(" ", "").casefold()


def _keys(words: Sequence[Word], *kinds: Kind) -> list[str]:
    return [word.key for word in words if word.kind in kinds]


def _skeleton(words: Words) -> list[Word]:
    return [word for word in words if word.kind not in (Kind.FILLER, Kind.CONNECTOR)]


def _is_korean(words: Words) -> bool:
    return any("가" <= word.key[0] <= "힣" for word in words)


def _own(words: Words, others: Words, other_text: str) -> list[Word]:
    """The words that the other text lacks, however it is spaced or capitalised."""
    keys = [word.key for word in others]
    known = {*keys, *map("".join, pairwise(keys)), *map(stem, _keys(others, *NAMES))}
    ordinary, letters = set(_keys(others, Kind.NOUN)), unspaced(other_text)
    shared = set()
    for at, word in enumerate(words):
        inside = (
            word.kind is not Kind.VERB and len(word.key) > 1 and _is_korean([word]) and word.key in letters
        )
        if inside or word.key in known or (word.kind in NAMES and stem(word.key) in ordinary):
            shared.add(at)
        if at and words[at - 1].key + word.key in known:
            shared |= {at - 1, at}
    return [word for at, word in enumerate(words) if at not in shared]


@cache
def _hidden_negations() -> frozenset[str]:
    return frozenset(map(stem, terms.HIDDEN_NEGATION.split()))


def _negates(own: Words, their_own: Words, theirs: Words) -> bool:
    """Whether a word of its own is a negation in all but form, such as "refuse", "unpaid" or 미납."""
    keys = set(_keys(theirs, *CONTENT))
    matched = any(word.key in _hidden_negations() for word in their_own)
    return any(
        (word.key in _hidden_negations() and not matched)
        or word.key.endswith("less")
        or any(
            _is_form_of(word.key.removeprefix(prefix), keys)
            if word.key != prefix
            else prefix not in ("in", "de")
            for prefix in terms.NEGATING_PREFIXES
            if word.key.startswith(prefix)
        )
        for word in own
    )


def _is_form_of(word: str, keys: set[str]) -> bool:
    """An unknown Korean word may still have its ending."""
    return stem(word) in keys or (not word.isascii() and any(word[:cut] in keys for cut in (2, 3, 4)))


@cache
def _families(table: str) -> dict[str, set[tuple[int, int]]]:
    """For each word: the families that it is in, and which member it is there."""
    found = defaultdict(set)
    for family, line in enumerate(table.strip().splitlines()):
        for member, words in enumerate(line.split("/")):
            for word in words.split():
                found[stem(word)].add((family, member))
    return dict(found)


def _contrast(our_own: Words, their_own: Words, table: str) -> bool:
    ours, theirs = (
        {
            member
            for word in own
            for member in _families(table).get(stem(word.key) if word.kind in NAMES else word.key, ())
        }
        for own in (our_own, their_own)
    )
    return bool({family for family, _ in ours - theirs} & {family for family, _ in theirs - ours})


def _other_voice(our_own: Words, their_own: Words) -> bool:
    """잡다 against 잡히다, and 먹다 against 먹이다."""
    return any(
        longer[:-1] in _keys(others, Kind.VERB) and longer[-1] in _VOICE_ENDINGS
        for own, others in ((our_own, their_own), (their_own, our_own))
        for longer in _keys(own, Kind.VERB)
    )


def _replaced(ours: Words, theirs: Words) -> bool:
    """One word put for another where all else is alike, as in rows filled in from a template.

    The score is trusted with this only in a short text, and only for a word that is unlikely to be a name.
    """
    first, second = _skeleton(ours), _skeleton(theirs)
    places = [at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a.key != b.key]
    if len(first) != len(second) or len(places) != 1:
        return False
    a, b = first[places[0]], second[places[0]]
    if not {a.kind, b.kind} <= CONTENT:
        return False
    unmarked = places[0] == 0 or _is_korean([a, b])
    return (unmarked and a.kind is b.kind is Kind.NOUN) or len(_keys(ours, *CONTENT)) >= _SHARED_FRAME
