"""Finding the texts that the guard would keep apart from every other, which then need no score."""

from collections import Counter
from collections.abc import Callable, Sequence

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


def find_loners(texts: Sequence[str], progress: Callable[[int], None]) -> np.ndarray:
    """For each text, whether no other has its negations, numbers and dates, and perhaps its names."""
    distinct, entries = distinct_texts(texts)
    progress(len(texts) - len(distinct))
    groups: dict[object, int] = {}
    group_of, names, spellings = [], [], []
    for start in range(0, len(distinct), _TEXTS_AT_ONCE):
        for text in (some := distinct[start : start + _TEXTS_AT_ONCE]):
            words = read(text)
            group_of.append(groups.setdefault(tuple(counted_keys(words).values()), len(groups)))
            keys = [stem(word.key) if word.key < "가" else word.key for word in words if word.kind in NAMES]
            names.append(tuple([key for key in keys if len(key) > 1]))
            # A name that the guard finds in a text is always a part of this string.
            spellings.append(unspaced(text) + "".join([word.key for word in words if word.key < "가"]))
        progress(len(some))

    sizes = Counter(group_of)
    holders = _holders(spellings, names, np.array(group_of, np.uint64))

    def has_match(at: int) -> bool:
        if not names[at]:
            return sizes[group_of[at]] > 1
        others = holders[at]
        return len(others) > _MOST_TRIES or any(
            other != at
            and all(name in spellings[at] for name in names[other])
            and all(name in spellings[other] for name in names[at])
            for other in others.tolist()
        )

    alone = ~np.fromiter(map(has_match, range(len(distinct))), bool, len(distinct))
    return (alone & (np.bincount(entries) == 1))[entries]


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
