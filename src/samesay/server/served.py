"""One loaded model, as the routes call it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from samesay.encoders.pooling import unit
from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.measure import Measure, Progress, ignore_progress
from samesay.server import limits
from samesay.server.batching import SMALL_REQUEST, Batcher, LongJobs, size_of

Pair = tuple[str, str]


def public_name(measure: Measure) -> str:
    """A folder goes by its last name: where it lies is no business of a caller's."""
    path = Path(measure.name)
    return path.name if path.is_absolute() else measure.name


class ServedModel:
    def __init__(self, measure: Measure, long_jobs: LongJobs, count_batch: Callable[[int], None]) -> None:
        self.measure, self.name = measure, public_name(measure)
        self._scoring = Batcher(self._score, long_jobs, count_batch)
        self._encoding = Batcher(measure.encode, long_jobs, count_batch)
        self._explaining = Batcher(self._explain, long_jobs, count_batch)
        self._long_jobs = long_jobs

    async def score(self, lefts: Sequence[str], rights: Sequence[str]) -> list[float]:
        if len(lefts) != len(rights):
            raise InputError(
                f"`left` has {len(lefts):,} texts and `right` has {len(rights):,}. They must pair up."
            )
        size = size_of(lefts) + size_of(rights)
        if size > limits.MAX_REQUEST_CHARACTERS:
            raise InputError(
                f"The pairs hold {size:,} characters, counting a query once for each text; "
                f"the limit is {limits.MAX_REQUEST_CHARACTERS:,}."
            )
        return await self._scoring.run(list(zip(lefts, rights, strict=True)), size)

    async def score_against(self, query: str, texts: Sequence[str]) -> list[float]:
        return await self.score([query] * len(texts), texts)

    async def rank(self, query: str, texts: Sequence[str]) -> list[tuple[int, float]]:
        """Each text's position and score, best first, and ties by position."""
        return sorted(enumerate(await self.score_against(query, texts)), key=lambda entry: -entry[1])

    async def embed(self, texts: Sequence[str], dimensions: int | None) -> np.ndarray:
        vectors = await self._encoding.run(texts, size_of(texts))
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
        if size_of(texts) <= SMALL_REQUEST:
            return self._count_tokens(texts, ignore_progress)
        return await self._long_jobs.run(lambda progress: self._count_tokens(texts, progress))

    def _count_tokens(self, texts: Sequence[str], progress: Progress) -> int:
        return sum(self.measure.count_tokens(texts, progress))

    def _score(self, pairs: Sequence[Pair], progress: Progress) -> list[float]:
        lefts, rights = [left for left, _ in pairs], [right for _, right in pairs]
        return self.measure.score(lefts, rights, progress).tolist()

    def _explain(self, pairs: Sequence[Pair], progress: Progress) -> list[Explanation]:
        return [self.measure.explain(*pair) for pair in pairs]
