"""The guard's rules. When in doubt they find a difference: a repeat left in costs less than a row lost."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from samesay.tasks.guard import terms
from samesay.tasks.guard.english import stem
from samesay.tasks.guard.reading import read
from samesay.tasks.guard.roles import Words, negation_moved, pair_words, roles_differ
from samesay.tasks.guard.words import CONTENT, NAMES, Kind, Word
from samesay.text import normalise

LONG_TEXT = 30
"""In a text with more content words than this, one of them hardly moves the score, so each must match."""

_SHARED_FRAME = 6
_MOST_WORDS = 200
_VOICE_ENDINGS = "이히리기"


def find_difference(left: str, right: str) -> str | None:
    """The first of `negation`, `number`, `date`, `language`, `name`, `opposite`, `roles` and `word` in which
    two texts differ, if any.
    """
    ours, theirs = read(left), read(right)
    if ours == theirs:
        return None
    for difference, kind in (("negation", Kind.NEGATION), ("number", Kind.NUMBER), ("date", Kind.DATE)):
        if _keys(ours, kind) != _keys(theirs, kind):
            return difference
    if _is_korean(ours) != _is_korean(theirs):
        return "language"
    our_own, their_own = _own(ours, theirs, right), _own(theirs, ours, left)
    if _negates(our_own, their_own, theirs) or _negates(their_own, our_own, ours):
        return "negation"
    if _contrast(our_own, their_own, terms.UNITS):
        return "number"
    if _names_differ(our_own, their_own):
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
    return "word" if _replaced(ours, theirs, our_own, their_own) else None


def _keys(words: Sequence[Word], *kinds: Kind) -> list[str]:
    return [word.key for word in words if word.kind in kinds]


def _skeleton(words: Words) -> list[Word]:
    return [word for word in words if word.kind not in (Kind.FILLER, Kind.CONNECTOR)]


def _is_korean(words: Words) -> bool:
    return any("가" <= word.key[0] <= "힣" for word in words)


def _own(words: Words, others: Words, other_text: str) -> list[Word]:
    """The words that the other text lacks, however it is spaced or capitalised."""
    keys = [word.key for word in others]
    known = {*keys, *map("".join, zip(keys, keys[1:], strict=False))}
    known |= {stem(word.key) for word in others if word.kind in NAMES}
    ordinary, unspaced = set(_keys(others, Kind.NOUN)), normalise(other_text).replace(" ", "")
    shared = set()
    for at, word in enumerate(words):
        if word.key in known or (word.kind in NAMES and stem(word.key) in ordinary):
            shared.add(at)
        elif word.kind in NAMES and len(word.key) > 1 and _is_korean([word]) and word.key in unspaced:
            shared.add(at)
        if at and words[at - 1].key + word.key in known:
            shared |= {at - 1, at}
    return [word for at, word in enumerate(words) if at not in shared]


@cache
def _hidden_negations() -> frozenset[str]:
    return frozenset(map(stem, terms.HIDDEN_NEGATION.split()))


def _negates(own: Words, their_own: Words, theirs: Words) -> bool:
    """Whether a word of its own is a negation in all but form, such as "refuse", "unpaid" or 미납."""
    keys = {word.key for word in theirs if word.kind in CONTENT}
    matched = any(word.key in _hidden_negations() for word in their_own)
    return any(
        (word.key in _hidden_negations() and not matched)
        or word.key.endswith("less")
        or any(
            word.key.startswith(prefix)
            and (word.key == prefix != "in" or stem(word.key[len(prefix) :]) in keys)
            for prefix in terms.NEGATING_PREFIXES
        )
        for word in own
    )


def _names_differ(our_own: Words, their_own: Words) -> bool:
    """A rare word counts as a name, unless the other text has a longer rewording of ordinary words."""
    if _keys([*our_own, *their_own], Kind.NAME):
        return True
    rare = [bool(_keys(own, Kind.RARE)) for own in (our_own, their_own)]
    sizes = [len(_keys(own, *CONTENT)) for own in (our_own, their_own)]
    return all(rare) or (any(rare) and (min(sizes) == 0 or max(sizes) == 1))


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


def _replaced(ours: Words, theirs: Words, our_own: Words, their_own: Words) -> bool:
    """One word put for another where all else is alike, as in rows filled in from a template."""
    first, second = ([word for word in own if word.kind in CONTENT] for own in (our_own, their_own))
    if len(first) != 1 or len(second) != 1:
        return False
    rest = [word.key for word in _skeleton(ours) if word.key != first[0].key]
    alike = rest == [word.key for word in _skeleton(theirs) if word.key != second[0].key]
    return alike and len(_keys(ours, *CONTENT)) >= _SHARED_FRAME
