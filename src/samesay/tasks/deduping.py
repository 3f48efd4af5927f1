"""Removing repeated texts, within a collection or against another."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from samesay.errors import InputError
from samesay.language.differing import describe, say_the_same
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.parallel import thread_count
from samesay.tabular import Tabular
from samesay.tasks.collection import Collection, Workers, check_threshold, collect
from samesay.tasks.finders import finder_of
from samesay.tasks.kinship import Spread, find_kin
from samesay.tasks.leaders import BLOCK, Accept, Close, Kin, close_entries, follow_leaders
from samesay.tasks.processes import map_processes
from samesay.text import check_texts, normalise

SKIP_FROM = 2000
"""From this many texts, only pairs with nearly the same words are scored, and only they are prepared."""

# The guard has matched every word, so the score need only rule out a word taken in a wrong sense. A typo or
# a greeting can cost a true repeat this much.
_ALLOWANCE = 0.25
_WORTH_A_PROCESS = 10_000
_MOST_REASONS = 3


@dataclass(frozen=True)
class Removed:
    """A text that repeats a kept one. With `against`, `kept_position` is a position there."""

    position: int
    kept_position: int
    score: float


@dataclass(frozen=True)
class Spared:
    """A text that passes the threshold against a kept one, but stays because of a `difference`."""

    position: int
    kept_position: int
    score: float
    difference: str
    """The kind of the gravest difference."""

    reason: str
    """The gravest differences, in plain words."""


Match = TypeVar("Match", Removed, Spared)


@dataclass(frozen=True)
class Deduplication(Tabular):
    """Every position is in `kept` or in `removed`, and both are in order. The spared are among the kept."""

    kept: list[int]
    removed: list[Removed]
    spared: list[Spared]
    threshold: float

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each text: what became of it, and why."""
        matches: dict[int, Removed | Spared] = {match.position: match for match in self.removed}
        matches |= {match.position: match for match in self.spared}
        rows = [matches.get(position) for position in range(len(self.kept) + len(self.removed))]
        return {
            "position": list(range(len(rows))),
            "kept": [not isinstance(match, Removed) for match in rows],
            **{
                name: [getattr(match, name, None) for match in rows]
                for name in ("kept_position", "score", "difference", "reason")
            },
        }


def dedupe(
    texts: Iterable[str],
    model: ModelLike | None = None,
    *,
    threshold: float | None = None,
    against: Iterable[str] | None = None,
    guard: bool = True,
    progress: Progress | None = None,
    workers: Workers | None = None,
) -> Deduplication:
    """Keep the first of each group of texts that say the same. Empty texts are always kept.

    A repeat scores at least `threshold` with `model`, and the default is the model's own. With the `guard`,
    it also has no `differences` from the text that it repeats. With `against`, only the texts that repeat
    one of those are removed. `progress` counts each text as it is read and as it is prepared (neither for a
    `Collection`), and each of `texts` once more as it is compared.
    """
    report = progress or ignore_progress
    given = {"texts": texts} if against is None else {"texts": texts, "against": against}
    prepared = any(isinstance(side, Collection) for side in given.values())
    if prepared:
        collections = collect(model, progress, workers, **given)
        measure, sides = collections[0].model, [collection.texts for collection in collections]
    else:
        measure = resolve(DEFAULT_MODEL if model is None else model)
        sides = [check_texts(side, name) for name, side in given.items()]
    threshold, size = choose_threshold(measure, threshold, guard), len(sides[0])
    everything, reading = [text for side in sides for text in side], ignore_progress if prepared else report

    kin = None
    if guard and len(everything) >= SKIP_FROM:
        bits = find_kin(everything, reading, workers.map if workers else _spread(everything, measure))
        kin = np.split(bits, [size])[: len(sides)]
    else:
        reading(len(everything))
    if prepared:
        return _dedupe(collections, threshold, guard, kin, report)
    if kin is None:
        return _dedupe(
            collect(measure, progress, workers, **dict(zip(given, sides, strict=True))),
            threshold,
            guard,
            None,
            report,
        )

    alone = np.count_nonzero(bits, axis=1) == 0
    report(int(alone.sum() + alone[:size].sum()))
    rows = [np.flatnonzero(side.any(axis=1)).tolist() for side in kin]
    rest = {name: [side[row] for row in some] for name, side, some in zip(given, sides, rows, strict=True)}
    kin = [side[some] for side, some in zip(kin, rows, strict=True)]
    found = _dedupe(collect(measure, progress, workers, **rest), threshold, guard, kin, report)

    def placed(match: Match) -> Match:
        return replace(match, position=rows[0][match.position], kept_position=rows[-1][match.kept_position])

    kept = sorted(np.flatnonzero(alone[:size]).tolist() + [rows[0][at] for at in found.kept])
    return Deduplication(kept, list(map(placed, found.removed)), list(map(placed, found.spared)), threshold)


def choose_threshold(measure: Measure, threshold: float | None, guard: bool) -> float:
    """The threshold that was given, once checked, or else the model's own, which the guard lowers."""
    if threshold is not None:
        return check_threshold(threshold)
    if measure.thresholds.dedupe is None:
        raise InputError(
            f"'{measure.name}' has no threshold for repeats, as its scores are not calibrated to say that "
            "two texts mean the same. Give a threshold (--threshold), or use 'fast', 'instant' or 'accurate'."
        )
    return round(measure.thresholds.dedupe - _ALLOWANCE * guard, 2)


def _spread(texts: list[str], measure: Measure) -> Spread:
    """The guard reads in plain Python, so only other processes can give it more than one CPU."""
    return partial(map_processes, count=min(thread_count(measure.threads), len(texts) // _WORTH_A_PROCESS))


def _dedupe(
    sides: Sequence[Collection],
    threshold: float,
    guard: bool,
    kin_of_rows: list[np.ndarray] | None,
    report: Progress,
) -> Deduplication:
    ours, theirs, within = sides[0], sides[-1], len(sides) == 1
    kin = (kin_of_rows[0][ours.first_rows], kin_of_rows[-1][theirs.first_rows]) if kin_of_rows else None
    refused: dict[int, Close] = {}

    def pair(entry: int, close: Close) -> tuple[str, str]:
        text, other = ours.texts[ours.first_rows[entry]], theirs.texts[theirs.first_rows[close.entry]]
        return normalise(text), normalise(other)

    def accept(entry: int, close: Close) -> bool:
        if close.score == 1 or not guard or say_the_same(*pair(entry, close)):
            return True
        if entry not in refused or close.score > refused[entry].score:
            refused[entry] = close
        return False

    filled = np.flatnonzero(~ours.empty)
    report(int(ours.rows.lengths[ours.empty].sum()))
    if within:
        following = follow_leaders(ours, filled, threshold, accept, report, kin)
    else:
        following = _follow_others(ours, theirs, filled, threshold, accept, report, kin)

    result = Deduplication([], [], [], threshold)
    firsts, keepers, empty = ours.first_rows.tolist(), theirs.first_rows.tolist(), ours.empty.tolist()
    for position, entry in enumerate(ours.entries.tolist()):
        if close := following.get(entry):
            result.removed.append(Removed(position, keepers[close.entry], close.score))
        elif within and position != firsts[entry] and not empty[entry]:
            result.removed.append(Removed(position, firsts[entry], 1.0))
        else:
            result.kept.append(position)
            if close := refused.get(entry):
                found = describe(*pair(entry, close), names=("this row", "the other row"))
                reason = "; ".join(difference.reason for difference in found[:_MOST_REASONS])
                result.spared.append(
                    Spared(position, keepers[close.entry], close.score, found[0].kind, reason)
                )
    return result


def _follow_others(
    ours: Collection,
    theirs: Collection,
    entries: np.ndarray,
    threshold: float,
    accept: Accept,
    progress: Progress,
    kin: Kin | None,
) -> dict[int, Close]:
    # Cells may miss an entry, and an exact copy must never be missed.
    copies = {code: entry for entry, code in enumerate(theirs.prepared.fixed["fingerprint"].tolist())}
    codes = ours.prepared.fixed["fingerprint"].tolist()
    following = {at: Close(copies[codes[at]], 1.0) for at in entries.tolist() if codes[at] in copies}
    finder = finder_of(theirs, np.flatnonzero(~theirs.empty), len(entries))
    for start in range(0, len(entries), BLOCK):
        block = entries[start : start + BLOCK]
        for entry, options in close_entries(ours, theirs, finder, block, threshold, kin).items():
            if entry not in following and (close := next((c for c in options if accept(entry, c)), None)):
                following[entry] = close
        progress(int(ours.rows.lengths[block].sum()))
    return following
