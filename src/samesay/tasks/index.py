"""A collection to search, change and keep."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import Any, Self, overload

import numpy as np

from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import ModelLike
from samesay.tabular import Tabular
from samesay.tasks.collection import Collection, Workers, answer_each, check_count, check_threshold, model_of
from samesay.tasks.records import Records, Where, parsed, spellings, stored_records
from samesay.tasks.searching import Hit, HitLists, Hits, hit_columns
from samesay.tasks.segment import Segment
from samesay.text import check_text, check_texts


class Index(Tabular):
    """Entries to search: each a question (or any text), an answer, or both.

    An entry keeps its position for good, whatever is added or removed later. Any number of threads may
    search while one changes the index.
    """

    def __init__(self, segment: Segment, next_position: int) -> None:
        # Each segment is over twice the size of the next, so that adding a few texts copies only a few.
        self._segments = [segment]
        self._next_position = next_position
        self._changing = Lock()

    @classmethod
    def build(
        cls,
        questions: Iterable[str] | None = None,
        model: ModelLike | None = None,
        *,
        answers: Iterable[str] | None = None,
        records: Records | None = None,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> Self:
        """Index `questions`, their `answers`, or both. An entry that lacks one has the empty text there.

        `records` is a DataFrame, or a dictionary of JSON values for each entry, which hits carry and `where`
        filters on. `progress` is called with counts of prepared texts.
        """
        segment = _new_segment(questions, answers, records, model, None, progress, workers)
        return cls(segment, len(segment))

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        model: ModelLike | None = None,
        *,
        rebuild: bool = False,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> Self:
        """Map a saved index. It loads its own model, and refuses a different one.

        With `rebuild`, the saved texts are prepared anew by any model.
        """
        from samesay.tasks.stored import open_index

        return cls(*open_index(Path(folder).expanduser(), model, rebuild, progress, workers))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the index to a folder. If that is interrupted, what was saved there before stays whole."""
        from samesay.tasks.stored import save_index

        with self._changing:
            save_index(Path(folder).expanduser(), Segment.join(self._segments), self._next_position)

    @property
    def model(self) -> Measure:
        return self._segments[0].questions.model

    @property
    def positions(self) -> list[int]:
        return [position for segment in self._segments for position in segment.positions.tolist()]

    @property
    def texts(self) -> list[str]:
        """The question at each of `positions`, or the answer where there is none."""
        return [text for segment in self._segments for text in segment.texts]

    @property
    def entries(self) -> list[Hit]:
        """The entry at each of `positions`, as a hit whose score is 0."""
        return [segment.hit(row) for segment in self._segments for row in range(len(segment))]

    def to_columns(self) -> dict[str, list[Any]]:
        columns = hit_columns(self.entries, "text", "record_")
        return {name: cells for name, cells in columns.items() if name not in ("score", "matched")}

    def __len__(self) -> int:
        return sum(map(len, self._segments))

    def __repr__(self) -> str:
        return f"<samesay index of {len(self):,} texts, prepared by {self.model.name!r}>"

    def __reduce__(self) -> tuple[type[Self], tuple[Segment, int]]:
        return type(self), (Segment.join(self._segments), self._next_position)

    def add(
        self,
        questions: Iterable[str] | None = None,
        *,
        answers: Iterable[str] | None = None,
        records: Records | None = None,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> list[int]:
        """Add entries, given as to `build`, and return their positions."""
        segment = _new_segment(questions, answers, records, self.model, self._segments[0], progress, workers)
        with self._changing:
            segment = replace(segment, positions=segment.positions + self._next_position)
            segments = [*filter(len, self._segments), segment]
            while len(segments) > 1 and len(segments[-2]) <= 2 * len(segments[-1]):
                segments[-2:] = [Segment.join(segments[-2:])]
            self._segments, self._next_position = segments, self._next_position + len(segment)
        return segment.positions.tolist()

    def remove(self, positions: int | Iterable[int]) -> None:
        """Remove the entries at these positions. The others keep theirs."""
        wanted = list(positions) if isinstance(positions, Iterable) else [positions]
        with self._changing:
            held = set(self.positions)
            for position in wanted:
                if isinstance(position, bool) or not isinstance(position, Integral) or position not in held:
                    raise InputError(f"The index has no text at position {position!r:.40}.")
            segments = [segment.without(np.array(wanted, np.int64)) for segment in self._segments]
            self._segments = list(filter(len, segments)) or segments[:1]

    @overload
    def search(  # type: ignore[overload-overlap]
        self,
        query: str,
        k: int = ...,
        *,
        threshold: float = ...,
        where: Where | None = ...,
        progress: Progress | None = ...,
    ) -> Hits: ...

    @overload
    def search(
        self,
        query: Iterable[str],
        k: int = ...,
        *,
        threshold: float = ...,
        where: Where | None = ...,
        progress: Progress | None = ...,
    ) -> HitLists: ...

    def search(
        self,
        query: str | Iterable[str],
        k: int = 10,
        *,
        threshold: float | None = 0.0,
        where: Where | None = None,
        progress: Progress | None = None,
    ) -> Hits | HitLists:
        """The `k` best hits, ties by position. A sequence of queries gives one such list for each.

        An entry gets the `score` of its question, raised by the `relevance` of its answer if it has both.
        Hits that score under `threshold` are left out. `where` admits only entries whose record has, in each
        given column, the given value or one of a list of them. `progress` is called with counts of queries.
        """
        k, least, segments = check_count(k, "k"), check_threshold(threshold or 0), self._segments
        wanted = _checked_filter(where, segments)
        allowed = [segment.passing(wanted) if wanted else None for segment in segments]
        with_prompt = self.model.asymmetric and any(segment.answers for segment in segments)

        def answer(asked: Collection) -> Iterable[list[list[Hit]]]:
            as_queries = asked
            if with_prompt:
                as_queries = Collection.build(asked, asked.model, boilerplate=asked.boilerplate, role="query")
            found = [
                segment.search(asked, as_queries, k, rows)
                for segment, rows in zip(segments, allowed, strict=True)
            ]
            passing = (
                [hit for hits in each for hit in hits if hit.score >= least]
                for each in zip(*found, strict=True)
            )
            yield [sorted(hits, key=lambda hit: (-hit.score, hit.position))[:k] for hits in passing]

        queries = [check_text(query, "The query")] if isinstance(query, str) else query
        results = answer_each(queries, "query", segments[0].questions, answer, progress or ignore_progress)
        return Hits(results[0]) if isinstance(query, str) else HitLists(map(Hits, results))

    def explain(self, query: str, hit: Hit) -> Explanation:
        """The words that link `query` to the question or answer that gave `hit`, without boilerplate.

        Its score is that of the two texts, and so is the hit's only if the entry has no answer.
        """
        first = self._segments[0]
        asked = first.questions.boilerplate.strip(check_text(query, "The query"))
        if hit.matched == "answer" and hit.answer:
            return self.model.explain(asked, (first.answers or first.questions).boilerplate.strip(hit.answer))
        return self.model.explain(asked, first.questions.boilerplate.strip(hit.text))


def _new_segment(
    questions: Iterable[str] | None,
    answers: Iterable[str] | None,
    records: Records | None,
    model: ModelLike | None,
    like: Segment | None,
    progress: Progress | None,
    workers: Workers | None,
) -> Segment:
    given = {
        name: texts if isinstance(texts, Collection) else check_texts(texts, name)
        for name, texts in {"questions": questions, "answers": answers}.items()
        if texts is not None
    }
    if not given:
        raise InputError("An index needs questions, answers or both.")
    count, *others = map(len, given.values())
    if others and others[0] != count:
        raise InputError(f"There are {count:,} questions but {others[0]:,} answers.")
    stored, measure = stored_records(records, count), model_of(model, given)
    if "questions" not in given:
        given["questions"] = Collection.build([""] * count, measure)
    return Segment.build(
        given["questions"],
        given.get("answers"),
        np.arange(count),
        stored,
        measure,
        like=like,
        progress=progress,
        workers=workers,
    )


def _checked_filter(where: Where | None, segments: list[Segment]) -> dict[str, list[str]]:
    if where is None:
        return {}
    if not isinstance(where, Mapping):
        raise InputError(f"`where` must be a dictionary such as {{'shop': 'Seoul'}}, not {where!r:.40}.")
    for column, values in where.items():
        if isinstance(values, Mapping) or callable(values):
            raise InputError(
                f"`where` takes a value or a list of values for {column!r:.40}, not {values!r:.40}."
            )
        if any(map(len, segments)) and not any(segment.lookup(column) for segment in segments):
            names = {name: None for part in segments for record in part.records for name in parsed(record)}
            known = f"Its records have: {', '.join(names):.300}." if names else "It has no records."
            raise InputError(f"The index has no column {column!r:.40} to filter on. {known}")
    return {column: spellings(values) for column, values in where.items()}
