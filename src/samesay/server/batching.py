"""Running small requests together, and long ones apart, off the event loop."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import Any, Generic, TypeVar

from samesay.measure import Progress, ignore_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

SMALL_REQUEST = 4_000
"""In characters. A larger request fills the encoder's batches unaided, and would hold up the small ones."""

_BATCH = 16_000
_GATHERING_SHARE = 0.1
LONG_JOBS_AT_ONCE = 4


def size_of(texts: Sequence[str]) -> int:
    """In characters, and one more for each text, since even an empty one is work."""
    return sum(map(len, texts)) + len(texts)


class _Abandoned(Exception):
    pass


class LongJobs:
    """Work that takes a while. It stops at its next report of progress once nobody waits for it."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(LONG_JOBS_AT_ONCE, "samesay-long")
        # Jobs wait here, since the pool's own queue would keep the texts of those that are abandoned.
        self._free = asyncio.Semaphore(LONG_JOBS_AT_ONCE)

    async def run(self, work: Callable[[Progress], Result]) -> Result:
        abandoned = Event()

        def progress(count: int) -> None:
            if abandoned.is_set():
                raise _Abandoned

        await self._free.acquire()
        job = asyncio.get_running_loop().run_in_executor(self._threads, work, progress)
        job.add_done_callback(self._end)
        try:
            await asyncio.wait([job])
        finally:
            abandoned.set()
        return job.result()

    def _end(self, job: asyncio.Future[Any]) -> None:
        self._free.release()
        job.exception()  # An error that nobody has looked at would be logged, message and all.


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
        long_jobs: LongJobs,
        count_batch: Callable[[int], None],
    ) -> None:
        self._work, self._long_jobs, self._count_batch = work, long_jobs, count_batch
        self._waiting: deque[_Request[Item]] = deque()
        self._thread = ThreadPoolExecutor(1, "samesay-batch")
        self._arrival = asyncio.Event()
        self._draining: asyncio.Task[None] | None = None

    async def run(self, items: Sequence[Item], size: int) -> Any:
        if size > SMALL_REQUEST:
            return await self._long_jobs.run(lambda progress: self._work(items, progress))
        request = _Request(items, size, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        self._arrival.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await request.answer

    async def _drain(self) -> None:
        while batch := self._next_batch():
            self._count_batch(len(batch))
            started = time.perf_counter()
            await self._answer(batch)
            if (callers := len(batch) + len(self._waiting)) > 1:
                await self._gather(callers, (time.perf_counter() - started) * _GATHERING_SHARE)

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
