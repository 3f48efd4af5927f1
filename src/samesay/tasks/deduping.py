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
from samesay.tasks.leaders import BLOCK, Accept, Close, close_entries, follow_leaders
from samesay.tasks.loners import Spread, find_loners
from samesay.tasks.processes import map_processes
from samesay.text import check_texts, normalise

SKIP_FROM = 2000
"""From this many texts, those whose words show that they repeat no other are not even prepared."""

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
    if any(isinstance(side, Collection) for side in given.values()):
        collections = collect(model, progress, workers, **given)
        return _dedupe(collections, choose_threshold(collections[0].model, threshold, guard), guard, report)

    sides = {name: check_texts(side, name) for name, side in given.items()}
    measure, size = resolve(DEFAULT_MODEL if model is None else model), len(sides["texts"])
    threshold = choose_threshold(measure, threshold, guard)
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


def choose_threshold(measure: Measure, threshold: float | None, guard: bool) -> float:
    """The threshold that was given, once checked, or else the model's own."""
    if threshold is not None:
        return check_threshold(threshold)
    if measure.thresholds.dedupe is None:
        raise InputError(
            f"'{measure.name}' has no threshold for repeats, as its scores are not calibrated to say that "
            "two texts mean the same. Give a threshold (--threshold), or use 'fast', 'instant' or 'accurate'."
        )
    return measure.thresholds.dedupe


def _spread(texts: list[str], measure: Measure) -> Spread:
    """The guard reads in plain Python, so only other processes can give it more than one CPU."""
    return partial(map_processes, count=min(thread_count(measure.threads), len(texts) // _WORTH_A_PROCESS))


def _dedupe(sides: Sequence[Collection], threshold: float, guard: bool, report: Progress) -> Deduplication:
    ours, theirs, within = sides[0], sides[-1], len(sides) == 1
    refused: dict[int, Close] = {}

    def pair(entry: int, close: Close) -> tuple[str, str]:
        return normalise(ours.texts[ours.first_rows[entry]]), normalise(
            theirs.texts[theirs.first_rows[close.entry]]
        )

    def accept(entry: int, close: Close) -> bool:
        if close.score == 1 or not guard or say_the_same(*pair(entry, close)):
            return True
        if entry not in refused or close.score > refused[entry].score:
            refused[entry] = close
        return False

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
