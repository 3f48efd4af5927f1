"""How the nearest examples vote, and fitting that to the examples themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from samesay.prepared import Ragged

VOTERS = 20

_TEMPERATURES = 0.04 * 1.5 ** np.arange(-3, 6)
_DOUBTS = np.linspace(0, 0.9, 10)
# What a handful of examples cannot overrule, in units of log likelihood.
_USUAL_TEMPERATURE, _USUAL_DOUBT, _PRIOR, _FIRST_CHOICE = 0.04, 0.3, 2.0, 1.0


@dataclass(frozen=True)
class Ballots:
    """The classes of each entry. Copies of an example share one vote, split as their labels are."""

    classes: Ragged
    shares: Ragged
    class_count: int

    @classmethod
    def count(cls, entries: np.ndarray, classes: np.ndarray) -> Self:
        pairs, copies = np.unique(np.stack([entries, classes], axis=1), axis=0, return_counts=True)
        kinds = Ragged.from_lengths(pairs[:, 1], np.bincount(pairs[:, 0]))
        shares = Ragged(copies / np.bincount(entries)[pairs[:, 0]], kinds.offsets)
        return cls(kinds, shares, int(classes.max()) + 1)

    def first_classes(self, entries: np.ndarray) -> np.ndarray:
        return self.classes.values[self.classes.offsets[entries]]

    def cast(self, found: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each vote of the entries in `found`: its voter as a flat index of `found`, class and share."""
        classes = self.classes.take(found.ravel())
        return (
            np.arange(found.size).repeat(classes.lengths),
            classes.values,
            self.shares.take(found.ravel()).values,
        )


@dataclass(frozen=True)
class Vote:
    """An example weighs exp(score / temperature). A voter with the score `doubt` backs all classes alike."""

    temperature: float
    doubt: float

    def weigh(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights of each row's examples and of its doubter, which add up to 1."""
        weights = np.exp((scores.astype(np.float64) - self.doubt) / self.temperature)
        total = 1 + weights.sum(axis=1)
        return weights / total[:, None], 1 / total

    def chances(self, ballots: Ballots, found: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """For each row of examples and their scores, the chance of each class."""
        # An example that is the very text needs no help from others.
        weights, doubt = self.weigh(np.where((scores[:, :1] == 1) & (scores < 1), -np.inf, scores))
        voters, classes, shares = ballots.cast(found)
        cells = voters // max(found.shape[1], 1) * ballots.class_count + classes
        totals = np.bincount(cells, weights.ravel()[voters] * shares, len(found) * ballots.class_count)
        return totals.reshape(len(found), ballots.class_count) + doubt[:, None] / ballots.class_count


def fit_vote(
    ballots: Ballots, asking: np.ndarray, found: np.ndarray, options: Sequence[np.ndarray]
) -> tuple[int, Vote]:
    """Which scores of `found`, and what vote, best predict the classes of `asking`. The first is favoured."""
    truths = ballots.first_classes(asking)
    voters, classes, shares = ballots.cast(found)
    right = classes == truths[voters // max(found.shape[1], 1)]
    backing = np.bincount(voters, shares * right, found.size).reshape(found.shape)

    trials = []
    for choice, option in enumerate(options):
        top = np.argsort(-option, axis=1, kind="stable")[:, :VOTERS]
        scores, backed = np.take_along_axis(option, top, 1), np.take_along_axis(backing, top, 1)
        for temperature, doubt in product(_TEMPERATURES.tolist(), _DOUBTS.tolist()):
            weights, doubter = (vote := Vote(temperature, doubt)).weigh(scores)
            chances = (weights * backed).sum(axis=1) + doubter / ballots.class_count
            oddness = np.log(temperature / _USUAL_TEMPERATURE) ** 2 + ((doubt - _USUAL_DOUBT) / 0.3) ** 2
            # The floor keeps one mislabelled example from deciding the fit.
            loss = _PRIOR * oddness + _FIRST_CHOICE * (choice > 0) - np.log(chances + 1e-3).sum()
            trials.append((loss, choice, vote))
    return min(trials, key=lambda trial: trial[:2])[1:]
