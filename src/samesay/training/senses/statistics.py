"""Counting neighbouring pairs of words."""

from typing import NamedTuple

import numpy as np

from samesay.structure.tables import pair_keys
from samesay.training.senses.corpus import Corpus

MOST_FAMILIAR_PAIRS = 150_000
_PAIRS_COUNTED = 6_000_000
_LEAST_FAMILIAR = 4


class Pairs(NamedTuple):
    """Entries, a neighbour of each, and how often they met; in the order of the entries."""

    entries: np.ndarray
    neighbours: np.ndarray
    counts: np.ndarray

    def turned(self) -> "Pairs":
        order = np.argsort(self.neighbours, kind="stable")
        return Pairs(self.neighbours[order], self.entries[order], self.counts[order])

    def merged(self, other: "Pairs") -> "Pairs":
        """The counts of both, for as many of the commonest pairs as may be kept."""
        both = Pairs(*map(np.concatenate, zip(self, other, strict=True)))
        keys = pair_keys(both.entries, both.neighbours)
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        counts = np.add.reduceat(both.counts[order], firsts)
        kept = _commonest(counts, _PAIRS_COUNTED)
        return Pairs(both.entries[order[firsts[kept]]], both.neighbours[order[firsts[kept]]], counts[kept])


def count_pairs(corpus: Corpus, distance: int = 1) -> Pairs:
    """Each entry with the one that comes `distance` words later in its text, or with the text's edge."""
    pairs = Pairs(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))
    waiting: list[np.ndarray] = []
    for number, stream in enumerate(corpus, 1):
        entries = corpus.entries[stream]
        edges = np.cumsum(entries == 0)
        within = edges[distance - 1 : -1] == edges[:-distance]
        waiting.append(pair_keys(entries[:-distance], entries[distance:])[within])
        if number == len(corpus.files) or sum(map(len, waiting)) > _PAIRS_COUNTED:
            keys, counts = np.unique(np.concatenate(waiting), return_counts=True)
            pairs = pairs.merged(Pairs((keys >> 32).astype(np.int32), keys.astype(np.int32), counts))
            waiting = []
    return pairs


def rarity(counts: np.ndarray, korean: np.ndarray) -> np.ndarray:
    """The negative log of each entry's share of the words in its script."""
    totals = np.bincount(korean, counts)[korean.astype(int)]
    return np.log((totals + 1) / (counts + 1)).astype(np.float16)


def familiar_pairs(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of the commonest pairs, after key 0, and their log counts scaled to 0 to 255."""
    kept = np.flatnonzero(pairs.counts >= _LEAST_FAMILIAR)
    kept = kept[_commonest(pairs.counts[kept], MOST_FAMILIAR_PAIRS)]
    keys = pair_keys(pairs.entries[kept], pairs.neighbours[kept])
    familiarity = np.rint(255 * np.log(pairs.counts[kept]) / np.log(pairs.counts.max(initial=2)))
    return np.insert(keys, 0, 0), np.insert(familiarity.astype(np.uint8), 0, 0)


def _commonest(counts: np.ndarray, most: int) -> np.ndarray:
    if len(counts) <= most:
        return np.arange(len(counts))
    return np.sort(np.argsort(-counts, kind="stable")[:most])
