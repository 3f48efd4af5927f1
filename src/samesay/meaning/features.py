"""The features of a pair. Scoring and head fitting both use these."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from samesay.language import CONFLICTS, conflicts, count_negations, read_facts
from samesay.language.roles import STEM_SHIFT
from samesay.meaning import order
from samesay.meaning.alignment import Side, align, cosines, quickest_order
from samesay.meaning.anchors import Words, find_anchors
from samesay.meaning.order import few, order_features
from samesay.parallel import checkpoint, map_threads
from samesay.prepared import Prepared, Ragged

# Saved heads know features by their place, so new ones go last.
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
    "negation",  # 1 if the texts have unequal numbers of negations.
    "lone_negation",  # 1 if only one has any.
    "numbers",  # 1 if an amount, date or time was changed.
    "extra_number",  # 1 if that is so, or only one text has it.
    "lexical",  # The cosine of the character n-grams.
    "denial",  # 1 if one text denies what the other says.
    "tense_or_mood",  # 1 if they have one verb, in tenses or moods that cannot agree.
    "opposite",
    "contradiction",  # 1 if any of the last three is.
    "same_amounts",
    "added",  # How far the two directions of the alignment differ: one text says more.
    "addition",  # 1 if one text is the other with a word or two that narrow it.
    "strength",  # Of every penalty: 1 for sentences that are alike, less for long or unlike texts.
    "own_sentence",  # The cosine of the sentence vectors without the companion's part.
    "prose",  # How surely both texts are prose, rather than questions, requests, titles or chat.
)
COLUMN = {name: place for place, name in enumerate(FEATURES)}
PENALTIES = {
    "word order": "reordered",
    "negation": "negation",
    "numbers": "numbers",
    "contradiction": "contradiction",
    "unmatched word": "worst",
}
"""Each penalty, and the feature that it is proportional to."""

DIRECTED = ("sentence", "recall", "lexical")
"""The features of a query and a passage, where `recall` is how much of the query is found."""

# Penalties were fitted on sentences. Longer texts nearly always set them off, and for a smaller part.
_MOST_PIECES_OF_SENTENCES = 256
_FLOOR_RAMP = 0.1
# Texts that share fewer words than this are rewordings, whose grammar is not compared: only their amounts.
_MOST_UNSHARED, _LEAST_LEXICAL = 6, 0.7
# A question in other words is bound to leave some unmatched, so outside prose only near-twins pay for that.
_SHARED_BY_TWINS = (0.5, 0.7)
_PIECES_PER_TASK, _MOST_PAIRS_PER_TASK = 131_072, 8192


def pair_features(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray, floor: float, threads: int
) -> np.ndarray:
    """A row of `FEATURES` for each pair: the same with the texts exchanged, and 0 if one has no pieces.

    Order and facts cost more than the rest, and are read only where the two main terms average over `floor`.
    """

    def measure(rows: np.ndarray, columns: np.ndarray) -> dict[str, np.ndarray]:
        return _matching(left, right, rows, columns, floor)

    features = _tabulate(FEATURES, measure, left, right, rows, columns, threads)
    near = features[:, COLUMN["strength"]] > 0
    alike = features[:, COLUMN["unshared"]] < few(np.array((_MOST_UNSHARED + 0.5) / 4))
    # Heads without a floor were fitted on the negations of every pair.
    alike |= (features[:, COLUMN["lexical"]] >= _LEAST_LEXICAL) | (floor < 0)
    for chosen, amounts_only in ((near & alike, False), (near & ~alike, True)):
        if len(pairs := np.flatnonzero(chosen)):
            for name, values in _stated(left, right, rows[pairs], columns[pairs], amounts_only).items():
                features[pairs, COLUMN[name]] = values
    return features


def directed_features(
    queries: Prepared, passages: Prepared, rows: np.ndarray, columns: np.ndarray, threads: int
) -> np.ndarray:
    """A row of `DIRECTED` for each pair."""

    def measure(rows: np.ndarray, columns: np.ndarray) -> dict[str, np.ndarray]:
        asked, _ = align(queries.ragged["pieces"], passages.ragged["pieces"], rows, columns)
        return _whole_texts(queries, passages, rows, columns) | {"recall": _recall(queries, asked)[0]}

    return _tabulate(DIRECTED, measure, queries, passages, rows, columns, threads)


def anchor_words(ours: Words, theirs: Words) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The anchored pieces of both sides, and which of those anchors join words of one stem."""
    checkpoint()
    here, there = find_anchors(ours, theirs)
    return here, there, ours.tags[here] >> STEM_SHIFT == theirs.tags[there] >> STEM_SHIFT


def words_of(prepared: Prepared, side: Side, wanted: np.ndarray | None = None) -> Words:
    """The words of the `wanted` pairs."""
    tags = prepared.ragged["tags"].values[side.rows].astype(np.int64)
    return Words(side, tags if wanted is None else tags * wanted[side.pairs])


def _tabulate(
    names: tuple[str, ...],
    measure: Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]],
    left: Prepared,
    right: Prepared,
    rows: np.ndarray,
    columns: np.ndarray,
    threads: int,
) -> np.ndarray:
    features = np.zeros((len(names), len(rows)), np.float32)
    ours, theirs = left.ragged["pieces"].lengths_at(rows), right.ragged["pieces"].lengths_at(columns)
    filled = np.flatnonzero((ours > 0) & (theirs > 0))
    if len(filled) > 1:
        pieces = left.ragged["pieces"], right.ragged["pieces"]
        filled = filled[quickest_order(*pieces, rows[filled], columns[filled])]
    sizes = np.maximum((ours + theirs)[filled], _PIECES_PER_TASK // _MOST_PAIRS_PER_TASK)
    tasks = np.split(filled, np.flatnonzero(np.diff(sizes.cumsum() // _PIECES_PER_TASK)) + 1)

    def fill(pairs: np.ndarray) -> None:
        for name, values in measure(rows[pairs], columns[pairs]).items():
            if name in names:
                features[names.index(name), pairs] = values

    list(map_threads(fill, tasks if len(filled) else [], threads))
    return features.T


def _whole_texts(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
) -> dict[str, np.ndarray]:
    names = ("sentence", "companion", "lexical")
    found = {name: cosines(left.fixed[name], right.fixed[name], rows, columns) for name in names}
    ours, theirs = left.fixed["companion_share"][rows], right.fixed["companion_share"][columns]
    own = found["sentence"]
    return {
        "sentence": own * np.sqrt((1 - ours) * (1 - theirs)) + found["companion"] * np.sqrt(ours * theirs),
        "own_sentence": own,
        "lexical": found["lexical"],
        "prose": np.minimum(left.fixed["prose"][rows], right.fixed["prose"][columns]),
    }


def _matching(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray, floor: float
) -> dict[str, np.ndarray]:
    our_pieces, their_pieces = left.ragged["pieces"], right.ragged["pieces"]
    ours, theirs = align(our_pieces, their_pieces, rows, columns)
    (our_recall, our_worst), (their_recall, their_worst) = _recall(left, ours), _recall(right, theirs)
    found = _whole_texts(left, right, rows, columns) | {
        "alignment": (our_recall + their_recall) / 2,
        "coverage": np.minimum(our_recall, their_recall),
        "worst": np.maximum(our_worst, their_worst),
        "added": np.abs(our_recall - their_recall),
    }
    nearness = (((found["sentence"] + found["alignment"]) / 2 - floor) / _FLOOR_RAMP).clip(0, 1)
    if not nearness.any():
        return found

    our_words, their_words = words_of(left, ours, nearness > 0), words_of(right, theirs, nearness > 0)
    here, there, same = anchor_words(our_words, their_words)
    shared, words = ours.total(here[same]), our_words.counts + their_words.counts
    alike = cosines(our_pieces.values, their_pieces.values, ours.rows[here[same]], theirs.rows[there[same]])
    gaps, pieces = np.maximum(1 - alike.astype(np.float64), 0), np.diff(ours.offsets + theirs.offsets)
    share = nearness * 2 * shared / np.maximum(words, 1)
    twins = np.interp(share, _SHARED_BY_TWINS, (0, 1))
    return found | {
        "shared": share,
        "worst": found["worst"] * (found["prose"] + (1 - found["prose"]) * twins),
        "drift": np.sqrt(ours.total(here[same], gaps) / np.maximum(shared, 1)),
        "worst_drift": np.sqrt(ours.most(here[same], gaps)),
        "unshared": few((words - 2 * shared) / 4),
        **dict(zip(order.FEATURES, order_features(our_words, their_words, here, there), strict=True)),
        "strength": nearness * np.minimum(_MOST_PIECES_OF_SENTENCES / pieces, 1),
    }


def _recall(prepared: Prepared, side: Side) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean of the best cosines, and the largest weighted shortfall of one piece."""
    weights, starts = prepared.ragged["weights"].values[side.rows] / 255, side.offsets[:-1]
    matched = np.add.reduceat(weights * side.best, starts) / np.add.reduceat(weights, starts)
    return matched, np.maximum.reduceat(weights * (1 - side.best), starts).clip(0)


def _stated(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray, amounts_only: bool
) -> dict[str, np.ndarray]:
    ours, rows = _facts(left.ragged["text"], rows, amounts_only)
    theirs, columns = _facts(right.ragged["text"], columns, amounts_only)
    our_negations, their_negations = count_negations(ours)[rows], count_negations(theirs)[columns]
    conflict = dict(zip(CONFLICTS, conflicts(ours, theirs, rows, columns).T, strict=True))
    return {
        "negation": our_negations != their_negations,
        "lone_negation": (our_negations == 0) != (their_negations == 0),
        "numbers": conflict["amount"],
        "extra_number": conflict["amount"] | conflict["lone_amount"],
        "denial": conflict["negation"],
        "tense_or_mood": conflict["tense"] | conflict["mood"],
        "opposite": conflict["opposite"],
        "contradiction": conflict["negation"] | conflict["tense"] | conflict["mood"] | conflict["opposite"],
        "same_amounts": conflict["same_amounts"],
        "addition": conflict["addition"],
    }


def _facts(
    texts: Ragged, positions: np.ndarray, amounts_only: bool
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The facts of the different texts at these positions, and each position's row among them."""
    distinct, rows = np.unique(positions, return_inverse=True)
    found = texts.take(distinct)
    encoded, bounds = found.values.tobytes(), found.offsets.tolist()
    decoded = [encoded[start:end].decode(errors="replace") for start, end in pairwise(bounds)]
    return read_facts(decoded, amounts_only), rows
