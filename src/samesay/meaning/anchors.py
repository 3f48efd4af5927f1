"""Which words of two texts stand for each other: those of one stem, or else each other's best match."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samesay.language.roles import ROLE_MASK, STEM_SHIFT, Role
from samesay.meaning.alignment import Side
from samesay.prepared import Ragged

# Among words of one stem, the same neighbours decide and then the nearest place, so that repeated words pair
# up in order. Only this many on either side of that place are tried, which keeps long texts linear.
_SAME_NEIGHBOUR, _DISTANCE, _REACH = 0.15, 0.1, 8
_LEAST_COSINE = 0.7
_PLACE_BITS, _STEM_BITS = 20, 32 - STEM_SHIFT


@dataclass(frozen=True)
class Words:
    """The words of one side, without punctuation and articles."""

    side: Side
    tags: np.ndarray
    """For each piece of the side: its word's tag if it is the first, and otherwise 0."""

    @cached_property
    def tagged(self) -> np.ndarray:
        """The first piece of each word or mark."""
        return np.flatnonzero(self.tags != 0)

    @cached_property
    def roles(self) -> np.ndarray:
        return self.tags[self.tagged] & ROLE_MASK

    @cached_property
    def pieces(self) -> np.ndarray:
        return self.tagged[self.roles != Role.SLIGHT]

    @cached_property
    def counts(self) -> np.ndarray:
        return self.side.total(self.pieces)

    @cached_property
    def context(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each word's key for sorting by pair, stem and place; that place; and the stems on either side."""
        pairs, stems = self.side.pairs[self.pieces], self.tags[self.pieces] >> STEM_SHIFT
        steps = np.arange(len(pairs)) - (self.counts.cumsum() - self.counts)[pairs]
        places = (steps + 0.5) / self.counts[pairs]
        keys = (pairs << _STEM_BITS | stems) << _PLACE_BITS | (places * (1 << _PLACE_BITS)).astype(np.int64)
        before, after = np.zeros((2, len(stems)), np.int64)
        joined = steps[1:] > 0
        before[1:], after[:-1] = stems[:-1] * joined, stems[1:] * joined
        return keys, places, before, after


def find_anchors(ours: Words, theirs: Words) -> tuple[np.ndarray, np.ndarray]:
    """The first pieces of the words that prefer each other, in our order."""
    our_choice, their_choice = _choices(ours, theirs), _choices(theirs, ours)
    pieces = np.flatnonzero(our_choice >= 0)
    pieces = pieces[their_choice[our_choice[pieces]] == pieces]
    return pieces, our_choice[pieces]


def _choices(ours: Words, theirs: Words) -> np.ndarray:
    """For each of our pieces, the piece that its word prefers, or −1."""
    choice, partner = np.full(len(ours.tags), -1), ours.side.partner[ours.pieces]
    mutual = (theirs.side.partner[partner] == ours.pieces) & (ours.side.best[ours.pieces] > _LEAST_COSINE)
    choice[ours.pieces[mutual]] = partner[mutual]

    (keys, places, before, after), (their_keys, their_places, their_before, their_after) = (
        ours.context,
        theirs.context,
    )
    order = their_keys.argsort()
    ranked, stems = their_keys[order], keys >> _PLACE_BITS
    first = ranked.searchsorted(stems << _PLACE_BITS)
    found = np.flatnonzero(np.append(ranked, -1)[first] >> _PLACE_BITS == stems)
    nearest, stop = ranked.searchsorted(keys[found]), ranked.searchsorted(stems[found] + 1 << _PLACE_BITS)
    first = np.maximum(first[found], nearest - _REACH)
    tried = Ragged.counting(np.minimum(stop, nearest + _REACH) - first)

    word, other = np.repeat(found, tried.lengths), order[np.repeat(first, tried.lengths) + tried.values]
    neighbours = 1.0 * (before[word] == their_before[other]) + (after[word] == their_after[other])
    liking = _SAME_NEIGHBOUR * neighbours - _DISTANCE * np.abs(places[word] - their_places[other])
    if len(found):
        liked = liking == np.repeat(np.maximum.reduceat(liking, tried.offsets[:-1]), tried.lengths)
        earliest = np.minimum.reduceat(np.where(liked, other, len(order)), tried.offsets[:-1])
        choice[ours.pieces[found]] = theirs.pieces[earliest]
    return choice
