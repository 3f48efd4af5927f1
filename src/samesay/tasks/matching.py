"""Joining two tables of products, companies or addresses whose records are written differently."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any, Literal

import numpy as np

from samesay.errors import InputError
from samesay.files.cells import as_json, as_text
from samesay.measure import Progress, ignore_progress
from samesay.models import ModelLike
from samesay.tabular import Tabular, frame_records, is_frame
from samesay.tasks.collection import NO_BOILERPLATE, Collection, check_threshold, model_of
from samesay.tasks.identifiers import Identifiers, agreement, by_code, respelt
from samesay.tasks.pairing import Pairs, likely_pairs
from samesay.tasks.searching import Hit, hit_columns
from samesay.text import check_texts

DEFAULT_THRESHOLD = 0.5
MAX_ROWS = 1_000_000

# A conflict halves the score, so that no such pair reaches the default threshold.
_SPELLING, _SHARED_CODE, _CONFLICT = 0.6, 0.5, 0.5
_DOUBTFUL_SHARE = 0.7
# A code singles out a record if at most this many of a table have it.
_RARE = 8
_CLOSE, _CLEARLY_BETTER = 0.01, 0.1
_BEST_FOR_DIFFERENT_TEXTS = 0.9999

Reason = Literal["low score", "numbers differ", "another is as close", "taken by another row"]
Columns = str | Sequence[str] | None


@dataclass(frozen=True)
class Doubtful:
    """A left row that has no match, the best candidate for it, and why a person should decide."""

    position: int
    hit: Hit
    reason: Reason


class Matching(list[Hit | None], Tabular):
    """For each left row, its match in the right table, or None."""

    doubtful: list[Doubtful]
    unmatched_right: list[int]
    """The positions in the right table that no left row was matched to."""

    @property
    def unmatched_left(self) -> list[int]:
        """The positions in the left table that have neither a match nor a doubtful candidate."""
        doubted = {doubt.position for doubt in self.doubtful}
        return [position for position, hit in enumerate(self) if hit is None and position not in doubted]

    @property
    def statuses(self) -> list[str]:
        """For each left row: `matched`, `doubtful` or `unmatched`."""
        statuses = ["matched" if hit else "unmatched" for hit in self]
        for doubt in self.doubtful:
            statuses[doubt.position] = "doubtful"
        return statuses

    def to_columns(self) -> dict[str, list[Any]]:
        return {"status": self.statuses, **hit_columns(self, "match", "match_")}

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "matches": [hit and hit.to_dict() for hit in self],
            "doubtful": [{**vars(doubt), "hit": doubt.hit.to_dict()} for doubt in self.doubtful],
            "unmatched_left": self.unmatched_left,
            "unmatched_right": self.unmatched_right,
        }


def match(
    left: Iterable[Any],
    right: Iterable[Any],
    model: ModelLike | None = None,
    *,
    on: Columns = None,
    right_on: Columns = None,
    threshold: float = DEFAULT_THRESHOLD,
    one_to_one: bool = True,
    progress: Progress | None = None,
) -> Matching:
    """Find each record of `left` in `right`. Model numbers and sizes count.

    A side is a sequence of texts, or a DataFrame or list of dictionaries whose columns `on` (or `right_on`)
    are read together; a hit's `record` is then the right row. A match must score `threshold`, where the score
    joins the model's with spelling and numbers. Without `one_to_one`, a right row may serve many left ones.
    `progress` counts each row of both sides as it is prepared, then each left row as it is compared.
    """
    threshold, report = check_threshold(threshold), progress or ignore_progress
    (lefts, _), (rights, records) = _read(left, on, "left"), _read(right, right_on or on, "right")
    measure = model_of(model, {"left": lefts, "right": rights})
    ours, theirs = (
        side
        if isinstance(side, Collection)
        else Collection.build(side, measure, boilerplate=NO_BOILERPLATE, progress=progress)
        for side in (lefts, rights)
    )

    def hit(row: int, score: float) -> Hit:
        return Hit(row, theirs.texts[row], score, as_json(dict(records[row])) if records else {})

    result = Matching([None] * len(ours))
    result.doubtful = []
    if len(ours) and len(theirs):
        pairs, scores, conflicts = score_records(ours, theirs, report)
        for position, row, pair, reason in _decide(ours, theirs, pairs, scores, threshold, one_to_one):
            if reason is None:
                result[position] = hit(row, float(scores[pair]))
            else:
                reason = "numbers differ" if conflicts[pair] else reason
                result.doubtful.append(Doubtful(position, hit(row, float(scores[pair])), reason))
    result.doubtful.sort(key=lambda doubt: doubt.position)
    result.unmatched_right = sorted(set(range(len(theirs))) - {hit.position for hit in result if hit})
    return result


def score_records(
    left: Collection, right: Collection, progress: Progress, also: Sequence[tuple[int, int]] = ()
) -> tuple[Pairs, np.ndarray, np.ndarray]:
    """The likely pairs of entries and those in `also`, their scores as records, and which conflict."""
    ours, theirs = ([Identifiers.of(side.texts[row]) for row in side.first_rows] for side in (left, right))
    our_holders, their_holders = by_code(ours), by_code(theirs)
    common = {code for side in (our_holders, their_holders) for code in side if len(side[code]) > _RARE}
    # Two records may share a model number and little else.
    rare = (our_holders.keys() & their_holders.keys()) - common
    sharing = [pair for code in rare for pair in product(our_holders[code], their_holders[code])]
    pairs = likely_pairs(left, right, progress, respelt, [*also, *sharing])

    entries = zip(pairs.rows.tolist(), pairs.columns.tolist(), strict=True)
    agreements = np.array([agreement(ours[row], theirs[column], common) for row, column in entries])
    scores = _SPELLING * pairs.spelling + (1 - _SPELLING) * pairs.scores
    scores = np.minimum(scores + (agreements > 0) * _SHARED_CODE * (1 - scores), _BEST_FOR_DIFFERENT_TEXTS)
    scores[agreements < 0] *= _CONFLICT
    return pairs, np.where(pairs.scores == 1, 1, scores), agreements < 0


def _decide(
    left: Collection, right: Collection, pairs: Pairs, scores: np.ndarray, threshold: float, one_to_one: bool
) -> Iterable[tuple[int, int, int, Reason | None]]:
    """For each left row that has a candidate: it, the right row, their pair, and any reason for doubt."""
    order = np.argsort(-scores, kind="stable")
    order = order[scores[order] >= _DOUBTFUL_SHARE * threshold]
    rows, columns, scored = pairs.rows.tolist(), pairs.columns.tolist(), scores.tolist()
    # The best pairs choose first. Copies of a record are given out in order.
    waiting, free = ([run[::-1] for run in _runs(side)] for side in (left, right))
    options: dict[int, list[int]] = {}
    chosen = []
    for pair in order.tolist():
        ours, theirs = waiting[rows[pair]], free[columns[pair]]
        options.setdefault(rows[pair], []).append(pair)
        while ours and theirs and scored[pair] >= threshold:
            chosen.append((ours.pop(), theirs.pop() if one_to_one else theirs[-1], pair))

    for position, row, pair in chosen:
        own, reason = options[rows[pair]], None
        close = (other for other in own if other != pair and scored[other] > scored[pair] - _CLOSE)
        if scored[own[0]] > scored[pair] + _CLEARLY_BETTER:
            reason = "taken by another row"
            row, pair = int(right.first_rows[columns[own[0]]]), own[0]
        elif scored[pair] < 1 and any(free[columns[other]] for other in close):
            reason = "another is as close"
        yield position, row, pair, reason  # type: ignore[misc]
    for entry, own in options.items():
        # A row that matched elsewhere is no candidate, unless this pair too was good enough.
        best = next((pair for pair in own if scored[pair] >= threshold or free[columns[pair]]), None)
        if best is not None:
            why: Reason = "taken by another row" if scored[best] >= threshold else "low score"
            yield from (
                (position, int(right.first_rows[columns[best]]), best, why) for position in waiting[entry]
            )


def _runs(side: Collection) -> list[list[int]]:
    rows = side.rows.values.tolist()
    return [rows[start:stop] for start, stop in pairwise(side.rows.offsets.tolist())]


def _read(side: Any, on: Columns, name: str) -> tuple[list[str] | Collection, list[Mapping[str, Any]]]:
    """The text of each row, and the rows themselves if they are records."""
    if isinstance(side, Collection):
        return side, []
    if is_frame(side):
        side = frame_records(side)
    elif isinstance(side, Iterable) and not isinstance(side, str | bytes | Mapping | set | frozenset):
        side = list(side)
    if isinstance(side, list) and len(side) > MAX_ROWS:
        raise InputError(f"`{name}` has {len(side):,} rows; the limit is {MAX_ROWS:,}.")
    if not (isinstance(side, list) and side and all(isinstance(row, Mapping) for row in side)):
        return check_texts(side, name), []
    known = list(dict.fromkeys(column for row in side for column in row))
    listed = f"Its columns are: {', '.join(map(str, known)):.300}."
    if on is None and len(known) > 1:
        raise InputError(f"Say which columns of `{name}` to match with `on`. {listed}")
    columns = known if on is None else [on] if isinstance(on, str) else list(on)
    for column in columns:
        if column not in known:
            raise InputError(f"`{name}` has no column {column!r:.40}. {listed}")
    return check_texts([joined(row.get(column) for column in columns) for row in side], name), side


def joined(cells: Iterable[Any]) -> str:
    """The cells of one record as one text. pandas holds 128 as 128.0 where a column has a gap."""
    whole = (int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells)
    return " ".join(filter(None, map(as_text, whole)))
