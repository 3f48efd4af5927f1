"""Each word's stem and role, laid along the pieces of its text."""

import numpy as np

from samesay.characters import lengths_of
from samesay.encoders.tokens import Split
from samesay.language.roles import word_tag
from samesay.text import gaps_and_words

# Tags are cached by word, so this bounds the cache's memory.
_LONGEST_WORD = 48


def word_tags(split: Split) -> np.ndarray:
    """For each piece of each text: its word's tag if it is the first, and otherwise 0."""
    parts, pieces = gaps_and_words("\n".join(split.words)), split.word_pieces
    tags = np.array([word_tag(word[:_LONGEST_WORD]) for word in parts[1::2]], np.uint32)
    starts = lengths_of(parts).cumsum()[:-1:2]

    bounds = np.append(0, (lengths_of(split.words) + 1).cumsum())
    ends = split.piece_spans[:, 1] + np.repeat(bounds[:-1], pieces.lengths)
    firsts = ends.searchsorted(starts, "right")
    # Where one piece holds several words the first counts, and a word that has no piece is dropped.
    kept = (np.diff(firsts, prepend=-1) > 0) & (firsts < pieces.offsets[bounds.searchsorted(starts, "right")])
    of_pieces = np.zeros(len(ends), np.uint32)
    of_pieces[firsts[kept]] = tags[kept]
    return of_pieces[split.rows.values]
