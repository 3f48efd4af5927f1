"""Agreement between scores and ratings. Each is NaN where it is undefined, as for constant input."""

import numpy as np
from numpy.typing import ArrayLike


def pearson(scores: ArrayLike, ratings: ArrayLike) -> float:
    """Linear correlation, from -1 to 1."""
    ours, theirs = np.asarray(scores, np.float64), np.asarray(ratings, np.float64)
    if len(ours) < 2 or not np.ptp(ours) or not np.ptp(theirs):
        return float("nan")
    ours, theirs = ours - ours.mean(), theirs - theirs.mean()
    return float(np.clip(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs)), -1, 1))


def spearman(scores: ArrayLike, ratings: ArrayLike) -> float:
    """Rank correlation, from -1 to 1. Ties share their mean rank."""
    return pearson(_ranks(scores), _ranks(ratings))


def auc(scores: ArrayLike, labels: ArrayLike) -> float:
    """The chance that a pair labelled yes scores above a pair labelled no. A tie counts half."""
    positive = np.asarray(labels, bool)
    yes, no = int(positive.sum()), int((~positive).sum())
    if not yes or not no:
        return float("nan")
    return float((_ranks(scores)[positive].sum() - yes * (yes + 1) / 2) / (yes * no))


def _ranks(values: ArrayLike) -> np.ndarray:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
