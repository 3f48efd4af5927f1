"""What is left unaccounted for when two readings are compared.

Two texts say the same only if every word has a partner or is mere courtesy, the partners play the same parts,
and the marks of negation, tense and mood agree. So a gap in these rules leaves a repeat in, and loses no row.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from samesay.language.english.vocabulary import DETERMINERS, POSSESSIVES
from samesay.language.negation import is_inside_modal, negation_heads
from samesay.language.nuances import find_nuances
from samesay.language.opposites import SIDES
from samesay.language.order import find_swap, lone_prepositions
from samesay.language.partners import Pair, equal_keys, find_partners
from samesay.language.rivals import find_rivals
from samesay.language.tables import read_table
from samesay.language.words import (
    CONTENT,
    DATE,
    FILLER,
    LINK,
    MOOD,
    NAME,
    NEGATION,
    NUMBER,
    STOP,
    TENSE,
    Reading,
)

KINDS = ("negation", "number", "date", "language", "name", "opposite", "roles", "word", "tense", "mood")

_NEGATING_PREFIXES = ("non", "불", "비", "미", "무")
_NEGATING_IF_LISTED = ("un", "in", "im", "il", "ir", "dis", "부")


class Finding(NamedTuple):
    """A difference, as the places of its words in each reading."""

    kind: str
    left: list[int]
    right: list[int]


def compare(left: Reading, right: Reading) -> Iterator[Finding]:
    """The differences of two readings. The cheapest to find come first."""
    pairs, ours, theirs = find_partners(left, right)
    finding = None
    for finding in _plain_findings(left, right, pairs, ours, theirs):
        yield finding
    if finding is None:
        yield from (Finding("word", *sides) for sides in find_nuances(left, right, pairs))


def _plain_findings(
    left: Reading, right: Reading, pairs: list[Pair], ours: list[int], theirs: list[int]
) -> Iterator[Finding]:
    if not (ours or theirs) and all(left.words[at].key[0] == "@" for at, _ in pairs):
        # Texts of small words alone have nothing else to go by.
        ours, theirs = _unpaired(left, right, _small_words(left), _small_words(right))
    if left.is_korean != right.is_korean and ours and theirs:
        yield Finding("language", [], [])
        ours, theirs = _of_kind(left, ours, NUMBER, DATE), _of_kind(right, theirs, NUMBER, DATE)
        yield from _amounts(left, ours, right, theirs)
        return
    yield from _amounts(left, ours, right, theirs)
    unmatched = list(_words(left, ours, right, theirs, pairs))
    yield from unmatched
    yield from _negations(left, right, pairs)
    yield from _marks(left, right, TENSE)
    yield from _marks(left, right, MOOD)
    if pairs:
        yield from (Finding(kind, [a], [b]) for kind, a, b in find_rivals(left, right, pairs))
    # Where words differ, so do the parts that the others play.
    if not unmatched:
        yield from _focus(left, right, pairs)
        pairs = sorted(pairs + _persons(left, right))
        kind, swapped = find_swap(left, right, pairs)
        if swapped:
            yield Finding(kind, sorted(a for a, _ in swapped), sorted(b for _, b in swapped))
        elif not left.is_korean:
            yield from (Finding("word", *sides) for sides in lone_prepositions(left, right, pairs))


def _of_kind(reading: Reading, places: list[int], *kinds: str) -> list[int]:
    return [at for at in places if reading.words[at].kind in kinds]


def _all_of_kind(reading: Reading, kind: str) -> list[int]:
    return [at for at, word in enumerate(reading.words) if word.kind == kind]


def _small_words(reading: Reading) -> list[int]:
    return [at for at, word in enumerate(reading.words) if word.kind == FILLER and word.key not in ("", ",")]


def _unpaired(
    left: Reading, right: Reading, ours: list[int], theirs: list[int]
) -> tuple[list[int], list[int]]:
    pairs = equal_keys(left, ours, right, theirs)
    return sorted(set(ours) - {a for a, _ in pairs}), sorted(set(theirs) - {b for _, b in pairs})


def _amounts(left: Reading, ours: list[int], right: Reading, theirs: list[int]) -> Iterator[Finding]:
    for kind in (NUMBER, DATE):
        for a, b in zip_longest(_of_kind(left, ours, kind), _of_kind(right, theirs, kind)):
            sides = [] if a is None else [a], [] if b is None else [b]
            # "One man" may be "a man", but not "two men".
            if any(
                not reading.words[at].optional
                for reading, side in zip((left, right), sides, strict=True)
                for at in side
            ):
                yield Finding(kind, *sides)


def _words(
    left: Reading, ours: list[int], right: Reading, theirs: list[int], pairs: list[Pair]
) -> Iterator[Finding]:
    """The words without a partner, a phrase at a time, each beside what stands in its place."""
    partner = dict(pairs)
    our_phrases, their_phrases = _phrases(left, ours), _phrases(right, theirs)
    # Phrases stand in one place if they follow, or come before, the same pair of partners.
    places = {
        (side, neighbour): phrase
        for phrase in their_phrases
        for side, neighbour in enumerate(_neighbours(right, phrase))
    }
    alone = len(our_phrases) == len(their_phrases) == 1
    alone = alone and not (_is_spare(left, our_phrases[0]) or _is_spare(right, their_phrases[0]))
    used: set[int] = set()
    for phrase in our_phrases:
        around = [
            places.get((side, partner.get(at, -2) if at >= 0 else at))
            for side, at in enumerate(_neighbours(left, phrase))
        ]
        other = their_phrases[0] if alone else next((one for one in around if one and one[0] not in used), [])
        used.update(other[:1])
        if other or not _is_spare(left, phrase):
            yield Finding(_kind_of(left, phrase, right, other), phrase, other)
    for phrase in their_phrases:
        if phrase[0] not in used and not _is_spare(right, phrase):
            yield Finding(_kind_of(left, [], right, phrase), [], phrase)


def _is_spare(reading: Reading, phrase: list[int]) -> bool:
    """Whether a phrase may be left out, though not replaced: 상자 위에 is 상자에, but not 상자 안에."""
    return all(reading.words[at].optional for at in phrase)


def _phrases(reading: Reading, places: list[int]) -> list[list[int]]:
    """Words with nothing but small words and marks between them."""
    words, phrases = reading.words, list[list[int]]()
    for at in places:
        if words[at].kind in (NUMBER, DATE):
            continue
        if phrases and not any(
            word.kind in CONTENT or word.kind == STOP for word in words[phrases[-1][-1] + 1 : at]
        ):
            phrases[-1].append(at)
        else:
            phrases.append([at])
    return phrases


def _neighbours(reading: Reading, phrase: list[int]) -> list[int]:
    """The content word on each side of a phrase, or -1 where there is none near."""
    words = reading.words
    sides = (
        range(phrase[0] - 1, max(phrase[0] - 8, -1), -1),
        range(phrase[-1] + 1, min(phrase[-1] + 8, len(words))),
    )
    return [next((at for at in side if words[at].kind in CONTENT), -1) for side in sides]


def _kind_of(left: Reading, ours: list[int], right: Reading, theirs: list[int]) -> str:
    our_keys, their_keys = [left.words[at].key for at in ours], [right.words[at].key for at in theirs]
    shorter, longer = sorted(("".join(our_keys), "".join(their_keys)), key=len)
    listed = longer in read_table("synonyms")["antonyms"].get(shorter, "").split()
    prefix = longer.removesuffix(shorter) if len(shorter) > 1 else ""
    if prefix in _NEGATING_PREFIXES or (listed and prefix in _NEGATING_IF_LISTED):
        return NEGATION
    sides = {SIDES[key] for key in our_keys if key in SIDES}
    if listed or any((SIDES[key][0], 1 - SIDES[key][1]) in sides for key in their_keys if key in SIDES):
        return "opposite" if len(ours) + len(theirs) <= 4 else "word"
    named = [
        any(_is_name(reading, at) for at in side) for reading, side in ((left, ours), (right, theirs)) if side
    ]
    return NAME if all(named) and len(ours) + len(theirs) <= 4 else "word"


def _opens(reading: Reading, at: int) -> bool:
    return at == 0 or reading.words[at - 1].kind == STOP


def _is_name(reading: Reading, at: int) -> bool:
    start, _ = reading.span(at)
    capital = reading.text[start].isupper() and not _opens(reading, at) and not reading.is_title
    return reading.words[at].kind == NAME or capital


def _negations(left: Reading, right: Reading, pairs: list[Pair]) -> Iterator[Finding]:
    ours, theirs = _all_of_kind(left, NEGATION), _all_of_kind(right, NEGATION)
    if len(ours) != len(theirs):
        yield Finding(NEGATION, ours, theirs)
        return
    if len(ours) == 1 and {is_inside_modal(left, ours[0]), is_inside_modal(right, theirs[0])} == {
        True,
        False,
    }:
        yield Finding(NEGATION, ours, theirs)
        return
    partners, paired = set(pairs), ({a for a, _ in pairs}, {b for _, b in pairs})
    for a, b in zip(ours, theirs, strict=True):
        for head, other in zip(negation_heads(left, a)[-1:], negation_heads(right, b)[-1:], strict=False):
            if head in paired[0] and other in paired[1] and (head, other) not in partners:
                yield Finding(NEGATION, sorted([a, head]), sorted([b, other]))
                return


def _marks(left: Reading, right: Reading, kind: str) -> Iterator[Finding]:
    """Each tense counts, and in its order. A mood counts once, wherever it is marked."""
    ours, theirs = _all_of_kind(left, kind), _all_of_kind(right, kind)
    own = _unanswered(left, ours, right, theirs), _unanswered(right, theirs, left, ours)
    if own[0] or own[1]:
        yield Finding(kind, own[0][:1], own[1][:1])
    elif kind == TENSE and len(ours) == len(theirs):
        in_order = (sorted(side, key=reading.span) for reading, side in ((left, ours), (right, theirs)))
        swapped = [(a, b) for a, b in zip(*in_order, strict=True) if left.words[a].key != right.words[b].key]
        yield from (
            Finding(kind, [a], [b])
            for a, b in swapped[:1]
            if not left.words[a].optional | right.words[b].optional
        )


def _unanswered(reading: Reading, marks: list[int], other: Reading, others: list[int]) -> list[int]:
    """The marks that a text surely has and that the other cannot have."""
    left_over = Counter(other.words[at].key for at in others)
    own = []
    for at in marks:
        word = reading.words[at]
        if not word.optional:
            own += [at] * (left_over[word.key] <= 0)
            left_over[word.key] -= word.kind == TENSE
    return own


def _focus(left: Reading, right: Reading, pairs: list[Pair]) -> Iterator[Finding]:
    """An "only" or "also" that bears on another word: 민수만 영희를 and 민수는 영희만."""
    for a, b in pairs:
        if left.words[a].key in ("only", "also") and left.words[a].kind == right.words[b].kind == LINK:
            ours, theirs = _focused(left, a), _focused(right, b)
            keys = [side.words[at].key for side, at in ((left, ours), (right, theirs)) if at is not None]
            if len(keys) == 1 or (len(set(keys)) == 2 and (ours, theirs) not in pairs):
                yield Finding("roles", [a, a if ours is None else ours], [b, b if theirs is None else theirs])
                return


def _focused(reading: Reading, at: int) -> int | None:
    """In English, only an "only" that opens its sentence is sure to bear on the next word."""
    words = reading.words
    if reading.is_korean:
        return max(_neighbours(reading, [at])[0], 0)
    if words[at].key == "only" and _opens(reading, at):
        return at + 1 + (words[at + 1].key in DETERMINERS)
    return None


def _persons(left: Reading, right: Reading) -> list[Pair]:
    """The pronouns "I" and "you" need no partner, but where both texts have them, they must do the same."""
    ours, theirs = (
        [
            at
            for at, word in enumerate(reading.words)
            if word.key in ("i", "you", "나", "너") and word.role not in POSSESSIVES and word.kind == FILLER
        ]
        for reading in (left, right)
    )
    return equal_keys(left, ours, right, theirs) if len(ours) == len(theirs) else []
