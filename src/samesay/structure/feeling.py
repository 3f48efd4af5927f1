"""How glad or unhappy a text sounds."""

import numpy as np


def text_feeling(
    words: np.ndarray, pairs: np.ndarray, word_feeling: np.ndarray, pair_feeling: np.ndarray
) -> np.ndarray:
    """From -1 to 1 for each text. `words` has an edge around every text, and `pairs` is from `find_pairs`."""
    text = np.cumsum(words[:-1] == 0) - 1
    total = np.bincount(text, word_feeling[words[:-1]] + pair_feeling[pairs])
    return np.tanh(total).astype(np.float32)
