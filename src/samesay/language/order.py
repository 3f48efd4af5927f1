"""Whether two texts give the same words different parts to play.

Words may move only where something says what they do: a particle, a preposition, or a list's "and".
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, chain, combinations, pairwise
from typing import NamedTuple

from samesay.language.english.vocabulary import (
    BASE,
    DETERMINERS,
    GERUND,
    INFLECTED,
    MAYBE_PAST,
    PARTICIPLE,
    PAST_FORM,
    PERSONS,
    POSSESSIVES,
    PREPOSITIONS,
    forms,
)
from samesay.language.korean.vocabulary import AND, CONJOINED, DONE, DUE, MOVING, TOPIC
from samesay.language.partners import Pair
from samesay.language.words import (
    ADVERB,
    CONTENT,
    DATE,
    FILLER,
    LINK,
    NUMBER,
    STOP,
    TENSE,
    VERB,
    Reading,
    Word,
)

OWNER = "owner"
ACTIVE, PASSIVE, DOING, UNDERGOING = "active", "passive", "doing", "undergoing"
"""As in "closed", "is closed", "is closing" and "is being closed"."""

_VOICES = (ACTIVE, PASSIVE, DOING, UNDERGOING)
_OTHER_VOICE = [{ACTIVE, PASSIVE}, {ACTIVE, UNDERGOING}, {DOING, UNDERGOING}]
_OTHER_TIME = [{DOING, PASSIVE}, {UNDERGOING, PASSIVE}, {DUE, DONE}]
_PARTICLES = frozenset(
    {"subject", "object", "receiver", "source", "goal", "standard", OWNER, TOPIC, DUE, DONE}
)
_CONJUNCTIONS = frozenset("and or 또는 및 그리고".split())
_CLAUSES = frozenset("if because while although unless when".split())
_OPENS_NO_PHRASE = frozenset("or only also too what who whose where why how off out up down in on".split())
# Roles that one word may have in two texts which say the same.
_ALIKE = [{"receiver", "goal"}, {"by", "with"}, {"about", "on"}, {"through", "across"}]
_ALIKE += [{"at", other} for other in "about in on into onto through along across".split()]
_ALIKE += [{"in", other} for other in ("into", "through", "across")] + [{"to", "into"}, {"to", "onto"}]
_ALIKE += [{"on", other} for other in ("onto", "along", "across")]
_ALIKE += [{"of", other} for other in ("at", "in", "on", "about")]
_ALIKE += [{OWNER, other} for other in ("subject", "object", "goal", "source")]
_AFTER_A_WORD = {("in", "to"): "into", ("on", "to"): "onto", ("limit", "on"): "for", ("wait", "on"): "for"}
# To be in one of these is to be on it, which is not so of a box.
_OPEN_PLACES = frozenset(
    """app application website site page screen menu list form statement bill account card phone system
    street road grass field lawn snow sand ground yard water island bus train plane boat chair
    picture photo corner middle front back side""".split()
)
_AFTER_A_WORD |= {(verb, "into"): "to" for verb in "run walk swim drive fly jump".split()}
_EITHER_WAY = frozenset("ride climb visit meet attend reach join enter cross".split())
"""Verbs that say the same with a preposition as without."""

_VAGUE = ("", TOPIC)
_MOST_WORDS = 60
"""With more partners than this, no word may move."""


class Part(NamedTuple):
    rank: float
    """The word's place, with a passive put in active order."""

    role: str
    free: str
    """Its kind, if that lets it go anywhere, as adverbs and dates do."""

    item: int = 0
    piece: int = 0
    phrase: int = 0
    step: int = 0
    """How many conjunctions, commas, English small words and steps in time come before it."""


def find_swap(left: Reading, right: Reading, pairs: list[Pair]) -> tuple[str, list[Pair]]:
    """The kind of difference, and the partners that show it. There are none if all play the same parts."""
    our_parts, their_parts = parts(left), parts(right)
    placed = [(pair, our_parts[pair[0]], their_parts[pair[1]]) for pair in pairs]
    changed = [
        (pair, {ours.role, theirs.role}) for pair, ours, theirs in placed if _opposed(ours.role, theirs.role)
    ]
    if changed and (prepositions := _prepositions(left, right, [pair for pair, _ in changed])):
        return "word", prepositions
    if changed:
        return TENSE if changed[0][1] in _OTHER_TIME else "roles", [pair for pair, _ in changed]
    long, swapped = len(placed) > _MOST_WORDS, []
    for (first, a, b), (second, c, d) in pairwise(placed) if long else combinations(placed, 2):
        if first[0] == second[0] or first[1] == second[1]:
            continue
        crossed = (a.rank < c.rank) != (b.rank < d.rank)
        exchanged = a.role == d.role != b.role == c.role and (crossed or (a.role and b.role))
        exchanged = exchanged and not (a.free or b.free or c.free or d.free)
        if exchanged or (crossed and (long or not _may_cross(a, b, c, d))):
            swapped += [first, second]
    return "roles", swapped


def lone_prepositions(
    left: Reading, right: Reading, pairs: list[Pair]
) -> Iterator[tuple[list[int], list[int]]]:
    """A preposition between two words that the other text joins without one: "leave for Paris"."""
    for (a, b), (c, d) in pairwise(pairs):
        gaps = left.words[a + 1 : c], right.words[b + 1 : d]
        # "Urge" and "call for" are partners as they stand.
        alike = left.words[a].key == right.words[b].key and left.words[a].key not in _EITHER_WAY
        if a >= c or b >= d or not alike or left.words[c].kind in (DATE, ADVERB, LINK):
            continue
        if not all(map(_joins, chain(*gaps))):
            continue
        ours, theirs = (
            [at for at, word in enumerate(gap, start + 1) if _directs(word, reading.words[at + 1])]
            for reading, start, gap in ((left, a, gaps[0]), (right, b, gaps[1]))
        )
        if not all(any(word.key in PREPOSITIONS for word in gap) for gap in gaps) and (ours or theirs):
            yield ours, theirs


def _joins(word: Word) -> bool:
    """Whether a small word leaves the words on either side of it in one phrase."""
    return (
        word.key in PREPOSITIONS or word.key in DETERMINERS or (word.kind == FILLER and word.role in PERSONS)
    )


def _is_infinitive(word: Word, after: Word) -> bool:
    return word.key == "to" and after.role in (BASE, MAYBE_PAST) and after.key in forms().verbs


def _directs(word: Word, after: Word) -> bool:
    infinitive = _is_infinitive(word, after)
    timed = word.key == "in" and after.kind == NUMBER and after.key.isdigit()
    receives = word.key == "to" and after.key in ("i", "you", "we")
    return word.key in PREPOSITIONS and word.key not in ("of", "as") and not (infinitive or timed or receives)


def _prepositions(left: Reading, right: Reading, changed: list[Pair]) -> list[Pair]:
    """The two prepositions, if all of these words follow one in each text."""
    found = set()
    for pair in changed:
        before = [
            next(
                (
                    at
                    for at in range(place - 1, max(place - 8, -1), -1)
                    if reading.words[at].key in PREPOSITIONS
                ),
                -1,
            )
            for reading, place in zip((left, right), pair, strict=True)
        ]
        found.add((before[0], before[1]))
    (ours, theirs), *others = found
    return (
        []
        if others or -1 in (ours, theirs) or left.words[ours].key == right.words[theirs].key
        else [(ours, theirs)]
    )


def _opposed(ours: str, theirs: str) -> bool:
    roles = {ours, theirs}
    if not roles.isdisjoint((*_VOICES, DUE, DONE)):
        return roles in _OTHER_VOICE + _OTHER_TIME
    if roles in ({"", "by"}, {"", "with"}, {TOPIC, "receiver"}):
        return True  # "Top up my card" and "top up by card".
    return len(roles) > 1 and roles.isdisjoint(_VAGUE) and roles not in _ALIKE


def _may_cross(a: Part, b: Part, c: Part, d: Part) -> bool:
    """`a` and `b` are one word in the two texts, and `c` and `d` another."""
    free = a.free or b.free, c.free or d.free
    if any(free) and free not in ((DATE, DATE), (NUMBER, NUMBER)):
        return True
    # The items of a list may trade places, but no word may go from one item to another.
    if (a.item != c.item) != (b.item != d.item) or (a.step != c.step and b.step != d.step):
        return False
    if a.item != c.item or (a.piece != c.piece and b.piece != d.piece):
        return True
    roles = ["" if part.role in _VOICES else part.role for part in (a, b, c, d)]
    if roles[:2] == roles[2:]:
        return False
    # A word may gain a preposition only by leaving a compound: "card payment", "payment on the card".
    return (
        (roles[0] == roles[1] and roles[2] == roles[3])
        or a.phrase == c.phrase
        or b.phrase == d.phrase
        or "of" in roles
    )


def _numbered(words: list[Word], ends: Callable[[Word], bool]) -> list[int]:
    return list(accumulate((ends(word) for word in words[:-1]), initial=0))


def parts(reading: Reading) -> list[Part]:
    """What each word does in its sentence."""
    words = reading.words
    korean = reading.is_korean
    found = _korean_parts(words) if korean else _english_parts(reading)
    items = _numbered(words, lambda word: word.key in _CONJUNCTIONS or word.role in (CONJOINED, AND))
    pieces = _numbered(words, lambda word: word.key == ",")
    phrases = _numbered(words, lambda word: word.kind not in CONTENT and word.key != "'s" and not korean)
    steps = _numbered(words, lambda word: word.key == "then" or (word.role == AND and word.key == "하"))
    counted = zip(found, items, pieces, phrases, steps, strict=True)
    return [Part(*part[:3], *counts) for part, *counts in counted]


def _korean_parts(words: list[Word]) -> list[Part]:
    found, role, verb = [], "", len(words)
    # A particle ends its phrase, so it gives its role to the bare words before it.
    for at, word in reversed(list(enumerate(words))):
        if word.kind == STOP or (word.kind == VERB or word.key in ("하", "되")):
            role, verb = word.role if word.role in (DUE, DONE) else "", at
        elif word.role == "object" and words[verb].key in MOVING:
            role = "source"  # 공원을 달리다 is 공원에서 달리다.
        elif word.role in _PARTICLES:
            role = word.role
        elif word.role == CONJOINED and verb == at + 1 + (words[verb].key == "하"):
            role = "companion"  # With no noun after it, 랑 is "with", and makes no list.
        free = word.kind in (ADVERB, DATE, LINK) or (word.kind == NUMBER and " " in word.key)
        found.append(Part(at, role, word.kind * free))
    return found[::-1]


def _english_parts(reading: Reading) -> list[Part]:
    words, found = reading.words, []
    role = clause = auxiliary = ""
    for at, word in enumerate(words):
        own = role
        if word.kind == STOP or word.key == ",":
            own = role = clause = auxiliary = ""
        elif word.kind == LINK and word.key in _CLAUSES:
            role, clause = "", word.key
        elif word.kind == FILLER and word.key in PREPOSITIONS:
            role = _preposition(words, at)
        elif word.kind == LINK and word.key not in _OPENS_NO_PHRASE:
            role = word.key
        elif (
            word.kind not in CONTENT and word.key in ("be", "have", "do", "get", "that")
        ) or word.kind == TENSE:
            role, auxiliary = "", word.key if word.kind != TENSE else auxiliary
        elif word.role in (PAST_FORM, PARTICIPLE) and not (role or words[at - 1].key in DETERMINERS):
            passive = UNDERGOING if words[at - 1].role == "being" else PASSIVE
            own, auxiliary = passive if auxiliary == "be" else ACTIVE, ""
        elif word.role == GERUND and auxiliary == "be" and not (role or words[at - 1].key in DETERMINERS):
            own = DOING
        elif word.role == INFLECTED and words[at + 1].kind == STOP and not (role or auxiliary):
            own = ACTIVE * (word.key in forms().verbs)  # "The door locks".
        elif (
            role
            and words[at - 1].kind in CONTENT
            and (word.role in ("i", "we", "he", "she", "they") or word.key in DETERMINERS)
        ):
            own = role = ""
        found.append(Part(at, own or clause, word.kind * (word.kind in (ADVERB, DATE, LINK))))
    return _as_active(reading, found)


def _preposition(words: list[Word], at: int) -> str:
    """The role that it gives. Before an open place or a time, "in" and "on" say no more than "at"."""
    role = PREPOSITIONS[words[at].key]
    if found := _AFTER_A_WORD.get((words[at - 1].key, role)):
        return found
    if _is_infinitive(words[at], words[at + 1]):
        return "for"  # "To add money" is "for adding money", though "to Tom" is not "for Tom".
    for word in words[at + 1 : at + 5] if role in ("in", "on") else ():
        if word.key in _OPEN_PLACES or word.kind == DATE:
            return "at"
        if not (word.kind in CONTENT or word.key in DETERMINERS or word.role in POSSESSIVES):
            break
    return role


def _as_active(reading: Reading, found: list[Part]) -> list[Part]:
    """In "the cat was chased by the dog", put the dog before the verb and the cat after it."""
    for at, part in enumerate(found[:-1]):
        if part.role in (PASSIVE, UNDERGOING) and reading.words[at + 1].key == "by":
            found[at] = part._replace(role="")
            start = at
            while start and reading.words[start - 1].kind != STOP and reading.words[start - 1].key != ",":
                start -= 1
                found[start] = found[start]._replace(rank=at + 0.5 + start / (2 * len(found)))
            end = at + 2
            while end < len(found) and found[end].role in ("by", "of"):
                role = found[end].role.replace("by", "")
                found[end] = Part(at - 1 + end / len(found), role, found[end].free)
                end += 1
    return found
