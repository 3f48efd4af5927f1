"""Finding, for the words of one text, the words of another that say the same."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from samesay.language.korean.stems import possible_verbs
from samesay.language.tables import read_table
from samesay.language.units import COUNTERS
from samesay.language.words import CONTENT, DATE, FILLER, LINK, NAME, NUMBER, VERB, Reading

Pair = tuple[int, int]
"""The places of a word in the first text and of its partner in the second."""

_LONGEST_COMPOUND = 3


@cache
def synonyms() -> dict[str, str]:
    """For each word, those that can stand for it, parted by spaces."""
    return read_table("synonyms")["synonyms"]


def family(key: str) -> str:
    """One word for all that a chain of synonyms joins to this one."""
    return read_table("synonyms")["families"].get(key, key)


def without_counter(key: str) -> str:
    """An amount's key, less a counter such as 명."""
    count, _, counter = key.rpartition(" ")
    return count if counter in COUNTERS else key


def needs_partner(reading: Reading) -> list[int]:
    """The places of the words that say something."""
    return [at for at, word in enumerate(reading.words) if word.kind in CONTENT or word.kind == LINK]


def find_partners(left: Reading, right: Reading) -> tuple[list[Pair], list[int], list[int]]:
    """The pairs of partners, then the words of each text that need one and have none."""
    ours, theirs = needs_partner(left), needs_partner(right)
    pairs = equal_keys(left, ours, right, theirs)
    ours, theirs = _without(ours, pairs, 0), _without(theirs, pairs, 1)
    compounds, alike = partial(_pair_runs, names_of=_spelling), partial(_pair_runs, names_of=_meanings)
    for pair_off in (compounds, alike, _pair_counts, _pair_homographs):
        if ours and theirs and (found := pair_off(left, ours, right, theirs)):
            pairs += found
            ours, theirs = _without(ours, found, 0), _without(theirs, found, 1)
    return sorted(pairs), ours, theirs


def equal_keys(left: Reading, ours: list[int], right: Reading, theirs: list[int]) -> list[Pair]:
    """Equal words pair off in order, after the texts' common beginning and end."""
    our_keys, their_keys = [left.words[at].key for at in ours], [right.words[at].key for at in theirs]
    most, head, tail = min(len(ours), len(theirs)), 0, 0
    while head < most and our_keys[head] == their_keys[head]:
        head += 1
    while head + tail < most and our_keys[-1 - tail] == their_keys[-1 - tail]:
        tail += 1
    pairs = [(ours[at], theirs[at]) for at in [*range(head), *range(-tail, 0)]]
    waiting = defaultdict(list)
    for at in reversed(range(head, len(theirs) - tail)):
        waiting[their_keys[at]].append(theirs[at])
    for at in range(head, len(ours) - tail):
        if found := waiting.get(our_keys[at]):
            pairs.append((ours[at], found.pop()))
    return pairs


def _pair_counts(left: Reading, ours: list[int], right: Reading, theirs: list[int]) -> list[Pair]:
    """A count with a counter and the same count without one: 남자 두 명 and 두 남자."""
    sides = [
        [at for at in places if reading.words[at].kind == NUMBER]
        for reading, places in ((left, ours), (right, theirs))
    ]
    keys = [(left.words[a].key, right.words[b].key) for a, b in zip(*sides, strict=False)]
    return [
        pair
        for pair, (a, b) in zip(zip(*sides, strict=False), keys, strict=True)
        if a == without_counter(b) or b == without_counter(a)
    ]


def _pair_homographs(left: Reading, ours: list[int], right: Reading, theirs: list[int]) -> list[Pair]:
    """A Korean verb, and a word that was taken for another but can be a form of it: 놀고 and 노는."""
    pairs = []
    for a, b in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
        for (reading, at), other in (((left, a), right.words[b]), ((right, b), left.words[a])):
            written = reading.text[slice(*reading.span(at))]
            if other.kind == VERB and len(written) > 1 and other.key in possible_verbs(written):
                pairs.append((a, b))
                break
    return pairs


def _without(places: list[int], pairs: list[Pair], side: int) -> list[int]:
    taken = {pair[side] for pair in pairs}
    return [at for at in places if at not in taken]


def _pair_runs(
    left: Reading,
    ours: list[int],
    right: Reading,
    theirs: list[int],
    names_of: Callable[[str], Iterable[str]],
) -> list[Pair]:
    """Pair words, or runs of them such as "web site" and 비밀 번호, of which one is a name of the other."""
    waiting = defaultdict(list)
    for spelling, run in _runs(right, theirs):
        waiting[spelling].append(run)
    pairs: list[Pair] = []
    taken: tuple[set[int], set[int]] = set(), set()
    for spelling, run in sorted(_runs(left, ours), key=lambda found: -len(found[1])):
        for name in names_of(spelling) if taken[0].isdisjoint(run) else ():
            others = waiting.get(name, [])
            while others and not taken[1].isdisjoint(others[0]):
                del others[0]
            if others:
                taken[0].update(run)
                taken[1].update(others[0])
                pairs += [(a, b) for a in run for b in others[0]]
                break
    return pairs


def _runs(reading: Reading, places: list[int]) -> Iterator[tuple[str, list[int]]]:
    """Each word, and each few that follow one another, spelt as one. A small word may be a part."""
    words, free = reading.words, set(places)
    for start in sorted(free | {at - 1 for at in places if at and words[at - 1].kind == FILLER}):
        spelling, run = "", list[int]()
        for at in range(start, min(start + _LONGEST_COMPOUND, len(words))):
            if words[at].kind in (NUMBER, DATE) or not (at in free or words[at].kind == FILLER):
                break
            spelling += words[at].key
            run = run + [at] * (at in free)
            if run and (words[at].kind != NAME or len(spelling) > 1):
                yield spelling, run


def _spelling(spelling: str) -> list[str]:
    return [spelling]


def _meanings(spelling: str) -> list[str]:
    return synonyms().get(spelling, "").split()
