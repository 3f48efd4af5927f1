"""Texts prepared once, for any number of tasks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Protocol, Self

import numpy as np

from samesay.errors import InputError, ModelError
from samesay.measure import Measure, Progress, Role, fingerprint, ignore_progress
from samesay.models import DEFAULT_MODEL, ModelLike, resolve
from samesay.parallel import Item, Result, map_threads, runs_within, thread_count, unlocked_cached_property
from samesay.prepared import Prepared, Ragged
from samesay.tasks.boilerplate import Boilerplate
from samesay.text import check_texts, distinct_texts

KEY_SCALE = 127
NO_BOILERPLATE = Boilerplate()
_KEYS_AT_ONCE = _TEXTS_AT_ONCE = 1024
_CHARACTERS_AT_ONCE = 1_000_000


class Workers(Protocol):
    """Other processes, each with a copy of a task's model, that take over its work on single texts."""

    def prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        """What the model's own `prepare` would give."""

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """The built-in `map`, for a function that can be pickled and needs no model."""


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Texts and what a model made of them. Pass one in place of texts to run a task again without that work.

    Copies of a text share one *entry* of `prepared`, so tasks work on entries and report on rows.
    """

    model: Measure
    texts: list[str]
    entries: np.ndarray
    """The entry of each row. Entries are numbered in the order of their first rows."""

    prepared: Prepared
    boilerplate: Boilerplate = NO_BOILERPLATE
    """What was left out of the texts before the model read them."""

    @classmethod
    def build(
        cls,
        texts: Iterable[str],
        model: ModelLike = DEFAULT_MODEL,
        *,
        boilerplate: Boilerplate | None = None,
        role: Role | None = None,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> Self:
        """Prepare `texts` with `model`. `progress` is called with counts of texts.

        `boilerplate` is left out of them: by default, the greetings and signatures that many share.
        `role` is for texts that take one side in `relevance`.
        """
        rows = check_texts(texts)
        distinct, entries = distinct_texts(rows)
        measure, report = resolve(model), progress or ignore_progress
        report(len(rows) - len(distinct))
        boilerplate = boilerplate or Boilerplate.find(rows)
        read = distinct
        if boilerplate.phrases:
            # From the rows as given, since a line break may be all that ends a phrase.
            read = [boilerplate.strip(rows[row]) for row in np.unique(entries, return_index=True)[1]]
        if workers and not (role and measure.asymmetric):
            prepared = workers.prepare(read, report)
        else:
            runs = runs_within(map(len, read), _CHARACTERS_AT_ONCE) or [slice(0)]
            prepared = _appended(measure.prepare(read[run], report, role=role) for run in runs)
        if boilerplate.phrases:
            # Texts that differ only in boilerplate are alike, but they are not copies.
            whole = np.fromiter(map(fingerprint, distinct), np.uint64, len(distinct))
            prepared = Prepared({**prepared.fixed, "fingerprint": whole}, prepared.ragged)
        return cls(measure, rows, np.array(entries, np.int64), prepared, boilerplate)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        starts = np.cumsum([0, *(len(part.prepared) for part in parts[:-1])])
        entries = np.concatenate([part.entries + start for part, start in zip(parts, starts, strict=True)])
        texts = [text for part in parts for text in part.texts]
        return parts[0]._tidy(texts, entries, Prepared.concatenate([p.prepared for p in parts]))

    def take(self, rows: np.ndarray) -> Self:
        return self._tidy([self.texts[row] for row in rows], self.entries[rows], self.prepared)

    def _tidy(self, texts: list[str], entries: np.ndarray, prepared: Prepared) -> Self:
        """Drop entries that are repeated or unused, and number the rest by their first rows."""
        _, firsts, found = np.unique(
            prepared.fixed["fingerprint"][entries], return_index=True, return_inverse=True
        )
        used = entries[np.sort(firsts)]
        if not np.array_equal(used, np.arange(len(prepared))):
            prepared = prepared.take(used)
        return type(self)(self.model, texts, firsts.argsort().argsort()[found], prepared, self.boilerplate)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __repr__(self) -> str:
        return f"<samesay collection of {len(self):,} texts, prepared by {self.model.name!r}>"

    @property
    def threads(self) -> int:
        return thread_count(self.model.threads)

    @cached_property
    def rows(self) -> Ragged:
        """The rows of each entry, in order."""
        counts = np.bincount(self.entries, minlength=len(self.prepared))
        return Ragged.from_lengths(np.argsort(self.entries, kind="stable"), counts)

    @cached_property
    def first_rows(self) -> np.ndarray:
        return self.rows.values[self.rows.offsets[:-1]]

    @cached_property
    def empty(self) -> np.ndarray:
        """Whether each entry is the empty text."""
        return self.prepared.fixed["fingerprint"] == 0

    @unlocked_cached_property
    def keys(self) -> np.ndarray:
        """The model's key for each entry, in bytes. Their dot products are exact on any machine."""

        def make(start: int) -> np.ndarray:
            keys = self.model.keys(_window(self.prepared, start, start + _KEYS_AT_ONCE))
            return np.rint(keys * KEY_SCALE).astype(np.int8)

        starts = range(0, len(self.prepared) or 1, _KEYS_AT_ONCE)
        return np.concatenate(list(map_threads(make, starts, self.threads)))


def _appended(parts: Iterator[Prepared]) -> Prepared:
    """`Prepared.concatenate` in half the memory: the arrays grow in place, and each part is let go."""
    whole = next(parts)
    arrays: dict[str, np.ndarray] = {}
    for part in parts:
        arrays = arrays or {name: array.copy() for name, array in whole.to_arrays().items()}
        added = part.to_arrays()
        for name, runs in part.ragged.items():
            added[f"{name}.offsets"] = runs.offsets[1:] + len(arrays[name])
        for name, array in arrays.items():
            held = len(array)
            array.resize((held + len(added[name]), *array.shape[1:]), refcheck=False)
            array[held:] = added[name]
    return Prepared.from_arrays(arrays) if arrays else whole


def _window(prepared: Prepared, start: int, stop: int) -> Prepared:
    """Like `take` for a range, but it copies nothing, so a mapped file is read only where it is used."""
    ragged = {}
    for name, runs in prepared.ragged.items():
        offsets = runs.offsets[start : stop + 1]
        ragged[name] = Ragged(runs.values[offsets[0] : offsets[-1]], offsets - offsets[0])
    return Prepared({name: array[start:stop] for name, array in prepared.fixed.items()}, ragged)


def collect(
    model: ModelLike | None,
    progress: Progress | None,
    workers: Workers | None = None,
    /,
    **given: Iterable[str],
) -> tuple[Collection, ...]:
    """A task's arguments as collections of one model. What is boilerplate in one is left out of all."""
    checked = {
        name: texts if isinstance(texts, Collection) else check_texts(texts, name)
        for name, texts in given.items()
    }
    measure = model_of(model, checked)
    shared = Boilerplate(
        frozenset().union(
            *(
                (texts.boilerplate if isinstance(texts, Collection) else Boilerplate.find(texts)).phrases
                for texts in checked.values()
            )
        )
    )
    return tuple(
        texts
        if isinstance(texts, Collection)
        else Collection.build(texts, measure, boilerplate=shared, progress=progress, workers=workers)
        for texts in checked.values()
    )


def model_of(model: ModelLike | None, given: Mapping[str, Iterable[str]]) -> Measure:
    """`model`, else that of any collection among a task's arguments, else the default. They must agree."""
    ready = {name: texts for name, texts in given.items() if isinstance(texts, Collection)}
    if model is None:
        model = next((texts.model for texts in ready.values()), DEFAULT_MODEL)
    measure = resolve(model)
    for name, texts in ready.items():
        if texts.model.identity != measure.identity:
            raise ModelError(f"`{name}` was prepared by {texts.model!r}, not by {measure!r}.")
    return measure


def answer_each(
    texts: Iterable[str],
    name: str,
    stored: Collection,
    answer: Callable[[Collection], Iterable[list[Result]]],
    progress: Progress,
) -> list[Result]:
    """A result for each text, with only a few texts prepared at any time. Copies share their result.

    `answer` yields the results of a collection's entries, some at a time. `name` is that of the argument.
    The texts lose the boilerplate of `stored`, never their own, so that none depends on the others.
    """
    parts: Iterable[Collection]
    model, boilerplate = stored.model, stored.boilerplate
    model_of(model, {name: texts})
    if isinstance(texts, Collection) and texts.boilerplate == boilerplate:
        parts, entries = [texts], texts.entries.tolist()
    else:
        rows = check_texts(texts, name)
        entries = distinct_texts(rows)[1]
        firsts = [rows[row] for row in np.unique(entries, return_index=True)[1]]
        parts = (
            Collection.build(firsts[start : start + _TEXTS_AT_ONCE], model, boilerplate=boilerplate)
            for start in range(0, len(firsts), _TEXTS_AT_ONCE)
        )
    copies = np.bincount(np.array(entries, np.int64))
    results: list[Result] = []
    for part in parts:
        for some in answer(part):
            progress(int(copies[len(results) : len(results) + len(some)].sum()))
            results += some
    return [results[entry] for entry in entries]


def check_threshold(threshold: float) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise InputError(f"The threshold must be a score from 0 to 1, not {threshold!r:.40}.")
    return float(threshold)


def check_count(count: int, name: str) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 1:
        raise InputError(f"`{name}` must be a whole number from 1 up, not {count!r:.40}.")
    return int(count)
