"""Matching the pieces of two texts. Memory grows with their lengths, not with the product of them."""

import numpy as np

from samesay.language.roles import STEM_SHIFT
from samesay.meaning import order
from samesay.meaning.compiling import Kernel, loop, vector_loop
from samesay.meaning.order import few, find_anchors, order_features

FEATURES = (
    "sentence",  # The cosine of the sentence vectors.
    "alignment",  # The weighted mean of each piece's best cosine, averaged over both directions.
    "coverage",  # The lower of those two directions.
    "shared",  # The share of words whose anchor has the same stem.
    "worst",  # The most that one piece takes from the alignment.
    "drift",  # How far apart the vectors of the same word are, on average: its context has changed.
    "worst_drift",
    "unshared",  # How many words have no anchor with the same stem.
    *order.FEATURES,
)
_FIRST_OF_ORDER = len(FEATURES) - len(order.FEATURES)

Texts = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""Sentence vectors, offsets, and the vectors, weights and word tags of the pieces."""


def best_matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each piece of `left`, then of `right`: its best cosine in the other text, and with which piece."""
    return _BEST_MATCHES.ready_for(len(left) * right.size)(left, right)


def same_words(
    left_tags: np.ndarray, right_tags: np.ndarray, best: np.ndarray, partner: np.ndarray
) -> np.ndarray:
    """The anchors that join words of one stem, as pieces numbered like those of `best_matches`."""
    anchors, _ = _ANCHORS.ready_for(len(left_tags) * len(right_tags))(left_tags, right_tags, best, partner)
    same = left_tags[anchors[:, 0]] >> STEM_SHIFT == right_tags[anchors[:, 1]] >> STEM_SHIFT
    return anchors[same] + [0, len(left_tags)]


@vector_loop
def _dot(left: np.ndarray, right: np.ndarray) -> np.float64:
    # Sums of products of bytes are exact in float32, so their order changes nothing.
    total = np.float32(0)
    for place in range(len(left)):
        total += np.float32(left[place]) * np.float32(right[place])
    return np.float64(total)


@loop
def _cosine(left: np.ndarray, right: np.ndarray) -> float:
    return _dot(left, right) / max(np.sqrt(_dot(left, left) * _dot(right, right)), 1e-12)


@loop
def _best_matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = len(left)
    vectors = np.empty((count + len(right), left.shape[1]), np.float32)
    inverse = np.empty(len(vectors))
    for piece in range(len(vectors)):
        source = left[piece] if piece < count else right[piece - count]
        for place in range(len(source)):
            vectors[piece, place] = source[place]
        inverse[piece] = 1 / max(np.sqrt(_dot(vectors[piece], vectors[piece])), 1e-12)
    best = np.full(len(vectors), -2.0)
    partner = np.zeros(len(vectors), np.int64)
    products = np.empty(len(vectors))
    for ours in range(count):
        for theirs in range(count, len(vectors)):
            products[theirs] = _dot(vectors[ours], vectors[theirs])
        # Arithmetic in place of branches, which the CPU could not predict, halves the time.
        most, choice = -2.0, 0
        for theirs in range(np.uint64(count), np.uint64(len(vectors))):
            cosine = inverse[ours] * inverse[theirs] * products[theirs]
            choice += (cosine > most) * (np.int64(theirs) - choice)
            partner[theirs] = max(partner[theirs], (cosine > best[theirs]) * ours)
            most, best[theirs] = max(most, cosine), max(best[theirs], cosine)
        best[ours], partner[ours] = most, choice
    return best, partner


@loop
def _recall(best: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The weighted mean of `best`, and the largest weighted shortfall of one piece."""
    total = matched = worst = 0.0
    for piece in range(len(best)):
        weight = weights[piece] / 255
        total, matched = total + weight, matched + weight * best[piece]
        worst = max(worst, weight * (1 - best[piece]))
    return matched / total, worst


def _pair_features(left: Texts, right: Texts, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A row of `FEATURES` for each pair: the same with the texts exchanged, and 0 if one has no pieces."""
    features = np.zeros((len(rows), len(FEATURES)), np.float32)
    for pair in range(len(rows)):
        row, column, out = rows[pair], columns[pair], features[pair]
        ours, theirs = slice(left[1][row], left[1][row + 1]), slice(right[1][column], right[1][column + 1])
        our_vectors, our_tags = left[2][ours], left[4][ours]
        their_vectors, their_tags = right[2][theirs], right[4][theirs]
        if not len(our_tags) or not len(their_tags):
            continue
        best, partner = _best_matches(our_vectors, their_vectors)
        our_recall, our_worst = _recall(best[: len(our_tags)], left[3][ours])
        their_recall, their_worst = _recall(best[len(our_tags) :], right[3][theirs])

        anchors, words = find_anchors(our_tags, their_tags, best, partner)
        shared, drift, worst_drift = 0, 0.0, 0.0
        for k in range(len(anchors)):
            if our_tags[anchors[k, 0]] >> STEM_SHIFT == their_tags[anchors[k, 1]] >> STEM_SHIFT:
                gap = max(1 - _cosine(our_vectors[anchors[k, 0]], their_vectors[anchors[k, 1]]), 0.0)
                shared, drift, worst_drift = shared + 1, drift + gap, max(worst_drift, gap)

        out[0] = _cosine(left[0][row], right[0][column])
        out[1] = (our_recall + their_recall) / 2
        out[2] = min(our_recall, their_recall)
        out[3] = 2 * shared / max(words, 1)
        out[4] = max(our_worst, their_worst)
        out[5] = np.sqrt(drift / max(shared, 1))
        out[6] = np.sqrt(worst_drift)
        out[7] = few((words - 2 * shared) / 4)
        for place, value in enumerate(order_features(anchors, our_tags, their_tags, words)):
            out[_FIRST_OF_ORDER + place] = value
    return features


_BEST_MATCHES, _ANCHORS = Kernel(_best_matches), Kernel(find_anchors)
PAIR_FEATURES = Kernel(_pair_features)
