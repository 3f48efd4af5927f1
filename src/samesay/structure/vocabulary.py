"""From tokens to the words that have vectors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from zlib import crc32

import numpy as np

from samesay.prepared import Ragged
from samesay.structure.markers import PLAIN, question_ending, token_markers
from samesay.structure.tokens import is_hangul, relatives, shapes, spelling

# No token holds a space, so these names cannot clash with one.
EDGE, UNKNOWN = "< edge>", "< unknown>"
"""The first two words of every vocabulary: the start or end of a text, and a word of no known shape."""

LONGEST_PIECE = 4
_UNSEEN_SYLLABLE_COST = 20.0

# The columns that `Vocabulary.look_up` gives for each word.
WORD, SPELLING, UNSEEN, MARKER, ENDING = range(5)


def spelling_hash(word: str) -> int:
    return crc32(word.encode()) >> 1


def split_hangul(run: str, costs: Mapping[str, float]) -> list[str]:
    """The likeliest cut of Korean syllables into stems, particles and endings.

    A lone syllable after the first piece takes a hyphen: the particle `-이` is not the word `이`.
    """
    best = [0.0] + [inf] * len(run)
    last = [""] * (len(run) + 1)
    for stop in range(1, len(run) + 1):
        piece = run[0] if stop == 1 else "-" + run[stop - 1]
        best[stop], last[stop] = best[stop - 1] + costs.get(piece, _UNSEEN_SYLLABLE_COST), piece
        for start in range(max(stop - LONGEST_PIECE, 0), stop - 1):
            piece = run[start:stop]
            if piece in costs and (cost := best[start] + costs[piece]) < best[stop]:
                best[stop], last[stop] = cost, piece
    pieces, stop = [], len(run)
    while stop:
        pieces.append(last[stop])
        stop -= len(last[stop].lstrip("-"))
    return pieces[::-1]


def words_of(token: str, costs: Mapping[str, float]) -> list[str]:
    """The pieces of a Korean token, or the spelling of any other."""
    return split_hangul(token, costs) if is_hangul(token[0]) else [spelling(token)]


@dataclass(frozen=True)
class Vocabulary:
    """The words that have vectors, and the cost (a negative log probability) of each Korean piece."""

    words: Sequence[str]
    piece_costs: Mapping[str, float]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def look_up(self, tokens: Iterable[str]) -> Ragged:
        """An edge, then a run for each token, with a row for each of its words."""
        rows, lengths = [(0, 0, False, PLAIN, 0)], [1]
        for token in tokens:
            words = words_of(token, self.piece_costs)
            lengths.append(len(words))
            endings = [0] * (len(words) - 1) + [question_ending(words[-1])]
            for word, marker, ending in zip(words, token_markers(words), endings, strict=True):
                known = self.positions.get(word)
                position = self._stand_in(word, token) if known is None else known
                rows.append((position, spelling_hash(word), known is None, marker, ending))
        return Ragged.from_lengths(np.array(rows, np.int32), lengths)

    def _stand_in(self, word: str, token: str) -> int:
        options = [word.lstrip("-"), *shapes(word)] if is_hangul(word) else [*relatives(word), *shapes(token)]
        return self.positions[next((option for option in options if option in self.positions), UNKNOWN)]
