"""Removing repeated texts, within a collection or against another."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.parallel import thread_count
from samesay.tasks.collection import Collection, Workers, check_threshold, collect
from samesay.tasks.finders import finder_of
from samesay.tasks.guard import find_difference, find_loners
from samesay.tasks.guard.loners import Spread
from samesay.tasks.leaders import BLOCK, Accept, Close, close_entries, follow_leaders
from samesay.tasks.processes import map_processes
from samesay.text import check_texts

DEFAULT_THRESHOLD = 0.81
"""Chosen on development data by `benchmarks/collections/dedupe_accuracy.py`."""

SKIP_FROM = 2000
"""From this many texts, those that the guard would keep apart from all others are not even prepared."""

_WORTH_A_PROCESS = 10_000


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


Match = TypeVar("Match", Removed, Spared)


@dataclass(frozen=True)
class Deduplication:
    """Every position is in `kept` or in `removed`, and both are in order. The spared are among the kept."""

    kept: list[int]
    removed: list[Removed]
    spared: list[Spared]
    threshold: float

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return asdict(self)


def dedupe(
    texts: Iterable[str],
    model: ModelLike | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    against: Iterable[str] | None = None,
    guard: bool = True,
    progress: Progress | None = None,
    workers: Workers | None = None,
) -> Deduplication:
    """Keep the first of each group of texts that say the same. Empty texts are always kept.

    With `against`, remove only the texts that repeat one of those. The `guard` keeps texts apart that
    differ in negation, a number, a date, a name or who did what to whom, whatever their score.
    `progress` counts each text as it is read and as it is prepared (neither for a `Collection`), and each
    of `texts` once more as it is compared.
    """
    threshold, report = check_threshold(threshold), progress or ignore_progress
    given = {"texts": texts} if against is None else {"texts": texts, "against": against}
    if any(isinstance(side, Collection) for side in given.values()):
        return _dedupe(collect(model, progress, workers, **given), threshold, guard, report)

    sides = {name: check_texts(side, name) for name, side in given.items()}
    measure, size = resolve(DEFAULT_MODEL if model is None else model), len(sides["texts"])
    everything = [text for side in sides.values() for text in side]
    if not guard or len(everything) < SKIP_FROM:
        report(len(everything))
        return _dedupe(collect(measure, progress, workers, **sides), threshold, guard, report)

    alone = find_loners(everything, report, workers.map if workers else _spread(everything, measure))
    report(int(alone.sum() + alone[:size].sum()))
    rows = [np.flatnonzero(~part).tolist() for part in np.split(alone, [size])[: len(sides)]]
    rest = {name: [sides[name][row] for row in some] for name, some in zip(sides, rows, strict=True)}
    found = _dedupe(collect(measure, progress, workers, **rest), threshold, guard, report)

    def placed(match: Match) -> Match:
        return replace(match, position=rows[0][match.position], kept_position=rows[-1][match.kept_position])

    kept = sorted(np.flatnonzero(alone[:size]).tolist() + [rows[0][at] for at in found.kept])
    return Deduplication(kept, list(map(placed, found.removed)), list(map(placed, found.spared)), threshold)


def _spread(texts: list[str], measure: Measure) -> Spread:
    """The guard reads in plain Python, so only other processes can give it more than one CPU."""
    return partial(map_processes, count=min(thread_count(measure.threads), len(texts) // _WORTH_A_PROCESS))


def _dedupe(sides: Sequence[Collection], threshold: float, guard: bool, report: Progress) -> Deduplication:
    ours, theirs, within = sides[0], sides[-1], len(sides) == 1
    refused: dict[int, tuple[Close, str]] = {}

    def accept(entry: int, close: Close) -> bool:
        if close.score == 1 or not guard:
            return True
        difference = find_difference(
            ours.texts[ours.first_rows[entry]], theirs.texts[theirs.first_rows[close.entry]]
        )
        if difference:
            refused.setdefault(entry, (close, difference))
        return not difference

    filled = np.flatnonzero(~ours.empty)
    report(int(ours.rows.lengths[ours.empty].sum()))
    if within:
        following = follow_leaders(ours, filled, threshold, accept, report)
    else:
        following = _follow_others(ours, theirs, filled, threshold, accept, report)

    result = Deduplication([], [], [], threshold)
    firsts, keepers, empty = ours.first_rows.tolist(), theirs.first_rows.tolist(), ours.empty.tolist()
    for position, entry in enumerate(ours.entries.tolist()):
        if close := following.get(entry):
            result.removed.append(Removed(position, keepers[close.entry], close.score))
        elif within and position != firsts[entry] and not empty[entry]:
            result.removed.append(Removed(position, firsts[entry], 1.0))
        else:
            result.kept.append(position)
            if entry in refused:
                close, difference = refused[entry]
                result.spared.append(Spared(position, keepers[close.entry], close.score, difference))
    return result


def _follow_others(
    ours: Collection,
    theirs: Collection,
    entries: np.ndarray,
    threshold: float,
    accept: Accept,
    progress: Progress,
) -> dict[int, Close]:
    # Cells may miss an entry, and an exact copy must never be missed.
    copies = {code: entry for entry, code in enumerate(theirs.prepared.fixed["fingerprint"].tolist())}
    codes = ours.prepared.fixed["fingerprint"].tolist()
    following = {at: Close(copies[codes[at]], 1.0) for at in entries.tolist() if codes[at] in copies}
    finder = finder_of(theirs, np.flatnonzero(~theirs.empty), len(entries))
    for start in range(0, len(entries), BLOCK):
        block = entries[start : start + BLOCK]
        for entry, options in close_entries(ours, theirs, finder, block, threshold).items():
            if entry not in following and (close := next((c for c in options if accept(entry, c)), None)):
                following[entry] = close
        progress(int(ours.rows.lengths[block].sum()))
    return following
