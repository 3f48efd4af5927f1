"""Logistic regression over the cues of texts."""

from collections.abc import Iterable

import numpy as np

from samesay.structure.cues import text_numbers

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A stream of words, its `Cues.buckets`, and a row of labels from 0 to 1 for each text."""


def fit_odds(
    odds: np.ndarray,
    batches: Iterable[Batch],
    *,
    prior: float,
    rate: float,
    damping: float,
    penalties: tuple[float, float] = (0, 0),
) -> None:
    """Improve `odds`, which has a row of log odds for each bucket and a column for each label.

    `prior` is the log odds of a text with no cues, and `damping` slows the cues that are seldom seen.
    `penalties` are L1, on negative odds and on positive ones. This is FTRL-Proximal, which is AdaGrad
    where there are none.
    """
    squares = np.full_like(odds, damping)
    pulls = odds * np.sqrt(squares) / rate

    def solved(pulls: np.ndarray, squares: np.ndarray) -> np.ndarray:
        return rate * (pulls - np.clip(pulls, -penalties[0], penalties[1])) / np.sqrt(squares)

    for stream, buckets, labels in batches:
        places, columns = np.nonzero(buckets[1:])
        texts = text_numbers(stream)[places]
        used, cues = np.unique(buckets[1:][places, columns], return_inverse=True)
        current, slopes = odds[used], np.empty((len(used), odds.shape[1]), odds.dtype)
        for label, wanted in enumerate(labels.T):
            totals = prior + np.bincount(texts, current[:, label][cues], len(wanted))
            errors = (1 + np.tanh(totals / 2)) / 2 - wanted
            slopes[:, label] = np.bincount(cues, errors[texts], len(used))
        before = squares[used]
        squares[used] = after = before + slopes**2
        pulls[used] = pulled = pulls[used] - slopes + (np.sqrt(after) - np.sqrt(before)) / rate * current
        odds[used] = solved(pulled, after)
