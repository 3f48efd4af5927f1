"""Cutting work up, and spreading it over the CPUs that this process may use."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from samesay.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 1_024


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
    runs, start, used, stop = [], 0, 0, 0
    for stop, size in enumerate(sizes, 1):
        used += size + 1
        if used >= budget:
            runs.append(slice(start, stop))
            start, used = stop, 0
    return [*runs, slice(start, stop)] if start < stop else runs


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> Iterator[Result]:
    """`map(work, items)` on up to `threads` threads, in order."""
    if threads == 1 or len(items) < 2:
        yield from map(work, items)
        return
    # A pool for each call, because a kept one would not survive a fork.
    pool = ThreadPoolExecutor(min(threads, len(items)))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
