"""One loaded model, as the routes call it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from samesay.encoders.pooling import unit
from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.measure import Measure, Progress, Role, ignore_progress
from samesay.server import limits
from samesay.server.batching import Batcher
from samesay.server.jobs import SMALL_REQUEST, Jobs, size_of

Pair = tuple[str, str]
Ranks = list[tuple[int, float]]


def public_name(measure: Measure) -> str:
    """A folder goes by its last name: where it lies is no business of a caller's."""
    path = Path(measure.name)
    return path.name if path.is_absolute() else measure.name


class ServedModel:
    def __init__(self, measure: Measure, jobs: Jobs, count_batch: Callable[[int], None]) -> None:
        self.measure, self.name, self._jobs = measure, public_name(measure), jobs
        batcher = partial(Batcher, jobs=jobs, count_batch=count_batch)
        self._scoring, self._ranking = batcher(self._score), batcher(self._rank)
        self._explaining = batcher(self._explain)
        roles: list[Role | None] = [None, "query", "passage"]
        self._encoding = {role: batcher(partial(measure.encode, role=role)) for role in roles}

    async def score(self, lefts: Sequence[str], rights: Sequence[str]) -> list[float]:
        if len(lefts) != len(rights):
            raise InputError(
                f"`left` has {len(lefts):,} texts and `right` has {len(rights):,}. They must pair up."
            )
        size = _checked_size(size_of(lefts) + size_of(rights))
        return await self._scoring.run(list(zip(lefts, rights, strict=True)), size)

    async def score_against(self, query: str, texts: Sequence[str]) -> list[float]:
        return await self.score([query] * len(texts), texts)

    async def rank(self, query: str, passages: Sequence[str]) -> Ranks:
        """Each passage's position and `relevance`, best first, and ties by position."""
        size = _checked_size((len(query) + 1) * len(passages) + size_of(passages))
        (ranks,) = await self._ranking.run([(query, passages)], size)
        return ranks

    async def embed(
        self, texts: Sequence[str], dimensions: int | None, role: Role | None = None
    ) -> np.ndarray:
        vectors = await self._encoding[role].run(texts, size_of(texts))
        if dimensions in (None, vectors.shape[1]):
            return vectors
        if dimensions > vectors.shape[1]:
            raise InputError(f"`dimensions` is {dimensions:,}, but '{self.name}' has {vectors.shape[1]:,}.")
        return unit(vectors[:, :dimensions])

    async def explain(self, left: str, right: str) -> Explanation:
        (explanation,) = await self._explaining.run([(left, right)], size_of([left, right]))
        return explanation

    async def count_tokens(self, texts: Sequence[str]) -> int:
        """Sub-word pieces, or words for a model that has no pieces."""
        if (size := size_of(texts)) <= SMALL_REQUEST:
            return self._count_tokens(texts, ignore_progress)
        return await self._jobs.run(partial(self._count_tokens, texts), size)

    def _count_tokens(self, texts: Sequence[str], progress: Progress) -> int:
        return sum(self.measure.count_tokens(texts, progress))

    def _score(self, pairs: Sequence[Pair], progress: Progress) -> list[float]:
        lefts, rights = [left for left, _ in pairs], [right for _, right in pairs]
        return self.measure.score(lefts, rights, progress).tolist()

    def _rank(self, asked: Sequence[tuple[str, Sequence[str]]], progress: Progress) -> list[Ranks]:
        scores = (self.measure.relevance(query, passages, progress).tolist() for query, passages in asked)
        return [sorted(enumerate(own), key=lambda entry: -entry[1]) for own in scores]

    def _explain(self, pairs: Sequence[Pair], progress: Progress) -> list[Explanation]:
        return [self.measure.explain(*pair) for pair in pairs]


def _checked_size(size: int) -> int:
    if size > limits.MAX_REQUEST_CHARACTERS:
        raise InputError(
            f"The pairs hold {size:,} characters, counting a query once for each text; "
            f"the limit is {limits.MAX_REQUEST_CHARACTERS:,}."
        )
    return size
