"""Plain Python on several CPUs."""

import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import current_process

from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor

from samesay.parallel import Item, Result

# If this process is killed, its helpers end by themselves after so long without work.
_IDLE_SECONDS = 30


def map_processes(work: Callable[[Item], Result], items: Sequence[Item], count: int) -> Iterator[Result]:
    """`map(work, items)` on `count` new processes, which end with it. `work` must be found by its name."""
    # The worker of a `multiprocessing.Pool` may start no process, and joblib knows of hosts that allow none.
    if count < 2 or current_process().daemon or effective_n_jobs(count) < 2:
        yield from map(work, items)
        return
    # Unlike the standard pool, this one does not run the caller's script again in each process.
    ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, **ignore_ctrl_c)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(kill_workers=True)
