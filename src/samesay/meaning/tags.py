"""Each word's stem and role, laid along the pieces of its text."""

import numpy as np

from samesay.encoders.tokens import Split
from samesay.language.roles import word_tag
from samesay.text import word_spans

# Tags are cached by word, so this bounds the cache's memory.
_LONGEST_WORD = 48


def word_tags(split: Split) -> np.ndarray:
    """For each piece of each text: its word's tag if it is the first, and otherwise 0."""
    joined, pieces = "\n".join(split.words), split.word_pieces
    spans = word_spans(joined)
    tags = np.array(
        [word_tag(joined[start : min(end, start + _LONGEST_WORD)]) for start, end in spans], np.uint32
    )
    starts = np.array([start for start, _ in spans], np.int64)

    bounds = np.cumsum([0, *(len(word) + 1 for word in split.words)])
    ends = split.piece_spans[:, 1] + np.repeat(bounds[:-1], pieces.lengths)
    firsts = ends.searchsorted(starts, "right")
    # Where one piece holds several words the first counts, and a word that has no piece is dropped.
    kept = (np.diff(firsts, prepend=-1) > 0) & (firsts < pieces.offsets[bounds.searchsorted(starts, "right")])
    of_pieces = np.zeros(len(ends), np.uint32)
    of_pieces[firsts[kept]] = tags[kept]
    return of_pieces[split.rows.values]
