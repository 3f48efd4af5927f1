"""Cutting work up, and spreading it over the CPUs that this process may use."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from samesay.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 1_024


class Pace(Protocol):
    """How a job shares the CPUs with others in its process. The server sets one for each job."""

    longest_run: int
    """The most that `runs_within` may put in one run."""

    def checkpoint(self) -> None:
        """Wait while other work comes first, and raise if the job is no longer wanted."""

    def threads(self, wanted: int) -> int:
        """How many of the wanted threads the job may use just now."""


pace: ContextVar[Pace | None] = ContextVar("pace", default=None)


def checkpoint() -> None:
    """A place where long work may be paused or stopped. Hold no lock here."""
    if paced := pace.get():
        paced.checkpoint()


class unlocked_cached_property(Generic[Result]):
    """For work that has checkpoints: Python 3.11's `cached_property` holds one lock for every instance."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


def thread_count(requested: int | None = None) -> int:
    """`requested`, else SAMESAY_THREADS, else the CPUs that affinity and any container quota allow."""
    setting = requested if requested is not None else os.environ.get("SAMESAY_THREADS") or allowed_cpus()
    if not str(setting).isdecimal() or not 1 <= int(setting) <= MAX_THREADS:
        raise InputError(
            f"Threads (or SAMESAY_THREADS) must be a whole number from 1 to {MAX_THREADS:,}, not {setting!r}."
        )
    return int(setting)


@cache
def allowed_cpus() -> int:
    from joblib import cpu_count

    return min(int(cpu_count()), MAX_THREADS)


def runs_within(sizes: Iterable[int], budget: int) -> list[slice]:
    """Consecutive runs of items whose sizes, plus one each, just reach `budget`."""
    if paced := pace.get():
        budget = min(budget, paced.longest_run)
    runs, start, used, stop = [], 0, 0, 0
    for stop, size in enumerate(sizes, 1):
        used += size + 1
        if used >= budget:
            runs.append(slice(start, stop))
            start, used = stop, 0
    return [*runs, slice(start, stop)] if start < stop else runs


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> Iterator[Result]:
    """`map(work, items)` on up to `threads` threads, in order, with a `checkpoint` before each item."""

    def step(item: Item) -> Result:
        checkpoint()
        return work(item)

    if paced := pace.get():
        threads = paced.threads(threads)
    if threads == 1 or len(items) < 2:
        yield from map(step, items)
        return
    # A pool for each call, because a kept one would not survive a fork.
    pool = ThreadPoolExecutor(min(threads, len(items)), initializer=pace.set, initargs=(paced,))
    try:
        yield from pool.map(step, items)
    finally:
        pool.shutdown(cancel_futures=True)
