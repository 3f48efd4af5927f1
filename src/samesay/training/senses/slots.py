"""Learning which words fill the same slot, from counts of their neighbours.

A word is described by the square roots of the shares of each kind of neighbour, reduced by SVD, one half for
each side. Words are clustered into slots, and described again by the slots of their neighbours. Last, each
word's neighbours are explained as a mixture of slots, whose larger parts are its senses.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesay.encoders.pooling import unit
from samesay.prepared import Ragged
from samesay.structure.tables import UNIT
from samesay.training.senses.corpus import Corpus
from samesay.training.senses.statistics import Pairs

HALF = 32
SLOTS = 160

# Slots are found among this many of the commonest entries.
_STUDIED = 12_000
# As neighbours, the commonest entries stand for themselves: at first, and once there are slots.
_FIRST_KINDS, _OWN_KINDS = 1_000, 150
_PRIOR_USES = 10
_CLUSTERING_STEPS, _MIXTURE_STEPS = 8, 5
_FIRST_SHARPNESS = 5
_LEAST_SHARE, _SAME_SENSE = 0.1, 0.63
_SLOT_WEIGHT = 1.5
# Two neighbours are not independent witnesses, so their evidence is discounted.
_EVIDENCE = 0.7
_CONTEXT_STEPS = 16
_RIDGE = 1e-3
_ROWS_AT_ONCE = 4_096
# A slot is open as far as its uses are of words outside the commonest of their script.
_CLOSED_RANK = 300


class Neighbours:
    """For any entries, the share of each kind of neighbour on each side, smoothed toward their class."""

    def __init__(
        self, sides: Sequence[Pairs], kinds: np.ndarray, parents: np.ndarray, directional: bool
    ) -> None:
        self.kinds, self.directional = kinds, directional
        self._width = int(kinds.max()) + 1
        self._sides = [
            (
                side,
                Ragged(
                    np.arange(len(side.entries)), np.searchsorted(side.entries, np.arange(len(kinds) + 1))
                ),
            )
            for side in sides
        ]
        classes, self._class_rows = np.unique(parents, return_inverse=True)
        self._class_shares = _to_shares(self._count(classes))

    def _count(self, entries: np.ndarray) -> np.ndarray:
        counts = np.empty((2, len(entries), self._width), np.float32)
        for table, (side, runs) in zip(counts, self._sides, strict=True):
            own = runs.take(entries)
            rows = np.arange(len(entries)).repeat(own.lengths)
            cells = rows * self._width + self.kinds[side.neighbours[own.values]]
            table[:] = np.bincount(cells, side.counts[own.values], table.size).reshape(table.shape)
        return counts if self.directional else counts + counts[::-1]

    def shares(self, entries: np.ndarray) -> np.ndarray:
        """By side, entry and kind."""
        return _to_shares(
            self._count(entries) + _PRIOR_USES * self._class_shares[:, self._class_rows[entries]]
        )


@dataclass(frozen=True)
class Projection:
    """From shares to vectors. What a script's words all share is removed, so unrelated ones are at 0."""

    means: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, shares: np.ndarray, scripts: np.ndarray, weights: np.ndarray) -> "Projection":
        roots = np.sqrt(shares)
        means = _to_shares(_memberships(scripts, weights, 2)) @ roots
        spread = (roots - means[:, scripts]) * np.sqrt(weights)[:, None]
        axes = np.linalg.eigh(spread.transpose(0, 2, 1) @ spread)[1][:, :, -HALF:]
        return cls(means, np.pad(axes, ((0, 0), (0, 0), (0, HALF - axes.shape[2]))))

    def __call__(self, shares: np.ndarray, scripts: np.ndarray) -> np.ndarray:
        return np.hstack(list(unit((np.sqrt(shares) - self.means[:, scripts]) @ self.axes)))


def learn_senses(
    corpus: Corpus, after: Pairs, *, rounds: int, most_senses: int, directional: bool, seed: int
) -> dict[str, np.ndarray]:
    """The fields of `Tables` that describe slots.

    `after` pairs each entry with those that follow it. Each of the `rounds` refines the slots.
    """
    sides, random = (after.turned(), after), np.random.default_rng(seed)
    scripts, by_count = corpus.korean.astype(np.intp), np.argsort(-corpus.counts, kind="stable")
    studied = by_count[corpus.counts[by_count] > 0][:_STUDIED]
    weights = np.sqrt(corpus.counts[studied]).astype(np.float32)

    kinds = _inherited(corpus.parents, studied[:_FIRST_KINDS], np.arange(len(studied))[:_FIRST_KINDS])
    for remaining in range(rounds, -1, -1):
        neighbours = Neighbours(sides, kinds, corpus.parents, directional)
        shares = neighbours.shares(studied)
        project = Projection.fit(shares, scripts[studied], weights)
        centres, slots = _cluster(project(shares, scripts[studied]), weights, random)
        if remaining:
            kinds = _inherited(corpus.parents, studied, slots)
            kinds[studied[:_OWN_KINDS]] = len(centres) + np.arange(len(studied[:_OWN_KINDS]))

    members = _memberships(slots, weights, len(centres))
    expected = _to_shares(members) @ shares + np.float32(1e-5)
    parts = []
    for entries in np.array_split(np.arange(len(kinds)), -(-len(kinds) // _ROWS_AT_ONCE)):
        shares = neighbours.shares(entries)
        vectors = project(shares, scripts[entries])
        mixtures = _mixtures(shares, expected, np.exp(_FIRST_SHARPNESS / 2 * vectors @ centres.T))
        owners, slots, priors = _largest(mixtures, centres @ centres.T > _SAME_SENSE, most_senses)
        halves = (_SLOT_WEIGHT * 2**0.5 * centres[slots] + vectors[owners]).reshape(-1, HALF)
        parts.append((entries[owners], slots, priors, np.rint(UNIT * unit(halves)).astype(np.int8)))
    owners, slots, priors, senses = map(np.concatenate, zip(*parts, strict=True))
    senses = senses.reshape(-1, 2 * HALF)
    senses[owners < 2] = 0

    uses = corpus.counts[owners] * priors
    rare = _is_rare(corpus, scripts, by_count)[owners]
    openness = np.bincount(slots, uses * rare) / np.maximum(np.bincount(slots, uses), 1e-9)
    return {
        "senses": senses,
        "first_sense": np.searchsorted(owners, np.arange(len(kinds) + 1)).astype(np.int32),
        "sense_priors": np.rint(_CONTEXT_STEPS * UNIT * np.log(priors)).astype(np.int16),
        "openness": np.rint(255 * openness[slots]).astype(np.uint8),
        "contexts": _contexts(centres, expected, _to_shares(members.sum(1))),
        "context_rows": kinds.astype(np.int32),
    }


def _inherited(parents: np.ndarray, entries: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """A kind for every entry: that which is given, or else that of its narrowest class that has one."""
    found = np.full(len(parents), -1)
    found[1] = kinds.max() + 1
    found[entries] = kinds
    while (missing := found < 0).any():
        found[missing] = found[parents[missing]]
    return found


def _cluster(vectors: np.ndarray, weights: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Spherical k-means from a k-means++ start: the centres, and the centre of each vector."""
    vectors, chosen = unit(vectors), [0]
    distances = np.full(len(vectors), 2.0)
    for _ in range(min(SLOTS, len(vectors) // 3) - 1):
        distances = np.minimum(distances, 1 - vectors @ vectors[chosen[-1]])
        chosen.append(random.choice(len(vectors), p=_to_shares(weights * distances**2 + 1e-9)))
    centres = vectors[chosen]
    for _ in range(_CLUSTERING_STEPS):
        used, slots = np.unique((vectors @ centres.T).argmax(1), return_inverse=True)
        centres = unit(_memberships(slots, weights, len(used)) @ vectors)
    return centres, slots


def _mixtures(shares: np.ndarray, expected: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The share of each slot in each entry's uses, by EM, given the neighbours `expected` of each slot."""
    mixtures = _to_shares(start)
    for _ in range(_MIXTURE_STEPS):
        support = (shares / (mixtures @ expected)) @ expected.transpose(0, 2, 1)
        mixtures = _to_shares(mixtures * support.sum(0) + np.float32(1e-9))
    return mixtures


def _largest(mixtures: np.ndarray, alike: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
    """The row, slot and share of each sense. A sense takes in the slots that are `alike` its own."""
    slots, shares = np.empty((len(mixtures), most), np.intp), np.empty((len(mixtures), most))
    for rank in range(most):
        slots[:, rank] = mixtures.argmax(1)
        taken = mixtures * alike[slots[:, rank]]
        shares[:, rank], mixtures = taken.sum(1), mixtures - taken
    kept = (shares >= _LEAST_SHARE) | (np.arange(most) == 0)
    return np.nonzero(kept)[0], slots[kept], _to_shares(shares * kept)[kept]


def _contexts(centres: np.ndarray, expected: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each kind of neighbour, the vector whose product with a slot is nearest to their PMI."""
    usual = (sizes @ expected)[:, None]
    information = np.log(0.97 * expected / usual + 0.03)
    information -= (sizes @ information)[:, None]
    halves = unit(centres.reshape(-1, 2, HALF).transpose(1, 0, 2))
    weighted = halves.transpose(0, 2, 1) * sizes
    solved = np.linalg.solve(weighted @ halves + _RIDGE * np.eye(HALF), weighted @ information)
    return np.rint(_EVIDENCE * _CONTEXT_STEPS * np.vstack(list(solved)).T).astype(np.int16)


def _is_rare(corpus: Corpus, scripts: np.ndarray, by_count: np.ndarray) -> np.ndarray:
    rare = np.ones(len(scripts), bool)
    words = by_count[[not corpus.vocabulary.words[entry].startswith("< ") for entry in by_count]]
    for script in range(2):
        own = words[scripts[words] == script]
        rare[own[: min(_CLOSED_RANK, len(own) // 4)]] = False
    return rare


def _memberships(groups: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """A row for each group, with the weights of its members."""
    return (groups == np.arange(count)[:, None]) * weights


def _to_shares(counts: np.ndarray) -> np.ndarray:
    return counts / np.maximum(counts.sum(-1, keepdims=True), 1e-12)
