"""Word order: which words of two texts anchor each other, and how those anchors cross."""

import numpy as np

from samesay.language.roles import NAME_FLAG, ROLE_MASK, STEM_SHIFT, Role
from samesay.meaning.compiling import loop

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

# An anchor joins two words that prefer each other. The same stem, then the same neighbours, then the
# nearest place decide, so that repeated words pair up in order. Other words need a cosine this high.
_SAME_STEM, _SAME_NEIGHBOUR, _DISTANCE, _LEAST_COSINE = 1.5, 0.15, 0.1, 0.7
_SLIGHT, _CONNECTOR, _AGENT_MARK = int(Role.SLIGHT), int(Role.CONNECTOR), int(Role.AGENT_MARK)
_KOREAN, _CONJOINED, _FIRST_CASE = int(Role.KOREAN), int(Role.CONJOINED), int(Role.SUBJECT)


@loop
def few(count: float) -> float:
    """A count on a scale of 0 to 1, where the first matters most."""
    return count / (count + 1)


@loop
def find_anchors(
    left_tags: np.ndarray, right_tags: np.ndarray, best: np.ndarray, partner: np.ndarray
) -> tuple[np.ndarray, int]:
    """Rows of a left and a right piece, in left order, and the number of words in both texts."""
    (lefts, our_stems), (rights, their_stems) = _words(left_tags), _words(right_tags)
    count = len(lefts)
    liking = np.full(count + len(rights), _LEAST_COSINE)
    choice = np.full(len(liking), -1)
    for i in range(count):
        for j in range(len(rights)):
            ours, theirs = lefts[i], len(left_tags) + rights[j]
            if our_stems[i + 1] == their_stems[j + 1]:
                neighbours = int(our_stems[i] == their_stems[j]) + int(our_stems[i + 2] == their_stems[j + 2])
                distance = abs((i + 0.5) / count - (j + 0.5) / len(rights))
                value = _SAME_STEM + _SAME_NEIGHBOUR * neighbours - _DISTANCE * distance
            elif partner[ours] == theirs and partner[theirs] == ours:
                value = best[ours]
            else:
                continue
            if value > liking[i]:
                liking[i], choice[i] = value, j
            if value > liking[count + j]:
                liking[count + j], choice[count + j] = value, i
    anchors = np.empty((count, 2), np.int64)
    found = 0
    for i in range(count):
        if choice[i] >= 0 and choice[count + choice[i]] == i:
            anchors[found, 0], anchors[found, 1] = lefts[i], rights[choice[i]]
            found += 1
    return anchors[:found], len(liking)


@loop
def order_features(
    anchors: np.ndarray, left_tags: np.ndarray, right_tags: np.ndarray, words: int
) -> tuple[float, ...]:
    count = len(anchors)
    least_after = np.full(count + 1, len(right_tags))
    for k in range(count - 1, -1, -1):
        least_after[k] = min(least_after[k + 1], anchors[k, 1])

    korean = crossed = names = pivots = loose_pivots = recast = exchanged = 0
    recast_as = np.zeros(ROLE_MASK + 1, np.int64)
    most_before = -1
    for k in range(count):
        our_tag, their_tag = int(left_tags[anchors[k, 0]]), int(right_tags[anchors[k, 1]])
        ours, theirs = our_tag & ROLE_MASK, their_tag & ROLE_MASK
        overtaken, overtakes = most_before > anchors[k, 1], least_after[k + 1] < anchors[k, 1]
        most_before = max(most_before, anchors[k, 1])
        korean += min(ours, theirs) >= _KOREAN
        if overtaken or overtakes:
            crossed += 1
            names += (our_tag & their_tag & NAME_FLAG) > 0
        if overtaken and overtakes:
            loose = ours in (_CONNECTOR, _CONJOINED) or theirs in (_CONNECTOR, _CONJOINED)
            loose_pivots += loose
            pivots += not loose
        if ours != theirs and min(ours, theirs) >= _FIRST_CASE:
            recast += 1
            recast_as[ours] |= 1 << theirs
            exchanged |= recast_as[theirs] >> ours & 1

    jumps = carried = trades = 0
    if crossed:
        jumps, carried = _jumps(anchors[:, 0], anchors[:, 1], left_tags, right_tags)
        back_jumps, back_carried = _jumps(anchors[:, 1], anchors[:, 0], right_tags, left_tags)
        jumps, carried, trades = (
            jumps + back_jumps,
            carried + back_carried,
            _trades(anchors, left_tags, right_tags),
        )
    return (
        korean / max(count, 1),
        min(np.log1p(words) / 5, 1.0),
        1.0 * (crossed + recast > 0),
        crossed / max(count, 1),
        few(names),
        few(jumps / 2),
        few(pivots),
        few(loose_pivots),
        few(trades),
        1.0 * (_has_agent_mark(left_tags) != _has_agent_mark(right_tags)),
        carried / max(jumps, 1),
        few(recast),
        1.0 * exchanged,
    )


@loop
def _words(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first piece of each word, and the stems between two zeros."""
    starts = np.empty(len(tags), np.int64)
    stems = np.zeros(len(tags) + 2, np.int64)
    count = 0
    for piece in range(len(tags)):
        if tags[piece] and tags[piece] & ROLE_MASK != _SLIGHT:
            starts[count], stems[count + 1] = piece, tags[piece] >> STEM_SHIFT
            count += 1
    return starts[:count], stems


@loop
def _jumps(
    ours: np.ndarray, theirs: np.ndarray, our_tags: np.ndarray, their_tags: np.ndarray
) -> tuple[int, int]:
    """How often our next anchor lies further back in theirs, and how often after a word with its case."""
    target = np.full(len(our_tags), -1)
    for k in range(len(ours)):
        target[ours[k]] = theirs[k]
    jumps = carried = 0
    last = -1
    for piece in range(len(target)):
        if target[piece] < 0:
            continue
        if last >= 0 and target[piece] < target[last]:
            role = our_tags[last] & ROLE_MASK
            jumps += 1
            carried += int(role >= _FIRST_CASE and role == their_tags[target[last]] & ROLE_MASK)
        last = piece
    return jumps, carried


@loop
def _trades(anchors: np.ndarray, left_tags: np.ndarray, right_tags: np.ndarray) -> int:
    moved = np.empty((len(anchors), 2), np.int64)
    count = trades = 0
    for k in range(len(anchors)):
        ours, theirs = _stem_before(left_tags, anchors[k, 0]), _stem_before(right_tags, anchors[k, 1])
        if ours != theirs:
            for other in range(count):
                trades += int(ours == moved[other, 1] and theirs == moved[other, 0])
            moved[count, 0], moved[count, 1] = ours, theirs
            count += 1
    return trades


@loop
def _stem_before(tags: np.ndarray, piece: int) -> int:
    for earlier in range(piece - 1, -1, -1):
        if tags[earlier]:
            return int(tags[earlier] >> STEM_SHIFT)
    return 0


@loop
def _has_agent_mark(tags: np.ndarray) -> bool:
    for tag in tags:  # noqa: SIM110 (numba has no generators)
        if tag & ROLE_MASK == _AGENT_MARK:
            return True
    return False
