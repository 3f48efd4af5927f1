"""Finding the texts that the guard would keep apart from every other, which then need no score."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from samesay.tasks.guard.differences import counted_keys, unspaced
from samesay.tasks.guard.english import stem
from samesay.tasks.guard.reading import read
from samesay.tasks.guard.words import NAMES
from samesay.text import distinct_texts

_PREFIXES = (2, 3, 4)
_MOST_TRIES = 2000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TABLE_BITS = 22
_TEXTS_AT_ONCE = 1000

Reading = tuple[tuple[tuple[str, ...], ...], tuple[str, ...], str]
"""What a text must share with its repeat, its names, and a string that holds every name found in it."""

Spread = Callable[[Callable[[list[str]], list[Reading]], list[list[str]]], Iterable[list[Reading]]]


def find_loners(texts: Sequence[str], progress: Callable[[int], None], spread: Spread = map) -> np.ndarray:
    """For each text, whether no other has its negations, numbers and dates, and perhaps its names.

    `spread` is `map`, or the like of it on other processes.
    """
    distinct, entries = distinct_texts(texts)
    progress(len(texts) - len(distinct))
    groups: dict[object, int] = {}
    group_of, names, spellings = [], [], []
    chunks = [distinct[start : start + _TEXTS_AT_ONCE] for start in range(0, len(distinct), _TEXTS_AT_ONCE)]
    for readings in spread(_read_chunk, chunks):
        for counted, own_names, spelling in readings:
            group_of.append(groups.setdefault(counted, len(groups)))
            names.append(own_names)
            spellings.append(spelling)
        progress(len(readings))

    sizes = Counter(group_of)
    holders = _holders(spellings, names, np.array(group_of, np.uint64))

    def has_match(at: int) -> bool:
        if not names[at]:
            return sizes[group_of[at]] > 1
        others = holders[at]
        if len(others) > _MOST_TRIES:
            return True
        left = others.tolist()
        for name in names[at]:
            left = [other for other in left if name in spellings[other]]
        return any(other != at and all(map(spellings[at].__contains__, names[other])) for other in left)

    alone = ~np.fromiter(map(has_match, range(len(distinct))), bool, len(distinct))
    return (alone & (np.bincount(entries) == 1))[entries]


def _read_chunk(texts: list[str]) -> list[Reading]:
    readings = []
    for text in texts:
        words = read(text)
        keys = [stem(word.key) if word.key < "가" else word.key for word in words if word.kind in NAMES]
        names = tuple([key for key in keys if len(key) > 1])
        spelling = unspaced(text) + "".join([word.key for word in words if word.key < "가"])
        readings.append((tuple(counted_keys(words).values()), names, spelling))
    return readings


def _holders(spellings: list[str], names: list[tuple[str, ...]], groups: np.ndarray) -> dict[int, np.ndarray]:
    """For each text with names: the texts of its group that hold the first letters of its rarest one."""
    letters, owners = _letters(spellings)
    wanted = [(at, name[: _PREFIXES[-1]]) for at, some in enumerate(names) for name in some]
    holders: dict[int, np.ndarray] = {}
    for length in _PREFIXES:
        asking = [at for at, name in wanted if len(name) == length]
        needles, _ = _letters([name for _, name in wanted if len(name) == length])
        sought = _hashes(needles, groups[asking].repeat(length), length)[::length]
        present = _hashes(letters, groups[owners], length)
        # Sorting is the slow step, so a table of bits first drops most of what nobody seeks.
        table = np.zeros(1 << _TABLE_BITS, bool)
        table[_slots(sought)] = True
        places = np.flatnonzero(table[_slots(present)])
        order = places[np.argsort(present[places])]
        present, found = present[order], owners[order]
        starts, stops = (np.searchsorted(present, sought, side).tolist() for side in ("left", "right"))
        for at, start, stop in zip(asking, starts, stops, strict=True):
            if at not in holders or stop - start < len(holders[at]):
                holders[at] = found[start:stop]
    return holders


def _letters(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The texts' characters end to end, and the text of each."""
    owners = np.arange(len(texts), dtype=np.int32).repeat(np.fromiter(map(len, texts), np.int64, len(texts)))
    return np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32), owners


def _hashes(letters: np.ndarray, groups: np.ndarray, length: int) -> np.ndarray:
    """Of the group and the `length` letters that start at each place. A collision only costs a try."""
    hashes = groups[: max(len(letters) - length + 1, 0)].copy()
    for step in range(length):
        hashes *= _MULTIPLIER
        hashes += letters[step : step + len(hashes)]
    return hashes


def _slots(hashes: np.ndarray) -> np.ndarray:
    return (hashes * _MULTIPLIER >> np.uint64(64 - _TABLE_BITS)).view(np.int64)
