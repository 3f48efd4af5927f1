"""Logistic regression over the cues of texts."""

from collections.abc import Iterable

import numpy as np

from samesay.structure.cues import text_numbers

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A stream of words, its `Cues.buckets`, and a row of labels from 0 to 1 for each text."""


def fit_odds(
    odds: np.ndarray, batches: Iterable[Batch], *, prior: float, rate: float, damping: float, decay: float = 0
) -> None:
    """Improve `odds`, which has a row of log odds for each bucket and a column for each label, by AdaGrad.

    `prior` is the log odds of a text with no cues, and `damping` slows the cues that are seldom seen.
    Negative odds lose the share `decay` at each step, so that a text's other words cannot drown a cue.
    """
    squares = np.full_like(odds, damping)
    for stream, buckets, labels in batches:
        places, columns = np.nonzero(buckets[1:])
        texts = text_numbers(stream)[places]
        used, cues = np.unique(buckets[1:][places, columns], return_inverse=True)
        current, slopes = odds[used], np.empty((len(used), odds.shape[1]))
        for label, wanted in enumerate(labels.T):
            totals = prior + np.bincount(texts, current[:, label][cues], len(wanted))
            errors = (1 + np.tanh(totals / 2)) / 2 - wanted
            slopes[:, label] = np.bincount(cues, errors[texts], len(used))
        squares[used] = steps = squares[used] + slopes**2
        odds[used] = current - decay * np.minimum(current, 0) - rate * slopes / np.sqrt(steps)
