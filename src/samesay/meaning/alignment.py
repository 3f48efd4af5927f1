"""Matching the pieces of two texts, and measuring the match. Memory grows with the texts, not their product."""

import numpy as np
from numba import njit

from samesay.meaning.roles import ROLE_BITS, Role

FEATURES = (
    "sentence",  # The cosine of the sentence vectors.
    "alignment",  # The weighted mean of each piece's best cosine, averaged over both directions.
    "coverage",  # The lower of those two directions.
    "shared",  # The share of words whose anchor has the same stem.
    "worst",  # The most that one piece takes from the alignment.
    "drift",  # How far apart the vectors of the same word are, on average: its context has changed.
    "worst_drift",
    "korean",  # The share of anchors that are Korean words.
    "length",
    "reordered",  # 1 if any anchors cross or change roles.
    "crossed",  # The share of anchors that cross another.
    "jumps",  # How often the anchors run backwards.
    "pivots",  # Words that others traded places around, as "bit" in "dog bit man".
    "loose_pivots",  # The same around "and" or a comma, where it seldom matters.
    "passive",  # 1 if only one text has a "by".
    "carried",  # The share of backward jumps that a Korean word makes with its own particle.
    "recast",  # Korean words whose particle changed.
    "exchanged",  # 1 if two Korean words traded particles.
)
_ORDER_FEATURES = FEATURES.index("korean")

# An anchor joins two words that prefer each other. The same stem, then the same neighbours, then the
# nearest place decide, so that repeated words pair up in order.
_SAME_STEM, _SAME_NEIGHBOUR, _DISTANCE, _LEAST_FOR_ANCHOR = 0.5, 0.15, 0.1, 0.7
_ROLES = 1 << ROLE_BITS
_PUNCTUATION, _CONNECTOR, _AGENT_MARK = int(Role.PUNCTUATION), int(Role.CONNECTOR), int(Role.AGENT_MARK)
_KOREAN, _CONJOINED, _FIRST_CASE = int(Role.KOREAN), int(Role.CONJOINED), int(Role.SUBJECT)

# The arrays of a batch of texts: sentence vectors, offsets, and piece vectors, weights and word tags.
Texts = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, inline="always")
def _dot(left: np.ndarray, right: np.ndarray) -> float:
    # Sums of products of bytes are exact in float32, so their order changes nothing.
    total = np.float32(0)
    for place in range(len(left)):
        total += np.float32(left[place]) * np.float32(right[place])
    return total  # type: ignore[return-value]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _cosine(left: np.ndarray, right: np.ndarray) -> float:
    return _dot(left, right) / max(np.sqrt(_dot(left, left) * _dot(right, right)), 1e-12)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def best_matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each piece of `left` and then of `right`: its best cosine in the other text, and with which piece."""
    count = len(left)
    vectors = np.empty((count + len(right), left.shape[1]), np.float32)
    inverse = np.empty(len(vectors), np.float32)
    for piece in range(len(vectors)):
        source = left[piece] if piece < count else right[piece - count]
        for place in range(len(source)):
            vectors[piece, place] = source[place]
        inverse[piece] = 1 / max(np.sqrt(_dot(vectors[piece], vectors[piece])), 1e-12)
    best = np.full(len(vectors), -1, np.float32)
    partner = np.zeros(len(vectors), np.int64)
    for ours in range(count):
        for theirs in range(count, len(vectors)):
            # In float64 the order of these two factors is lost in the rounding to float32.
            cosine = np.float32(
                np.float64(inverse[ours]) * inverse[theirs] * _dot(vectors[ours], vectors[theirs])
            )
            if cosine > best[ours]:
                best[ours], partner[ours] = cosine, theirs
            if cosine > best[theirs]:
                best[theirs], partner[theirs] = cosine, ours
    return best, partner


@njit(cache=True, nogil=True)
def _words(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first piece of each word, and the stems between two zeros."""
    starts = np.empty(len(tags), np.int64)
    stems = np.zeros(len(tags) + 2, np.int64)
    count = 0
    for piece in range(len(tags)):
        if tags[piece] and tags[piece] % _ROLES != _PUNCTUATION:
            starts[count], stems[count + 1] = piece, tags[piece] >> ROLE_BITS
            count += 1
    return starts[:count], stems


@njit(cache=True, nogil=True)
def _anchors(
    left_tags: np.ndarray, right_tags: np.ndarray, best: np.ndarray, partner: np.ndarray
) -> tuple[np.ndarray, int]:
    """Rows of a left and a right piece, in left order, and the number of words in both texts."""
    (lefts, left_stems), (rights, right_stems) = _words(left_tags), _words(right_tags)
    count = len(lefts)
    liking = np.full(count + len(rights), _LEAST_FOR_ANCHOR)
    choice = np.full(len(liking), -1)
    for i in range(count):
        for j in range(len(rights)):
            ours, theirs = lefts[i], len(left_tags) + rights[j]
            if left_stems[i + 1] == right_stems[j + 1]:
                neighbours = int(left_stems[i] == right_stems[j]) + int(
                    left_stems[i + 2] == right_stems[j + 2]
                )
                value = 1 + _SAME_STEM + _SAME_NEIGHBOUR * neighbours
                value -= _DISTANCE * abs((i + 0.5) / count - (j + 0.5) / len(rights))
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


@njit(cache=True, nogil=True)
def _has_agent_mark(tags: np.ndarray) -> bool:
    for tag in tags:  # noqa: SIM110 (numba has no generators)
        if tag % _ROLES == _AGENT_MARK:
            return True
    return False


@njit(cache=True, nogil=True)
def _order_features(
    anchors: np.ndarray, left_tags: np.ndarray, right_tags: np.ndarray, words: int
) -> tuple[float, ...]:
    count = len(anchors)
    least_after = np.full(count + 1, len(right_tags))
    for k in range(count - 1, -1, -1):
        least_after[k] = min(least_after[k + 1], anchors[k, 1])

    korean = crossed = pivots = loose_pivots = recast = exchanged = 0
    recast_as = np.zeros(_ROLES, np.int64)
    most_before = -1
    for k in range(count):
        ours, theirs = (
            np.int64(left_tags[anchors[k, 0]]) % _ROLES,
            np.int64(right_tags[anchors[k, 1]]) % _ROLES,
        )
        overtaken, overtakes = most_before > anchors[k, 1], least_after[k + 1] < anchors[k, 1]
        most_before = max(most_before, anchors[k, 1])
        korean += min(ours, theirs) >= _KOREAN
        crossed += overtaken or overtakes
        if overtaken and overtakes:
            loose = ours in (_CONNECTOR, _CONJOINED) or theirs in (_CONNECTOR, _CONJOINED)
            loose_pivots += loose
            pivots += not loose
        if ours != theirs and min(ours, theirs) >= _FIRST_CASE:
            recast += 1
            recast_as[ours] |= 1 << theirs
            exchanged |= recast_as[theirs] >> ours & 1

    jumps, carried = _jumps(anchors, left_tags, right_tags)
    back_jumps, back_carried = (
        _jumps(anchors[np.argsort(anchors[:, 1])][:, ::-1].copy(), right_tags, left_tags)
        if crossed
        else (0, 0)
    )
    return (
        korean / max(count, 1),
        min(np.log1p(words) / 5, 1.0),
        1.0 * (crossed + recast > 0),
        crossed / max(count, 1),
        _few((jumps + back_jumps) / 2),
        _few(pivots),
        _few(loose_pivots),
        1.0 * (_has_agent_mark(left_tags) != _has_agent_mark(right_tags)),
        (carried + back_carried) / max(jumps + back_jumps, 1),
        _few(recast),
        float(exchanged),
    )


@njit(cache=True, nogil=True)
def _jumps(anchors: np.ndarray, our_tags: np.ndarray, their_tags: np.ndarray) -> tuple[int, int]:
    """How often the next anchor lies further back, and how often the word before keeps its case particle."""
    jumps = carried = 0
    for k in range(len(anchors) - 1):
        if anchors[k + 1, 1] < anchors[k, 1]:
            role = our_tags[anchors[k, 0]] % _ROLES
            jumps += 1
            carried += role >= _FIRST_CASE and role == their_tags[anchors[k, 1]] % _ROLES
    return jumps, carried


@njit(cache=True, nogil=True)
def _few(count: float) -> float:
    """A count on a scale of 0 to 1, where the first matters most."""
    return count / (count + 1)


@njit(cache=True, nogil=True)
def _recall(best: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The weighted mean of `best`, and the largest weighted shortfall of one piece."""
    total = matched = worst = 0.0
    for piece in range(len(best)):
        total += weights[piece]
        matched += weights[piece] * np.float64(best[piece])
        worst = max(worst, weights[piece] * (1.0 - best[piece]))
    return matched / total, worst / 255


@njit(cache=True, nogil=True)
def pair_features(left: Texts, right: Texts, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A row of `FEATURES` for each pair. It is the same with the texts exchanged, and 0 if either has no pieces."""
    features = np.zeros((len(rows), len(FEATURES)), np.float32)
    for pair in range(len(rows)):
        row, column, out = rows[pair], columns[pair], features[pair]
        ours, theirs = slice(left[1][row], left[1][row + 1]), slice(right[1][column], right[1][column + 1])
        our_vectors, our_tags = left[2][ours], left[4][ours]
        their_vectors, their_tags = right[2][theirs], right[4][theirs]
        if not len(our_tags) or not len(their_tags):
            continue
        best, partner = best_matches(our_vectors, their_vectors)
        our_recall, our_worst = _recall(best[: len(our_tags)], left[3][ours])
        their_recall, their_worst = _recall(best[len(our_tags) :], right[3][theirs])

        anchors, words = _anchors(our_tags, their_tags, best, partner)
        shared, drift, worst_drift = 0, 0.0, 0.0
        for k in range(len(anchors)):
            if our_tags[anchors[k, 0]] >> ROLE_BITS == their_tags[anchors[k, 1]] >> ROLE_BITS:
                gap = 1.0 - _cosine(our_vectors[anchors[k, 0]], their_vectors[anchors[k, 1]])
                shared, drift, worst_drift = shared + 1, drift + gap, max(worst_drift, gap)

        out[0] = _cosine(left[0][row], right[0][column])
        out[1] = (our_recall + their_recall) / 2
        out[2] = min(our_recall, their_recall)
        out[3] = 2 * shared / max(words, 1)
        out[4] = max(our_worst, their_worst)
        out[5] = np.sqrt(max(drift, 0.0) / max(shared, 1))
        out[6] = np.sqrt(worst_drift)
        for place, value in enumerate(_order_features(anchors, our_tags, their_tags, words)):
            out[_ORDER_FEATURES + place] = value
    return features
