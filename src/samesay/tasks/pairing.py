"""The pairs of two collections that are worth a close look, for `match` and `compare_documents`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from samesay.measure import Progress
from samesay.tasks.collection import KEY_SCALE, Collection
from samesay.tasks.finders import finder_of
from samesay.tasks.lexical import best_of_each, cosines, sharing_rare_terms, term_vectors

# So many are found in each way, and so many of those, the best in both ways together, are scored.
_FOUND, _SCORED = 6, 4
_ENTRIES_AT_ONCE = 8_192


class Pairs(NamedTuple):
    """Entries of the left collection, in order, against entries of the right one."""

    rows: np.ndarray
    columns: np.ndarray
    scores: np.ndarray
    spelling: np.ndarray
    """The cosine of their character n-grams."""


def likely_pairs(
    left: Collection,
    right: Collection,
    progress: Progress,
    spell: Callable[[str], str] = str,
    also: Sequence[tuple[int, int]] = (),
) -> Pairs:
    """Each left entry with the right ones nearest in meaning and in spelling, and the pairs in `also`.

    Neither collection may be empty. `progress` is called with counts of left rows. `spell` respells a text.
    """
    ours, theirs = term_vectors(
        *([spell(side.texts[row]) for row in side.first_rows] for side in (left, right))
    )
    height, width = len(left.prepared), len(right.prepared)
    rare_rows, rare_columns = sharing_rare_terms(ours, theirs, _FOUND)
    rare = rare_rows * width + rare_columns
    copies = dict(zip(right.prepared.fixed["fingerprint"].tolist(), range(width), strict=True))
    codes = left.prepared.fixed["fingerprint"].tolist()
    given = [*also, *((row, copies[code]) for row, code in enumerate(codes) if code in copies)]
    certain = np.unique(np.array([row * width + column for row, column in given], np.int64))

    finder, parts = finder_of(right, queries=height), []
    for start in range(0, height, _ENTRIES_AT_ONCE):
        stop = min(start + _ENTRIES_AT_ONCE, height)
        nearest = np.arange(start, stop)[:, None] * width + finder.nearest(left.keys[start:stop], _FOUND)[0]
        sure = certain[slice(*np.searchsorted(certain, [start * width, stop * width]))]
        cells = np.unique(
            np.concatenate([nearest.ravel(), sure, rare[slice(*np.searchsorted(rare_rows, [start, stop]))]])
        )
        rows, columns = np.divmod(cells, width)
        spelling = cosines(ours, theirs, rows, columns)
        meaning = np.einsum("ij,ij->i", left.keys[rows], right.keys[columns], dtype=np.int32) / KEY_SCALE**2
        kept = np.isin(cells, sure)
        kept[best_of_each(rows, (2 * spelling + meaning) / 3, _SCORED)] = True
        kept &= ~(left.empty[rows] | right.empty[columns])
        rows, columns = rows[kept], columns[kept]
        parts.append(
            (rows, columns, left.model.compare(left.prepared, right.prepared, rows, columns), spelling[kept])
        )
        progress(int(left.rows.offsets[stop] - left.rows.offsets[start]))
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))
