"""The features of a pair. Scoring and head fitting both use these."""

import numpy as np

from samesay.language import CONFLICTS, conflicts, count_negations
from samesay.language.roles import STEM_SHIFT
from samesay.meaning import order
from samesay.meaning.alignment import Side, align, cosines
from samesay.meaning.anchors import Words, find_anchors
from samesay.meaning.order import few, order_features
from samesay.parallel import map_threads
from samesay.prepared import Prepared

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
    "brevity",  # 1 for sentences, and less for longer texts. Every penalty is proportional to it.
)
PENALTIES = {
    "word order": "reordered",
    "negation": "negation",
    "numbers": "numbers",
    "contradiction": "contradiction",
    "unmatched word": "worst",
}
"""Each penalty, and the feature that it is proportional to."""

TRIGGERS = [FEATURES.index(feature) for feature in PENALTIES.values()]
DIRECTED = ("sentence", "recall", "lexical")
"""The features of a query and a passage, where `recall` is how much of the query is found."""

# Penalties were fitted on sentences. Longer texts nearly always set them off, and for a smaller part.
_MOST_PIECES_OF_SENTENCES = 256
_PIECES_PER_TASK, _MOST_PAIRS_PER_TASK = 65_536, 4096


def pair_features(
    left: Prepared,
    right: Prepared,
    rows: np.ndarray,
    columns: np.ndarray,
    threads: int,
    directed: bool = False,
) -> np.ndarray:
    """A row of `FEATURES` for each pair, the same with the texts exchanged; or of `DIRECTED`.

    It is 0 where a text has no pieces.
    """
    features = np.zeros((len(rows), len(DIRECTED if directed else FEATURES)), np.float32)
    ours, theirs = left.ragged["pieces"].lengths_at(rows), right.ragged["pieces"].lengths_at(columns)
    filled = np.flatnonzero((ours > 0) & (theirs > 0))
    sizes = np.maximum((ours + theirs)[filled], _PIECES_PER_TASK // _MOST_PAIRS_PER_TASK)
    tasks = np.split(filled, np.flatnonzero(np.diff(sizes.cumsum() // _PIECES_PER_TASK)) + 1)

    def fill(pairs: np.ndarray) -> None:
        features[pairs] = np.stack(_columns(left, right, rows[pairs], columns[pairs], directed), axis=1)

    list(map_threads(fill, tasks if len(filled) else [], threads))
    return features


def anchor_words(
    left: Prepared, right: Prepared, ours: Side, theirs: Side
) -> tuple[Words, Words, np.ndarray, np.ndarray, np.ndarray]:
    """Both sides' words, the pieces that anchor them, and which of those anchors join words of one stem."""
    our_words = Words(ours, left.ragged["tags"].values[ours.rows].astype(np.int64))
    their_words = Words(theirs, right.ragged["tags"].values[theirs.rows].astype(np.int64))
    here, there = find_anchors(our_words, their_words)
    same = our_words.tags[here] >> STEM_SHIFT == their_words.tags[there] >> STEM_SHIFT
    return our_words, their_words, here, there, same


def _columns(
    left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray, directed: bool
) -> list[np.ndarray]:
    our_pieces, their_pieces = left.ragged["pieces"], right.ragged["pieces"]
    ours, theirs = align(our_pieces, their_pieces, rows, columns)
    sentence, lexical = (
        cosines(left.fixed[name][rows], right.fixed[name][columns]) for name in ("sentence", "lexical")
    )
    our_recall, our_worst = _recall(left, ours)
    if directed:
        return [sentence, our_recall, lexical]
    their_recall, their_worst = _recall(right, theirs)

    our_words, their_words, here, there, same = anchor_words(left, right, ours, theirs)
    shared, words = ours.total(here[same]), our_words.counts + their_words.counts
    alike = cosines(our_pieces.values[ours.rows[here[same]]], their_pieces.values[theirs.rows[there[same]]])
    gaps = np.maximum(1 - alike.astype(np.float64), 0)
    our_negations, their_negations = count_negations(left.fixed)[rows], count_negations(right.fixed)[columns]
    conflict = dict(zip(CONFLICTS, conflicts(left.fixed, right.fixed, rows, columns).T, strict=True))
    contradictions = [conflict["negation"], conflict["tense"] | conflict["mood"], conflict["opposite"]]
    return [
        sentence,
        (our_recall + their_recall) / 2,
        np.minimum(our_recall, their_recall),
        2 * shared / np.maximum(words, 1),
        np.maximum(our_worst, their_worst),
        np.sqrt(ours.total(here[same], gaps) / np.maximum(shared, 1)),
        np.sqrt(ours.most(here[same], gaps)),
        few((words - 2 * shared) / 4),
        *order_features(our_words, their_words, here, there),
        our_negations != their_negations,
        (our_negations == 0) != (their_negations == 0),
        conflict["amount"],
        conflict["amount"] | conflict["lone_amount"],
        lexical,
        *contradictions,
        np.logical_or.reduce(contradictions),
        conflict["same_amounts"],
        np.abs(our_recall - their_recall),
        np.minimum(_MOST_PIECES_OF_SENTENCES / (np.diff(ours.offsets) + np.diff(theirs.offsets)), 1),
    ]


def _recall(prepared: Prepared, side: Side) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean of the best cosines, and the largest weighted shortfall of one piece."""
    weights, starts = prepared.ragged["weights"].values[side.rows] / 255, side.offsets[:-1]
    matched = np.add.reduceat(weights * side.best, starts) / np.add.reduceat(weights, starts)
    return matched, np.maximum.reduceat(weights * (1 - side.best), starts).clip(0)
