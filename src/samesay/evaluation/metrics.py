"""Agreement between scores and ratings. Each figure is NaN where it is undefined, as for constant input.

SciPy has these, but its bootstrap takes ten times as long (`benchmarks/collections/libraries.py`).
The tests hold each figure to SciPy's.
"""

import numpy as np
from numpy.typing import ArrayLike


class Draws:
    """One series of values as several samples of it draw them. Each row of `picks` is a sample."""

    def __init__(self, values: np.ndarray, places: np.ndarray, picks: np.ndarray) -> None:
        """`places` comes from `sorted_places(values)`; with it, ranking a sample takes no sorting."""
        self.values = values[picks]
        slots = places[picks] + np.arange(len(picks))[:, None] * len(values)
        ties = np.bincount(slots.ravel(), minlength=picks.size).reshape(picks.shape)
        self.ranks = (np.cumsum(ties, axis=1) - (ties - 1) / 2).ravel()[slots]

    def pearson(self, other: "Draws") -> np.ndarray:
        return _correlations(self.values, other.values)

    def spearman(self, other: "Draws") -> np.ndarray:
        return _correlations(self.ranks, other.ranks)

    def auc(self, labels: "Draws") -> np.ndarray:
        positive = labels.values != 0
        yes, no = positive.sum(axis=1), (~positive).sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            return ((self.ranks * positive).sum(axis=1) - yes * (yes + 1) / 2) / (yes * no)


def sorted_places(values: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values."""
    return np.unique(values, return_inverse=True)[1]


def pearson(scores: ArrayLike, ratings: ArrayLike) -> float:
    """Linear correlation, from -1 to 1."""
    return float(_whole(scores).pearson(_whole(ratings))[0])


def spearman(scores: ArrayLike, ratings: ArrayLike) -> float:
    """Rank correlation, from -1 to 1. Ties share their mean rank."""
    return float(_whole(scores).spearman(_whole(ratings))[0])


def auc(scores: ArrayLike, labels: ArrayLike) -> float:
    """The chance that a pair labelled yes scores above a pair labelled no. A tie counts half."""
    return float(_whole(scores).auc(_whole(labels))[0])


def _whole(series: ArrayLike) -> Draws:
    values = np.asarray(series, np.float64)
    draws = Draws(values, sorted_places(values), np.arange(len(values))[None])
    draws.ranks[np.isnan(draws.values)] = np.nan
    return draws


def _correlations(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    # Less the first value, a constant row is exactly zero; less its rounded mean, it may not be.
    ours, theirs = ours - ours[:, :1], theirs - theirs[:, :1]
    with np.errstate(invalid="ignore", divide="ignore"):
        for side in (ours, theirs):
            side -= side.sum(axis=1, keepdims=True) / side.shape[1]
        spread = np.sqrt(np.einsum("ij,ij->i", ours, ours) * np.einsum("ij,ij->i", theirs, theirs))
        return np.clip(np.einsum("ij,ij->i", ours, theirs) / spread, -1, 1)
