"""How well an index answers queries whose right entries are known, and where to stop answering."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from samesay.errors import InputError
from samesay.evaluation.metrics import auc
from samesay.measure import Progress
from samesay.tabular import Tabular
from samesay.tasks.collection import check_count
from samesay.tasks.index import Index
from samesay.tasks.records import Where, spellings
from samesay.tasks.searching import Hit, hit_columns
from samesay.text import check_texts, normalise

NO_ENTRY = ("", "none", "null", "n/a", "-", "없음", "해당 없음", "해당없음")
"""Ways to say that no entry fits a query, unless an entry goes by that name."""

_THRESHOLDS = np.arange(101) / 100
_MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class Outcome:
    """What a bot would do with the queries if it gave its top hit only from `threshold`."""

    threshold: float
    right: int
    wrong: int
    """Wrong answers, among them any to a query that no entry fits."""

    lost: int
    """Queries whose top hit is right, but is held back."""

    refused: int
    """Queries that are spared a wrong answer."""


@dataclass(frozen=True)
class Confusion:
    """An entry that was wanted, the one that came first in its place, how often, and one such query."""

    expected: str
    found: str
    count: int
    query: str


@dataclass(frozen=True)
class IndexEvaluation(Tabular):
    """`top_hit` and `recall` are shares of the queries that have a right entry, or None if none has."""

    by: str
    """What named the right entries: `text`, `answer`, `position` or a column of the records."""

    top_hit: float | None
    recall: float | None
    """How often a right entry is among the first `k`."""

    k: int
    auc: float | None
    """How well the top score tells queries that have an entry from those that have none."""

    recommended: Outcome
    """The threshold at which right answers most outnumber wrong ones."""

    confusions: list[Confusion]
    outcomes: list[Outcome] = field(repr=False)
    """At each hundredth from 0 to 1."""

    queries: list[str] = field(repr=False)
    hits: list[Hit | None] = field(repr=False)
    ranks: list[int | None] = field(repr=False)
    """The rank of each query's first right entry: 0 if it is not among the first `k`, None if it has none."""

    @property
    def threshold(self) -> float:
        return self.recommended.threshold

    def to_columns(self) -> dict[str, list[Any]]:
        """Each query with its top hit, and what the recommended threshold makes of that."""
        names = {
            (True, True): "right",
            (True, False): "wrong",
            (False, True): "lost",
            (False, False): "refused",
        }
        results = [
            names[bool(hit and hit.score >= self.threshold), rank == 1]
            for hit, rank in zip(self.hits, self.ranks, strict=True)
        ]
        ranks = [rank or None for rank in self.ranks]
        return {"query": self.queries, "result": results, "right_rank": ranks, **hit_columns(self.hits)}

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON, without the queries."""
        return {
            "queries": len(self.ranks),
            "without_entry": self.ranks.count(None),
            **{name: getattr(self, name) for name in ("by", "top_hit", "recall", "k", "auc", "threshold")},
            "recommended": asdict(self.recommended),
            "outcomes": list(map(asdict, self.outcomes[::5])),
            "confusions": list(map(asdict, self.confusions)),
        }


def evaluate_index(
    index: Index,
    queries: Iterable[str],
    expected: Iterable[Any],
    *,
    by: str | None = None,
    k: int = 5,
    where: Where | None = None,
    progress: Progress | None = None,
) -> IndexEvaluation:
    """Search `index` for `queries`, and grade the hits.

    `expected` names each query's right entry, or a list of them, by its `text`, `answer` or `position`, or by
    a column of its record such as an id. `by` says which, where the values do not. None or an empty text
    means that no entry fits. `k` is the depth for recall; `where` and `progress` are as for `Index.search`.
    """
    texts, k = check_texts(queries, "queries"), check_count(k, "k")
    if isinstance(expected, str) or not isinstance(expected, Iterable):
        raise InputError(f"`expected` must be a sequence, not a {type(expected).__name__}.")
    labels = list(map(_labels, expected))
    if len(labels) != len(texts) or not texts:
        raise InputError(f"There are {len(texts):,} queries and {len(labels):,} expected entries.")
    entries = {entry.position: entry for entry in index.entries}
    by, wanted = _find_entries(list(entries.values()), labels, by)

    found = index.search(texts, k, where=where, progress=progress)
    tops = [hits[0] if hits else None for hits in found]
    ranks = [
        next((rank for rank, hit in enumerate(hits, 1) if hit.position in right), 0) if right else None
        for hits, right in zip(found, wanted, strict=True)
    ]
    scores = np.array([top.score if top else -1 for top in tops])
    has_entry, first = np.array([rank is not None for rank in ranks]), np.array([rank == 1 for rank in ranks])
    outcomes = [_outcome(scores >= threshold, first, threshold) for threshold in _THRESHOLDS.tolist()]
    best = max(outcome.right - outcome.wrong for outcome in outcomes)
    equal = [outcome for outcome in outcomes if outcome.right - outcome.wrong == best]

    mistakes = defaultdict(list)
    for query, top, right, rank in zip(texts, tops, wanted, ranks, strict=True):
        if top and right and rank != 1:
            mistakes[_name(entries[min(right)], by), _name(top, by)].append(query)
    confusions = [Confusion(*names, len(asked), asked[0]) for names, asked in mistakes.items()]
    answerable = int(has_entry.sum())
    return IndexEvaluation(
        by,
        int(first.sum()) / answerable if answerable else None,
        sum(map(bool, ranks)) / answerable if answerable else None,
        k,
        auc(scores, has_entry) if 0 < answerable < len(texts) else None,
        equal[len(equal) // 2],
        sorted(confusions, key=lambda confusion: -confusion.count)[:_MOST_CONFUSIONS],
        outcomes,
        texts,
        tops,
        ranks,
    )


def share_naming(index: Index, columns: Sequence[Sequence[Any]]) -> list[float]:
    """How well each column of a table would serve as `expected`, from 0 to 1."""
    names, shares = _entry_names(index.entries), []
    for cells in columns:
        given = [label for cell in cells for label in _labels(cell) if label not in NO_ENTRY]
        # Row numbers name entries by accident.
        counts = given == [str(number) for number in range(1, len(cells) + 1)]
        best = max(sum(label in known for label in given) for known in names.values())
        shares.append(best / max(len(given), 1) / (2 if counts else 1))
    return shares


def _entry_names(entries: Sequence[Hit]) -> dict[str, dict[str, set[int]]]:
    """For each way to name an entry, the positions that go by each name."""
    names: dict[str, dict[str, set[int]]] = {way: defaultdict(set) for way in ("text", "answer")}
    for entry in entries:
        own = {"position": entry.position, "text": entry.text, "answer": entry.answer}
        for way, value in {**own, **entry.record}.items():
            for label in filter(None, _labels(value)):
                names.setdefault(way, defaultdict(set))[label].add(entry.position)
    return names


def _labels(value: Any) -> list[str]:
    # pandas' NA is no float, and cannot be compared.
    return [] if type(value).__name__ == "NAType" else list(map(normalise, spellings(value)))


def _find_entries(entries: list[Hit], labels: list[list[str]], by: str | None) -> tuple[str, list[set[int]]]:
    """The way that the labels name entries, and the right positions for each query."""
    names = _entry_names(entries)
    if by is not None and by not in names:
        raise InputError(f"The index has no column {by!r:.40}. Its entries go by: {', '.join(names):.300}.")
    given = Counter(label for own in labels for label in own if label not in NO_ENTRY)
    # A position is the last resort, since an id may be a small number too.
    ways = (
        [by]
        if by
        else sorted(names, key=lambda way: (-len(given.keys() & names[way].keys()), way == "position"))
    )
    if unknown := [label for label in given if label not in names[ways[0]]]:
        raise InputError(
            f"No entry of the index has the {ways[0]} {unknown[0]!r:.80}, which {given[unknown[0]]:,} of the "
            "queries expect. Where no entry fits, leave the label empty."
        )
    for other in ways[1:]:
        rival = other != "position" and given and given.keys() <= names[other].keys()
        if rival and any(names[other][label] != names[ways[0]][label] for label in given):
            raise InputError(f"The expected entries fit both '{ways[0]}' and '{other}'. Say which with `by`.")
    known = names[ways[0]]
    return ways[0], [set().union(*(known.get(label, ()) for label in own)) for own in labels]


def _name(entry: Hit, by: str) -> str:
    return f"{entry.record[by]}" if by in entry.record else entry.text


def _outcome(answered: np.ndarray, right: np.ndarray, threshold: float) -> Outcome:
    cells = (answered & right, answered & ~right, ~answered & right, ~answered & ~right)
    return Outcome(threshold, *(int(cell.sum()) for cell in cells))
