"""Which job has the CPUs: the one that has worked least, so that short work never waits for long work.

Nobody has to guess how long a job will take. Jobs pause themselves, at their next `checkpoint`.
"""

import time
from collections.abc import Callable
from math import log
from threading import Event, Lock

from samesay.parallel import allowed_cpus

HEAD_START = 0.05
"""The seconds of work that any job does before it gives way."""

PATIENCE, RELIEF = 0.5, 0.05
"""So that none starves, after `PATIENCE` seconds the job that has waited longest works for `RELIEF`.

If it takes longer to reach a checkpoint, the next waits longer in proportion, up to `_MOST_PATIENCE`.
"""

WATCHFUL_SECONDS = 2.0
"""For so long after any other request, a job leaves one CPU free for the next."""

# Jobs whose work so far is within this factor go by size and then by arrival, rather than by turns.
_LEVEL_FACTOR = 4
_TICK, _MOST_PATIENCE = 0.005, 5.0
_CHARACTERS_FOR_EACH_CPU = 16_000


class Abandoned(BaseException):
    """Stops a job that nobody waits for. It is no `Exception`, so that no reader takes it for a bad file."""


class Job:
    """A `samesay.parallel.Pace`. All of a job's threads share it."""

    def __init__(self, scheduler: "Scheduler", size: int) -> None:
        self._scheduler, self.size = scheduler, size
        self.longest_run = _CHARACTERS_FOR_EACH_CPU * allowed_cpus()
        self.arrived = self.last_ran = scheduler.clock()
        self.worked = 0.0
        self.abandoned = False
        self.running = Event()

    @property
    def level(self) -> int:
        return int(log(max(self.worked / HEAD_START, 1 / _LEVEL_FACTOR), _LEVEL_FACTOR) + 1)

    def checkpoint(self) -> None:
        self._scheduler.tick()
        if not self.running.is_set():
            self._scheduler.paused(self)
            while not self.running.wait(RELIEF):
                self._scheduler.tick()
        if self.abandoned:
            raise Abandoned

    def threads(self, wanted: int) -> int:
        latest = self._scheduler.last_arrival
        in_demand = latest > self.arrived and self._scheduler.clock() < latest + WATCHFUL_SECONDS
        return min(wanted, max(allowed_cpus() - 1, 1)) if in_demand else wanted


class Scheduler:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock, self._lock = clock, Lock()
        self._jobs: list[Job] = []
        self._holds = 0
        self._relieved: Job | None = None
        self.last_arrival = self._planned = self._relieved_at = self._next_relief = clock()

    def admit(self, size: int = 0) -> Job:
        with self._lock:
            job = Job(self, size)
            self._jobs.append(job)
            self.last_arrival = job.arrived
            self._plan()
        return job

    def abandon(self, job: Job) -> None:
        with self._lock:
            job.abandoned = True
            job.running.set()

    def paused(self, job: Job) -> None:
        with self._lock:
            if job is self._relieved:
                now = self.clock()
                self._relieved = None
                self._next_relief = now + min((now - self._relieved_at) * PATIENCE / RELIEF, _MOST_PATIENCE)

    def dismiss(self, job: Job) -> None:
        self.paused(job)
        with self._lock:
            self._jobs.remove(job)
            self._plan()

    def hold(self) -> None:
        """Small requests are being served: jobs pause until `release` has been called as often."""
        with self._lock:
            self._holds += 1
            self.last_arrival = self.clock()
            self._plan()

    def release(self) -> None:
        with self._lock:
            self._holds -= 1
            self.last_arrival = self.clock()
            self._plan()

    def tick(self) -> None:
        if self.clock() >= self._planned + _TICK:
            with self._lock:
                self._plan()

    def _plan(self) -> None:
        now, jobs = self.clock(), [job for job in self._jobs if not job.abandoned]
        for job in jobs:
            if job.running.is_set():
                job.worked, job.last_ran = job.worked + now - self._planned, now
        self._planned = now

        first = None if self._holds else min(jobs, key=lambda job: (job.level, job.size), default=None)
        behind = [job for job in jobs if job is not first and job.worked >= HEAD_START]
        starved = min(behind, key=lambda job: job.last_ran, default=None)
        if starved and now >= max(starved.last_ran + PATIENCE, self._next_relief):
            self._relieved, self._relieved_at, self._next_relief = starved, now, now + _MOST_PATIENCE
        relieved = self._relieved if now < self._relieved_at + RELIEF else None
        for job in jobs:
            if job in behind and job is not relieved:
                job.running.clear()
            else:
                job.running.set()
