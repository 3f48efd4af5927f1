"""What a search finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from samesay.tabular import Tabular


@dataclass(frozen=True)
class Hit:
    """An entry, its score against the query, and the record that was stored with it."""

    position: int
    text: str
    """The entry's question, or its answer if it has none."""

    score: float
    record: Mapping[str, Any] = field(default_factory=dict, hash=False)
    answer: str | None = None
    matched: Literal["text", "answer"] = "text"
    """Which gave more of the score: the `score` of the text, or the `relevance` of the answer."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return dict(vars(self))


class Hits(list[Hit], Tabular):
    """The hits of one query, best first."""

    def to_columns(self) -> dict[str, list[Any]]:
        return hit_columns(self)


class HitLists(list[Hits], Tabular):
    """The hits of each query."""

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each hit, and one with empty cells for a query that has none. `query` is a position."""
        rows = [(at, rank, hit) for at, hits in enumerate(self) for rank, hit in enumerate(hits or [None], 1)]
        return {
            "query": [at for at, _, _ in rows],
            "rank": [hit and rank for _, rank, hit in rows],
            **hit_columns([hit for _, _, hit in rows]),
        }


def hit_columns(hits: Sequence[Hit | None], text: str = "hit", prefix: str = "hit_") -> dict[str, list[Any]]:
    """The fields of some hits, with the column `text`, and their records' columns after `prefix`."""
    fields = {"score": "score", "position": "position", text: "text"}
    if any(hit and hit.answer is not None for hit in hits):
        fields |= {"answer": "answer", "matched": "matched"}
    names = dict.fromkeys(name for hit in hits if hit for name in hit.record)
    return {
        **{column: [hit and getattr(hit, name) for hit in hits] for column, name in fields.items()},
        **{prefix + name: [hit and hit.record.get(name) for hit in hits] for name in names},
    }
