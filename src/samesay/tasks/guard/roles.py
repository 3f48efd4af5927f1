"""Whether two texts give the same words different parts to play."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, permutations

from samesay.tasks.guard.words import (
    ACTIVE,
    CONJOINED,
    CONTENT,
    GOAL,
    NAMES,
    OBJECT,
    OWNER,
    PASSIVE,
    RECEIVER,
    SOURCE,
    SUBJECT,
    UNMARKED,
    Kind,
    Word,
)

Words = Sequence[Word]
Pair = tuple[int, int]
"""The places of one word in the two texts."""

_OPPOSED = [
    {SUBJECT, OBJECT},
    {SUBJECT, RECEIVER},
    {OBJECT, RECEIVER},
    {SOURCE, RECEIVER},
    {SOURCE, GOAL},
    {"for", "against"},
]
_MINOR_ROLES = ("", OWNER, CONJOINED, ACTIVE, PASSIVE)


def pair_words(left: Words, right: Words) -> list[Pair]:
    """Match equal words, the longest common runs first, wherever they stand."""
    places = defaultdict(list)
    for at, word in enumerate(right):
        places[word.key].append(at)
    equal = [(ours, theirs) for ours, word in enumerate(left) for theirs in places.get(word.key, ())]
    before: dict[Pair, int] = {}
    after: dict[Pair, int] = {}
    for ours, theirs in equal:
        before[ours, theirs] = before.get((ours - 1, theirs - 1), 0) + 1
    for ours, theirs in reversed(equal):
        after[ours, theirs] = after.get((ours + 1, theirs + 1), 0) + 1
    pairs: dict[int, int] = {}
    taken = set()
    for ours, theirs in sorted(equal, key=lambda at: (-before[at] - after[at], abs(at[0] - at[1]))):
        if ours not in pairs and theirs not in taken:
            pairs[ours] = theirs
            taken.add(theirs)
    return sorted(pairs.items())


def negation_moved(left: Words, right: Words, pairs: list[Pair]) -> bool:
    """A negation may pass its own verb, as in 안 온다 and 오지 않는다, but nothing else."""
    content = [pair for pair in pairs if left[pair[0]].kind in CONTENT]
    for ours, theirs in pairs:
        if left[ours].kind is Kind.NEGATION:
            passed = [left[a] for a, b in content if (a < ours) != (b < theirs) and left[a].key >= "가"]
            others = [a for a, b in content if (a < ours) != (b < theirs) and left[a].key < "가"]
            if others or len(passed) > 1 or any(word.role not in _MINOR_ROLES for word in passed):
                return True
    return False


def roles_differ(left: Words, right: Words, pairs: list[Pair]) -> bool:
    content = [(a, b) for a, b in pairs if left[a].kind in CONTENT and right[b].kind in CONTENT]
    return (
        _role_changed(left, right, content)
        or _swapped_around(left, pairs, content)
        or _exchanged(left, right, pairs, content)
        or _displaced(left, right, pairs, content)
    )


def _role_changed(left: Words, right: Words, content: list[Pair]) -> bool:
    """A word takes an opposite role, or takes over one that another word has lost."""
    changed = [(a, b) for a, b in content if left[a].role != right[b].role]
    changed = [(a, b) for a, b in changed if UNMARKED not in (left[a].role, right[b].role)]
    for a, b in changed:
        roles = {left[a].role, right[b].role}
        if roles in _OPPOSED or ("by" in roles and "" in roles):
            return True
        if roles == {ACTIVE, PASSIVE} and sum(x < a for x, _ in content) == sum(y < b for _, y in content):
            return True
    for (a, b), (c, d) in permutations(changed, 2):
        lost, got, crossed = left[a].role, right[b].role, (a < c) != (b < d)
        if lost != right[d].role or got == left[c].role == CONJOINED:
            continue
        if lost == OWNER and (crossed or (got == left[c].role and {left[a].kind, left[c].kind} <= NAMES)):
            return True
        # Under a preposition, a phrase that gains a word at its start may merely lose one at its end.
        if lost not in _MINOR_ROLES and (
            lost in (SUBJECT, OBJECT, RECEIVER, "than") or got or left[c].role or crossed
        ):
            return True
    return False


def _swapped_around(left: Words, pairs: list[Pair], content: list[Pair]) -> bool:
    """Two words trade sides of a third. Moving one phrase never does that."""
    return any(
        any(a < ours and b > theirs for a, b in content) and any(a > ours and b < theirs for a, b in content)
        for ours, theirs in pairs
        if left[ours].kind in CONTENT or left[ours].kind is Kind.LINK
    )


def _exchanged(left: Words, right: Words, pairs: list[Pair], content: list[Pair]) -> bool:
    """Two words of one role trade places: names, neighbours, or the two sides of a reworded verb."""
    our_own = [a for a, word in enumerate(left) if word.kind in CONTENT and a not in dict(pairs)]
    their_own = [b for b, word in enumerate(right) if word.kind in CONTENT and b not in dict(pairs).values()]
    for (a, b), (c, d) in combinations(content, 2):
        if b < d:
            continue
        roles = ["" if word.role == ACTIVE else word.role for word in (left[a], left[c], right[d], right[b])]
        if roles[:2] != roles[2:]:
            continue
        if all(_joined(words, start, stop) for words, start, stop in ((left, a, c), (right, d, b))):
            continue
        named = {left[a].kind, left[c].kind} <= NAMES
        neighbours = c - a == b - d == 1 and not {left[a].kind, left[c].kind} & {Kind.DATE, Kind.NUMBER}
        if named or neighbours or (any(a < at < c for at in our_own) and any(d < at < b for at in their_own)):
            return True
    return False


def _displaced(left: Words, right: Words, pairs: list[Pair], content: list[Pair]) -> bool:
    """A word moves into another's place while a new word fills its own, or a repeated name is another."""
    forward, backward = dict(pairs), {b: a for a, b in pairs}

    def filled(at: int, partners: dict[int, int], others: Words, taken: dict[int, int]) -> bool:
        places = (partners[at + step] - step for step in (-1, 1) if at + step in partners)
        return any(
            0 <= place < len(others) and place not in taken and others[place].kind in CONTENT
            for place in places
        )

    spare_names = [
        any(word.kind is Kind.NAME and at not in partners for at, word in enumerate(words))
        for words, partners in ((left, forward), (right, backward))
    ]
    return (all(spare_names) and len(left) == len(right)) or any(
        any((c < a) != (d < b) for c, d in content)
        and filled(a, forward, right, backward)
        and filled(b, backward, left, forward)
        for a, b in content
    )


def _joined(words: Words, start: int, stop: int) -> bool:
    """Whether two words are items of one list."""
    between = words[start + 1 : stop]
    return any(word.role == CONJOINED for word in words[start:stop]) or (
        any(word.kind is Kind.CONNECTOR for word in between) and len(between) <= 3
    )
