"""Work that runs on a thread of its own, under the scheduler, and stops once nobody waits for it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import Any, TypeVar

from samesay.measure import Progress
from samesay.parallel import pace
from samesay.server.scheduling import Job, Scheduler

Result = TypeVar("Result")

SMALL_REQUEST = 4_000
"""In characters. A larger request fills the encoder's batches unaided, and would hold up the small ones."""

PLACES = {SMALL_REQUEST: 8, 2_000_000: 12, inf: 4}
"""How many jobs up to each size may be under way. It bounds memory, and none waits for a far larger one."""


def size_of(texts: Sequence[str]) -> int:
    """In characters, and one more for each text, since even an empty one is work."""
    return sum(map(len, texts)) + len(texts)


class Jobs:
    def __init__(self) -> None:
        self.scheduler = Scheduler()
        self._threads = ThreadPoolExecutor(sum(PLACES.values()), "samesay-job")
        # Jobs wait here, since the pool's own queue would keep the texts of those that are abandoned.
        self._places = {size: asyncio.Semaphore(count) for size, count in PLACES.items()}

    async def run(self, work: Callable[[Progress], Result], size: int) -> Result:
        """What `work` returns. `size` is that of its input, in characters."""
        places = next(places for most, places in self._places.items() if size <= most)

        def end(future: asyncio.Future[Any]) -> None:
            places.release()
            self.scheduler.dismiss(job)
            future.exception()  # An error that nobody has looked at would be logged, message and all.

        await places.acquire()
        job = self.scheduler.admit(size)
        future = asyncio.get_running_loop().run_in_executor(self._threads, _paced, job, work)
        future.add_done_callback(end)
        try:
            await asyncio.wait([future])
        finally:
            self.scheduler.abandon(job)
        return future.result()


def _paced(job: Job, work: Callable[[Progress], Result]) -> Result:
    pace.set(job)
    return work(lambda count: job.checkpoint())
