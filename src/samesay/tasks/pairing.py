"""The pairs of two collections that are worth a close look, for `match` and `compare_documents`."""

from typing import NamedTuple

import numpy as np

from samesay.measure import Progress
from samesay.tasks.collection import Collection
from samesay.tasks.finders import finder_of
from samesay.tasks.lexical import cosines, sharing_rare_terms, term_vectors

_BY_MEANING, _BY_SPELLING = 6, 8
_ENTRIES_AT_ONCE = 4_096


class Pairs(NamedTuple):
    """Entries of the left collection, in order, against entries of the right one."""

    rows: np.ndarray
    columns: np.ndarray
    scores: np.ndarray
    spelling: np.ndarray
    """The cosine of their character n-grams."""


def likely_pairs(
    left: Collection, right: Collection, progress: Progress, also: list[tuple[int, int]] | None = None
) -> Pairs:
    """Each left entry with the right ones nearest in meaning and in spelling, and the pairs in `also`.

    Neither collection may be empty. `progress` is called with counts of left rows.
    """
    ours, theirs = term_vectors(*([side.texts[row] for row in side.first_rows] for side in (left, right)))
    height, width = len(left.prepared), len(right.prepared)
    rows, columns = sharing_rare_terms(ours, theirs, _BY_SPELLING)
    copies = dict(zip(right.prepared.fixed["fingerprint"].tolist(), range(width), strict=True))
    codes = left.prepared.fixed["fingerprint"].tolist()
    given = [*(also or []), *((row, copies[code]) for row, code in enumerate(codes) if code in copies)]
    cells = [rows * width + columns, np.array([row * width + column for row, column in given], np.int64)]

    finder = finder_of(right, queries=height)
    for start in range(0, height, _ENTRIES_AT_ONCE):
        nearest, _ = finder.nearest(left.keys[start : start + _ENTRIES_AT_ONCE], _BY_MEANING)
        cells.append(((start + np.arange(len(nearest)))[:, None] * width + nearest).ravel())
    rows, columns = np.divmod(np.unique(np.concatenate(cells)), width)
    filled = ~(left.empty[rows] | right.empty[columns])
    rows, columns = rows[filled], columns[filled]

    scores, copies_of = np.empty(len(rows), np.float32), left.rows.lengths
    for start in range(0, height, _ENTRIES_AT_ONCE):
        part = slice(*np.searchsorted(rows, [start, start + _ENTRIES_AT_ONCE]))
        scores[part] = left.model.compare(left.prepared, right.prepared, rows[part], columns[part])
        progress(int(copies_of[start : start + _ENTRIES_AT_ONCE].sum()))
    return Pairs(rows, columns, scores, cosines(ours, theirs, rows, columns))
