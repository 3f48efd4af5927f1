"""Running small requests together, off the event loop."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from samesay.measure import Progress, ignore_progress
from samesay.server.jobs import SMALL_REQUEST, Jobs

Item = TypeVar("Item")

_BATCH = 16_000
_GATHERING_SHARE = 0.1
# Time for the answers to be written out before large jobs take the interpreter back.
_ANSWERING_SECONDS = 0.002


@dataclass(frozen=True, slots=True)
class _Request(Generic[Item]):
    items: Sequence[Item]
    size: int
    answer: asyncio.Future[Any]


class Batcher(Generic[Item]):
    """Gives `work` the items of all waiting requests at once, and each request its slice of the results.

    A request that finds the model idle starts at once. Those that come while it is busy make the next batch.
    """

    def __init__(
        self,
        work: Callable[[Sequence[Item], Progress], Any],
        jobs: Jobs,
        count_batch: Callable[[int], None],
    ) -> None:
        self._work, self._jobs, self._count_batch = work, jobs, count_batch
        self._waiting: deque[_Request[Item]] = deque()
        self._thread = ThreadPoolExecutor(1, "samesay-batch")
        self._arrival = asyncio.Event()
        self._draining: asyncio.Task[None] | None = None

    async def run(self, items: Sequence[Item], size: int) -> Any:
        if size > SMALL_REQUEST:
            return await self._jobs.run(lambda progress: self._work(items, progress), size)
        request = _Request(items, size, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        self._arrival.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await request.answer

    async def _drain(self) -> None:
        self._jobs.scheduler.hold()
        try:
            while batch := self._next_batch():
                self._count_batch(len(batch))
                started = time.perf_counter()
                await self._answer(batch)
                if (callers := len(batch) + len(self._waiting)) > 1:
                    await self._gather(callers, (time.perf_counter() - started) * _GATHERING_SHARE)
        finally:
            asyncio.get_running_loop().call_later(_ANSWERING_SECONDS, self._jobs.scheduler.release)

    async def _gather(self, callers: int, seconds: float) -> None:
        """Let those just answered ask again, or they and the rest would take turns in half-empty batches."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while len(self._waiting) < callers and sum(one.size for one in self._waiting) < SMALL_REQUEST:
                    self._arrival.clear()
                    await self._arrival.wait()

    def _next_batch(self) -> list[_Request[Item]]:
        batch, size = [], 0
        while self._waiting and size < _BATCH:
            request = self._waiting.popleft()
            if not request.answer.cancelled():
                batch.append(request)
                size += request.size
        return batch

    async def _answer(self, batch: list[_Request[Item]]) -> None:
        items = [item for request in batch for item in request.items]
        loop = asyncio.get_running_loop()
        try:
            results = await loop.run_in_executor(self._thread, self._work, items, ignore_progress)
        except Exception as error:
            if len(batch) > 1:
                # One by one, so that the error reaches only the request that caused it.
                for request in batch:
                    await self._answer([request])
            elif not batch[0].answer.cancelled():
                batch[0].answer.set_exception(error)
            return
        start = 0
        for request in batch:
            if not request.answer.cancelled():
                request.answer.set_result(results[start : start + len(request.items)])
            start += len(request.items)
