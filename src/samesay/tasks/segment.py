"""One part of an index."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import Self, TypeGuard

import numpy as np

from samesay.measure import Measure, Progress
from samesay.prepared import Ragged
from samesay.tasks.boilerplate import Boilerplate
from samesay.tasks.collection import Collection, Workers
from samesay.tasks.neighbours import best_rows
from samesay.tasks.records import Lookup, lookup, parsed
from samesay.tasks.searching import Hit

_FEWEST_CANDIDATES = 32


@dataclass(frozen=True, eq=False)
class Segment:
    """Rows with their lasting positions, in rising order, and their records as JSON.

    A row that has no question, or no answer, has the empty text there.
    """

    questions: Collection
    answers: Collection | None
    positions: np.ndarray
    records: list[str]
    _lookups: dict[str, Lookup] = field(default_factory=dict, init=False)

    @classmethod
    def build(
        cls,
        questions: list[str] | Collection,
        answers: list[str] | Collection | None,
        positions: np.ndarray,
        records: list[str],
        model: Measure,
        *,
        like: Self | None = None,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> Self:
        """Prepare the texts, without the boilerplate of the segment `like`, or else without their own."""
        known = like.questions.boilerplate if like else None
        if not _is_ready(questions, known):
            questions = Collection.build(
                questions, model, boilerplate=known, progress=progress, workers=workers
            )
        known = (like.answers or like.questions).boilerplate if like else None
        if answers is not None and (not _is_ready(answers, known) or model.asymmetric):
            answers = Collection.build(
                answers, model, boilerplate=known, role="passage", progress=progress, workers=workers
            )
        return cls(questions, answers, positions, records)

    def __len__(self) -> int:
        return len(self.positions)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        answers = None
        if answered := [part.answers for part in parts if part.answers]:
            answers = Collection.join([part.answers or _blanks(len(part), answered[0]) for part in parts])
        return cls(
            Collection.join([part.questions for part in parts]),
            answers,
            np.concatenate([part.positions for part in parts]),
            [record for part in parts for record in part.records],
        )

    def without(self, positions: np.ndarray) -> Self:
        rows = np.flatnonzero(~np.isin(self.positions, positions))
        if len(rows) == len(self):
            return self
        answers = None if self.answers is None else self.answers.take(rows)
        return type(self)(
            self.questions.take(rows), answers, self.positions[rows], [self.records[at] for at in rows]
        )

    def lookup(self, column: str) -> Lookup:
        if column not in self._lookups:
            if not (found := lookup(self.records, column)):
                return found
            self._lookups[column] = found
        return self._lookups[column]

    def passing(self, where: Mapping[str, list[str]]) -> np.ndarray:
        """Whether each row has, in each column, one of the given values."""
        passing = np.ones(len(self), bool)
        for column, values in where.items():
            rows, holding = self.lookup(column), np.zeros(len(self), bool)
            for value in rows.keys() & values:
                holding[rows[value]] = True
            passing &= holding
        return passing

    def search(
        self, queries: Collection, as_queries: Collection, count: int, allowed: np.ndarray | None
    ) -> Iterator[list[Hit]]:
        """The best allowed rows for each entry of `queries`. `as_queries` holds them in that role."""
        if self.answers is None:
            for found in best_rows(queries, self.questions, count, allowed):
                yield [self.hit(row, score) for row, score in found]
            return
        allowed = np.ones(len(self), bool) if allowed is None else allowed
        asked, answered = (~side.empty[side.entries] for side in (self.questions, self.answers))
        depth = max(2 * count, _FEWEST_CANDIDATES)
        candidates = [
            sorted({row for row, _ in by_question + by_answer})
            for by_question, by_answer in zip(
                best_rows(queries, self.questions, depth, allowed & (asked | ~answered), certain=count),
                best_rows(as_queries, self.answers, depth, allowed & answered, certain=count, directed=True),
                strict=True,
            )
        ]
        rows = Ragged.from_lengths(np.fromiter(chain(*candidates), np.int64), list(map(len, candidates)))
        askers, model = np.arange(len(rows)).repeat(rows.lengths), queries.model
        scores = asked[rows.values] * model.compare(
            queries.prepared, self.questions.prepared, askers, self.questions.entries[rows.values]
        )
        relevance = answered[rows.values] * model.compare_directed(
            as_queries.prepared, self.answers.prepared, askers, self.answers.entries[rows.values]
        )
        support = np.where(asked[rows.values], _support(relevance), relevance)
        totals = scores + (1 - scores) * support
        in_answer = (support > scores) | ~asked[rows.values] & answered[rows.values]
        for start, stop in pairwise(rows.offsets.tolist()):
            best = start + np.argsort(-totals[start:stop], kind="stable")[:count]
            yield list(map(self.hit, *(array[best].tolist() for array in (rows.values, totals, in_answer))))

    @cached_property
    def texts(self) -> list[str]:
        if self.answers is None:
            return self.questions.texts
        return [
            question if question.strip() else answer or question
            for question, answer in zip(self.questions, self.answers, strict=True)
        ]

    def hit(self, row: int, score: float = 0.0, in_answer: bool = False) -> Hit:
        answer = self.answers.texts[row] if self.answers else ""
        return Hit(
            int(self.positions[row]),
            self.texts[row],
            score,
            parsed(self.records[row]),
            answer or None,
            "answer" if in_answer else "text",
        )


def _support(relevance: np.ndarray) -> np.ndarray:
    """The share of its question's gap to 1 that an answer closes.

    Many answers are somewhat relevant to any query, so only a sure one may outweigh another entry's
    question. `benchmarks/collections/whole_jobs.py faq` sets this beside taking the higher of the two.
    """
    return 0.3 * relevance + 0.65 * relevance**4


def _is_ready(texts: list[str] | Collection, boilerplate: Boilerplate | None) -> TypeGuard[Collection]:
    return isinstance(texts, Collection) and boilerplate in (None, texts.boilerplate)


def _blanks(count: int, like: Collection) -> Collection:
    return Collection.build([""] * count, like.model, boilerplate=like.boilerplate)
