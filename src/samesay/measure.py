"""What every model offers, and the promises that all of them keep."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Literal, overload
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from samesay import language
from samesay.errors import InputError, ModelError
from samesay.explanation import Explanation
from samesay.parallel import runs_within
from samesay.prepared import Prepared
from samesay.spans import Link, tracer
from samesay.text import check_text, check_texts, distinct_texts, normalise, word_spans

Progress = Callable[[int], None]
"""Called with the number of items finished since the last call."""

Role = Literal["query", "passage"]
"""The side that a text takes in `relevance`."""

MAX_MATRIX_CELLS = 1_000_000_000

# 1 is kept for the same text, and this stays below it when printed to four places.
_BEST_FOR_DIFFERENT_TEXTS = 0.9999
_CHARACTERS_AT_ONCE = 1_000_000
_CELLS_AT_ONCE = 262_144


@dataclass(frozen=True)
class Match:
    """A link before it is traced to the texts as given: character ranges in the normalised texts."""

    left: tuple[int, int]
    right: tuple[int, int]
    score: float
    parts: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Evidence:
    """A measure's account of one pair of normalised texts. The parts add up to its `_compare` score."""

    parts: Mapping[str, float]
    matches: Sequence[Match]
    unmatched_left: Sequence[tuple[int, int]]
    unmatched_right: Sequence[tuple[int, int]]
    frame: tuple[str, str] | None = None
    score: float | None = None
    """What `_compare` gives, if it was found on the way and need not be found again."""


@dataclass(frozen=True)
class Thresholds:
    """The scores that tasks use where the user gives none. Scales differ, so each model has its own."""

    dedupe: float | None = None
    """From here two texts say the same. None where the score is not calibrated, or is not about meaning."""

    cluster: float = 0.5
    """From about here two texts belong in one group. One with no link of half this is an outlier."""


class Measure(ABC):
    """A way to score pairs of texts from 0 to 1.

    A measure prepares each text once and compares prepared texts many times. A subclass writes the
    abstract methods, symmetrically and independently of the batch. This class checks input, normalises,
    gives 1 to the same text and 0 to an empty one, and traces spans back to the text as given.
    """

    name: str
    """What `samesay.load` takes to load this model again."""

    options: Mapping[str, str] | None = None
    """The `method` and `precision` that `samesay.load` needs with `name`. None if it cannot load this."""

    threads: int | None = None
    """How many threads its work may use; None for as many as there are CPUs."""

    identity: str
    """Changes whenever the weights or settings behind the scores change."""

    thresholds: Thresholds = Thresholds()

    asymmetric: bool = False
    """Whether a text's `Role` changes how it is prepared, as with an encoder's query and passage prompts."""

    pooling: str | None = None
    """How `encode` pools token vectors, such as `mean`. None for a model that has no sentence vectors."""

    precision: str = "float32"

    @abstractmethod
    def _prepare(self, texts: Sequence[str], progress: Progress) -> Prepared:
        """Prepare distinct, normalised texts. One may be empty, and there may be none."""

    @abstractmethod
    def _compare(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Score `left[rows[k]]` against `right[columns[k]]` for each k. Empty texts must not crash it."""

    @abstractmethod
    def _explain(self, left: str, right: str, prepared: Prepared) -> Evidence:
        """Account for two normalised texts, which `prepared` holds at positions 0 and 1."""

    @abstractmethod
    def keys(self, prepared: Prepared) -> np.ndarray:
        """A float32 vector for each text, at most of unit length, whose dot products find likely matches."""

    def _prepare_as(self, texts: Sequence[str], role: Role, progress: Progress) -> Prepared:
        """`_prepare` for one side of `relevance`. Called only if the measure is `asymmetric`."""
        return self._prepare(texts, progress)

    def _relevance(
        self, queries: Prepared, passages: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """How well `passages[columns[k]]` answers `queries[rows[k]]`, from 0 to 1, for each k."""
        return self._compare(queries, passages, rows, columns)

    def _breakdown(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """`_compare`, with the simpler scores that it combines."""
        return self._compare(left, right, rows, columns), {}

    def check_prepared(self, prepared: Prepared) -> None:  # noqa: B027
        """Raise `InputError` if arrays read from a file, of the right types, would be unsafe to compare."""

    @property
    def members(self) -> Sequence["Measure"]:
        """The models that this one is made of."""
        return ()

    @property
    def recipe(self) -> dict[str, Any]:
        """What a saved index keeps in order to load this model again."""
        if self.options is None:
            return {"name": self.name, "custom": True}
        return {"name": self.name, "options": dict(self.options)}

    def prepare(
        self, texts: Iterable[str], progress: Progress | None = None, *, role: Role | None = None
    ) -> Prepared:
        """Do the work that each text needs once, for `compare` and `keys`.

        `progress` is called with counts of finished texts. With a `role`, the texts are for
        `compare_directed` instead; unless the model is `asymmetric`, either form serves both.
        """
        seen, positions = distinct_texts(texts)
        report = progress or ignore_progress
        distinct = (
            self._prepare_as(seen, role, report) if role and self.asymmetric else self._prepare(seen, report)
        )
        report(len(positions) - len(seen))
        fingerprints = np.fromiter(map(fingerprint, seen), np.uint64, len(seen))
        distinct = Prepared({**distinct.fixed, "fingerprint": fingerprints}, distinct.ragged)
        return distinct if len(seen) == len(positions) else distinct.take(positions)

    def compare(self, left: Prepared, right: Prepared, rows: ArrayLike, columns: ArrayLike) -> np.ndarray:
        """Score `left[rows[k]]` against `right[columns[k]]` for each k, as float32."""
        rows, columns = _check_pairs(left, right, rows, columns)
        return _bounded(self._compare(left, right, rows, columns), left, right, rows, columns)

    def compare_directed(
        self, queries: Prepared, passages: Prepared, rows: ArrayLike, columns: ArrayLike
    ) -> np.ndarray:
        """The `relevance` of `passages[columns[k]]` to `queries[rows[k]]` for each k, as float32."""
        rows, columns = _check_pairs(queries, passages, rows, columns)
        return _bounded(self._relevance(queries, passages, rows, columns), queries, passages, rows, columns)

    def breakdown(
        self, left: Prepared, right: Prepared, rows: ArrayLike, columns: ArrayLike
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """`compare`, and by name the simpler scores that it combines, such as `sentence` and `alignment`."""
        rows, columns = _check_pairs(left, right, rows, columns)
        scores, components = self._breakdown(left, right, rows, columns)
        return _bounded(scores, left, right, rows, columns), components

    def compare_variants(
        self, left: Prepared, right: Prepared, rows: ArrayLike, columns: ArrayLike
    ) -> dict["Measure", np.ndarray]:
        """`compare` by this model, then by each other setting of it that labelled examples may choose."""
        return {self: self.compare(left, right, rows, columns)}

    def compare_all(self, left: Prepared, right: Prepared) -> np.ndarray:
        """`compare` for every text of `left` against every text of `right`."""
        _check_matrix(len(left), len(right))
        cells = np.empty((len(left), len(right)), np.float32)
        # Scores are symmetric, so texts against themselves start each row at the diagonal.
        firsts = np.arange(len(left)) * (left is right)
        for band in runs_within((len(right) - firsts).tolist(), _CELLS_AT_ONCE):
            rows, columns = np.nonzero(np.arange(len(right)) >= firsts[band, None])
            rows = rows + band.start
            cells[rows, columns] = scores = self.compare(left, right, rows, columns)
            if left is right:
                cells[columns, rows] = scores
        return cells

    @overload
    def score(self, left: str, right: str) -> float: ...  # type: ignore[overload-overlap]

    @overload
    def score(
        self, left: Iterable[str], right: Iterable[str], progress: Progress | None = None
    ) -> np.ndarray: ...

    def score(
        self, left: str | Iterable[str], right: str | Iterable[str], progress: Progress | None = None
    ) -> float | np.ndarray:
        """Two strings give a float. Two sequences give an array, pair by pair."""
        if isinstance(left, str) or isinstance(right, str):
            if not isinstance(left, str) or not isinstance(right, str):
                raise InputError(
                    f"`score` takes two strings or two sequences, not a {type(left).__name__} and a "
                    f"{type(right).__name__}. For one text against many, call `matrix([text], others)`."
                )
            return float(self.score([left], [right])[0])
        lefts, rights = check_texts(left, "left"), check_texts(right, "right")
        if len(lefts) != len(rights):
            raise InputError(
                f"`left` has {len(lefts):,} texts and `right` has {len(rights):,}. "
                "`score` goes pair by pair; for all against all, call `matrix`."
            )
        scores = [self.compare(*pairs) for pairs in self.prepare_pairs(lefts, rights, _in_pairs(progress))]
        return np.concatenate([np.empty(0, np.float32), *scores])

    def prepare_pairs(
        self, left: list[str], right: list[str], progress: Progress | None = None
    ) -> Iterator[tuple[Prepared, Prepared, np.ndarray, np.ndarray]]:
        """The arguments of `compare`, for as many pairs at a time as fit in a little memory."""
        sizes = (len(ours) + len(theirs) for ours, theirs in zip(left, right, strict=True))
        for run in runs_within(sizes, _CHARACTERS_AT_ONCE):
            prepared = self.prepare(left[run] + right[run], progress)
            rows, columns = np.arange(len(prepared)).reshape(2, -1)
            yield prepared, prepared, rows, columns

    def matrix(self, left: Iterable[str], right: Iterable[str] | None = None) -> np.ndarray:
        """Every text of `left` against every text of `right`, which defaults to `left`."""
        lefts = check_texts(left, "left")
        rights = lefts if right is None else check_texts(right, "right")
        _check_matrix(len(lefts), len(rights))
        if lefts == rights:
            prepared = self.prepare(lefts)
            return self.compare_all(prepared, prepared)
        prepared = self.prepare(lefts + rights)
        positions = np.arange(len(prepared))
        return self.compare_all(
            prepared.take(positions[: len(lefts)]), prepared.take(positions[len(lefts) :])
        )

    def relevance(self, query: str, passages: Iterable[str], progress: Progress | None = None) -> np.ndarray:
        """How well each of `passages` answers `query`, from 0 to 1. Unlike `score`, it has a direction.

        A passage's figure does not depend on the others. `progress` is called with counts of passages.
        """
        asked = self.prepare([check_text(query, "`query`")], role="query")
        texts, scores = check_texts(passages, "passages"), [np.empty(0, np.float32)]
        for run in runs_within(map(len, texts), _CHARACTERS_AT_ONCE):
            prepared = self.prepare(texts[run], progress, role="passage")
            columns = np.arange(len(prepared))
            scores.append(self.compare_directed(asked, prepared, np.zeros_like(columns), columns))
        return np.concatenate(scores)

    def encode(
        self, texts: str | Iterable[str], progress: Progress | None = None, *, role: Role | None = None
    ) -> np.ndarray:
        """Unit vectors for a vector database. Only meaning models have them.

        `role` is `query` or `passage`, for an encoder that has a prompt for each.
        """
        raise ModelError(f"'{self.name}' scores pairs and has no sentence vectors. Use 'fast' or 'accurate'.")

    def count_tokens(self, texts: Iterable[str], progress: Progress | None = None) -> list[int]:
        """How many tokens the model reads in each text: words, unless it has sub-word pieces."""
        counts = [len(word_spans(text)) for text in check_texts(texts)]
        (progress or ignore_progress)(len(counts))
        return counts

    def tokenize(self, text: str) -> list[tuple[int, int, int]]:
        """The number, start and end of each token of `text`. A word, having no number, gets its checksum."""
        text = check_text(text)
        return [(crc32(text[start:end].encode()), start, end) for start, end in word_spans(text)]

    def explain(self, left: str, right: str) -> Explanation:
        """The score of one pair, with the terms and the words that made it."""
        left, right = check_text(left, "`left`"), check_text(right, "`right`")
        prepared = self.prepare([left, right])
        evidence = self._explain(normalise(left), normalise(right), prepared)
        pair = prepared, prepared, np.array([0]), np.array([1])
        found = self._compare(*pair) if evidence.score is None else np.array([evidence.score])
        score = float(_bounded(found, *pair)[0])

        parts = {name: float(share) for name, share in evidence.parts.items()}
        if score == 0:
            parts = dict.fromkeys(parts, 0.0)
        elif abs(rest := score - sum(parts.values())) > 1e-6:
            parts["same text" if score == 1 else "limit"] = rest

        in_left, in_right = tracer(left, "left"), tracer(right, "right")
        links = [
            Link(in_left(match.left), in_right(match.right), float(match.score), dict(match.parts))
            for match in evidence.matches
        ]
        unmatched = [*map(in_left, evidence.unmatched_left), *map(in_right, evidence.unmatched_right)]
        differences = language.differences(left, right)
        return Explanation(left, right, score, parts, links, unmatched, differences, evidence.frame)

    def __repr__(self) -> str:
        return f"<samesay model {self.name!r}: {self.identity}>"


class Composite(Measure):
    """A measure whose score is a formula of its components."""

    @abstractmethod
    def _components(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def _combine(self, found: dict[str, np.ndarray]) -> np.ndarray: ...

    def _compare(self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self._combine(self._components(left, right, rows, columns))

    def _breakdown(
        self, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        found = self._components(left, right, rows, columns)
        return self._combine(found), found


def check_aligned(prepared: Prepared, *names: str) -> None:
    """For `check_prepared`: a compiled loop that steps through these runs needs them equally long."""
    first, *others = (prepared.ragged[name].offsets for name in names)
    if not all(np.array_equal(offsets, first) for offsets in others):
        raise InputError("its runs differ in length")


def ignore_progress(count: int) -> None:
    pass


def _in_pairs(progress: Progress | None) -> Progress | None:
    if progress is None:
        return None
    odd = 0

    def report(texts: int) -> None:
        nonlocal odd
        pairs, odd = divmod(odd + texts, 2)
        progress(pairs)

    return report


def fingerprint(text: str) -> int:
    """Equal for equal texts, and 0 for the empty one."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) if text else 0


def _bounded(
    scores: np.ndarray, left: Prepared, right: Prepared, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """From 0 to 1: 0 for an empty text, and 1 only for the same text."""
    scores = np.clip(scores, 0, _BEST_FOR_DIFFERENT_TEXTS)
    ours, theirs = left.fixed["fingerprint"][rows], right.fixed["fingerprint"][columns]
    scores[(ours == 0) | (theirs == 0)] = 0
    scores[ours == theirs] = 1
    return scores.astype(np.float32, copy=False)


def _check_pairs(
    left: Prepared, right: Prepared, rows: ArrayLike, columns: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Compiled kernels do not check bounds, so this does."""
    rows, columns = np.array(rows, np.int64, ndmin=1), np.array(columns, np.int64, ndmin=1)
    if rows.ndim != 1 or rows.shape != columns.shape:
        raise InputError(f"Rows and columns must pair up; their shapes are {rows.shape} and {columns.shape}.")
    for positions, prepared in ((rows, left), (columns, right)):
        if len(positions) and not 0 <= positions.min() <= positions.max() < len(prepared):
            raise InputError(f"A position lies outside the {len(prepared):,} prepared texts.")
    return rows, columns


def _check_matrix(height: int, width: int) -> None:
    if height * width > MAX_MATRIX_CELLS:
        raise InputError(
            f"A {height:,} by {width:,} matrix is past the limit of {MAX_MATRIX_CELLS:,} scores. "
            "`Index`, `dedupe` and `cluster` find the close pairs without scoring them all."
        )
