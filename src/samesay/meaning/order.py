"""Word order: how the anchors of two texts cross, and how their particles change."""

import numpy as np

from samesay.language.roles import NAME_FLAG, ROLE_MASK, STEM_SHIFT, Role
from samesay.meaning.anchors import Words

FEATURES = (
    "korean",  # The share of anchors that are Korean words.
    "length",
    "reordered",  # 1 if any anchors cross or change particles.
    "crossed",  # The share of anchors that cross another.
    "crossed_names",  # How many of those are capitalised, or numbers.
    "jumps",  # How often the anchors run backwards.
    "pivots",  # Words that others traded places around, as "bit" in "dog bit man".
    "loose_pivots",  # The same around "and" or a comma, where it seldom matters.
    "traded",  # Pairs of anchors that each stand after the word that the other did.
    "passive",  # 1 if only one text has a "by".
    "carried",  # The share of backward jumps that a Korean word makes with its own particle.
    "recast",  # Korean words whose particle changed.
    "exchanged",  # 1 if two Korean words traded particles.
)

_MIX = 0x2545F4914F6CDD1D


def few(count: np.ndarray) -> np.ndarray:
    """A count on a scale of 0 to 1, where the first matters most."""
    return count / (count + 1)


def order_features(ours: Words, theirs: Words, here: np.ndarray, there: np.ndarray) -> list[np.ndarray]:
    """A column for each of `FEATURES`. Our pieces `here` are anchored to their pieces `there`."""

    def count(anchors: np.ndarray | slice) -> np.ndarray:
        return ours.side.total(here[anchors])

    our_tags, their_tags = ours.tags[here], theirs.tags[there]
    our_roles, their_roles = our_tags & ROLE_MASK, their_tags & ROLE_MASK
    # Pieces are numbered pair after pair, so no anchor crosses one of another pair.
    overtaken, overtakes = (
        np.maximum.accumulate(there) > there,
        np.minimum.accumulate(there[::-1])[::-1] < there,
    )
    crossing, pivot = overtaken | overtakes, overtaken & overtakes
    loose = np.logical_or.reduce(
        [roles == role for roles in (our_roles, their_roles) for role in (Role.CONNECTOR, Role.CONJOINED)]
    )
    lesser_role = np.minimum(our_roles, their_roles)
    recast = (our_roles != their_roles) & (lesser_role >= Role.SUBJECT)
    exchanged = _mirrored(ours.side.pairs[here], our_roles, their_roles, recast)

    our_before, their_before = _stems_before(ours, here), _stems_before(theirs, there)
    traded = _mirrored(ours.side.pairs[here], our_before, their_before, our_before != their_before)
    with_case = (our_roles == their_roles) & (our_roles >= Role.SUBJECT)
    in_their_order = there.argsort()
    jumps = np.concatenate(
        [np.flatnonzero(np.diff(there) < 0), in_their_order[:-1][np.diff(in_their_order) < 0]]
    )

    anchors, crossed, jumped = np.maximum(count(np.s_[:]), 1), count(crossing), count(jumps)
    our_agent, their_agent = (
        words.side.total(words.tagged[words.roles == Role.AGENT_MARK]) > 0 for words in (ours, theirs)
    )
    return [
        count(lesser_role >= Role.KOREAN) / anchors,
        np.minimum(np.log1p(ours.counts + theirs.counts) / 5, 1),
        count(crossing | recast) > 0,
        crossed / anchors,
        few(count(crossing & (our_tags & their_tags & NAME_FLAG > 0))),
        few(jumped / 2),
        few(count(pivot & ~loose)),
        few(count(pivot & loose)),
        few(ours.side.total(here, traded) / 2 * (crossed > 0)),
        our_agent != their_agent,
        count(jumps[with_case[jumps]]) / np.maximum(jumped, 1),
        few(count(recast)),
        count(exchanged > 0) > 0,
    ]


def _stems_before(words: Words, pieces: np.ndarray) -> np.ndarray:
    """The stem of the word or mark before each piece, and 0 at the start of a text."""
    earlier = words.tagged[words.tagged.searchsorted(pieces) - 1]
    inside = (earlier < pieces) & (words.side.pairs[earlier] == words.side.pairs[pieces])
    return (words.tags[earlier] >> STEM_SHIFT) * inside


def _mirrored(pairs: np.ndarray, ours: np.ndarray, theirs: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each counted anchor, how many others of its pair have its two values the other way round."""
    pairs, ours, theirs = pairs[counted] * _MIX, ours[counted], theirs[counted]
    present, wanted = np.sort(pairs + (ours << 32 | theirs)), pairs + (theirs << 32 | ours)
    found = np.zeros(len(counted))
    found[counted] = present.searchsorted(wanted, "right") - present.searchsorted(wanted)
    return found
