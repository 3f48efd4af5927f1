"""Choosing each word's sense from its context. Training and scoring both call this."""

import numpy as np

from samesay.compiled import inlined, kernel
from samesay.structure.vectors import HALF, UNIT


@inlined
def half_dot(first: np.ndarray, row: int, second: np.ndarray, column: int, start: int) -> int:
    """The dot product of one half of two int8 vectors."""
    total = np.int32(0)
    for k in range(HALF):
        at = np.uint64(start + k)
        # Without the casts numba widens to 64 bits, which the CPU's integer dot products do not take.
        total = np.int32(total + np.int32(first[row, at]) * np.int32(second[column, at]))
    return total  # type: ignore[return-value]


@kernel
def choose_senses(
    words: np.ndarray, senses: np.ndarray, first_sense: np.ndarray, contexts: np.ndarray
) -> np.ndarray:
    """The sense closest to the two words on each side. `words` has an edge (0) around every text."""
    chosen = np.empty(len(words), np.int32)
    for at in range(len(words)):
        word = words[at]
        chosen[at] = first_sense[word]
        if word == 0 or first_sense[word + 1] - first_sense[word] == 1:
            continue
        best = -np.inf
        for sense in range(first_sense[word], first_sense[word + 1]):
            closeness = 0.0
            for step, start in ((-1, 0), (1, HALF)):
                closeness += half_dot(senses, sense, contexts, words[at + step], start)
                if words[at + step] != 0:
                    closeness += 0.5 * half_dot(senses, sense, contexts, words[at + 2 * step], start)
            if closeness > best:
                best, chosen[at] = closeness, sense
    return chosen


@kernel
def neighbour_fit(
    words: np.ndarray, chosen: np.ndarray, senses: np.ndarray, contexts: np.ndarray
) -> np.ndarray:
    """For each word and the next, how well each predicts the other: the mean of two cosines."""
    fit = np.zeros(len(words), np.float32)
    for at in range(len(words) - 1):
        forward = half_dot(senses, chosen[at], contexts, words[at + 1], HALF)
        backward = half_dot(senses, chosen[at + 1], contexts, words[at], 0)
        fit[at] = (forward + backward) / (2 * UNIT**2)
    return fit
