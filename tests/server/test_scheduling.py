"""Who has the CPUs, on a clock that the tests move by hand."""

from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

import samesay
from samesay.parallel import checkpoint, map_threads, pace, runs_within
from samesay.server import scheduling
from samesay.server.scheduling import HEAD_START, PATIENCE, RELIEF, WATCHFUL_SECONDS, Abandoned, Scheduler

STEP = 0.01


class Simulation(Scheduler):
    """Its jobs reach a checkpoint once they have been told to pause for `overrun` seconds."""

    def __init__(self):
        self.now = self.overrun = 0.0
        super().__init__(lambda: self.now)

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.now += STEP
            self.tick()
            for job in self._jobs:
                if not job.running.is_set() and self.now >= job.last_ran + self.overrun:
                    self.paused(job)

    def large_jobs(self):
        jobs = [self.admit(1_000_000) for _ in range(4)]
        self.wait(60)
        return jobs


@pytest.fixture
def scheduler():
    return Simulation()


def under(job, work):
    context = copy_context()
    context.run(pace.set, job)
    return context.run(work)


@pytest.mark.parametrize("seconds", [0.02, 0.2, 2])
def test_a_shorter_job_runs_without_a_pause_and_nearly_alone(scheduler, seconds):
    large = scheduler.large_jobs()
    before, short = sum(job.worked for job in large), scheduler.admit()
    scheduler.wait(seconds)
    assert short.worked == pytest.approx(seconds)
    assert sum(job.worked for job in large) - before <= RELIEF + STEP + seconds / 8


def test_small_requests_pause_jobs_but_cannot_starve_them(scheduler):
    large = scheduler.large_jobs()
    before = [job.worked for job in large]
    scheduler.hold()
    scheduler.wait(20 * PATIENCE)
    gains = [job.worked - earlier for job, earlier in zip(large, before, strict=True)]
    assert min(gains) >= 3 * RELIEF and sum(gains) <= 21 * (RELIEF + STEP)
    scheduler.release()
    assert any(job.running.is_set() for job in large)


def test_jobs_that_are_slow_to_pause_are_let_through_less_often(scheduler):
    large, scheduler.overrun = scheduler.large_jobs(), 4 * RELIEF
    before = sum(job.worked for job in large)
    scheduler.hold()
    scheduler.wait(20 * PATIENCE)
    assert 2 * RELIEF <= sum(job.worked for job in large) - before <= 5 * (RELIEF + STEP)


def test_a_job_leaves_a_cpu_free_while_others_keep_coming(scheduler, monkeypatch):
    monkeypatch.setattr(scheduling, "allowed_cpus", lambda: 8)
    job = scheduler.admit()
    scheduler.wait(STEP)
    assert job.threads(8) == 8
    scheduler.hold()
    scheduler.release()
    assert (job.threads(8), job.threads(2)) == (7, 2)
    scheduler.wait(WATCHFUL_SECONDS + STEP)
    assert job.threads(8) == 8


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("abandoned", [False, True])
def test_a_paused_job_does_nothing_until_it_is_resumed_or_abandoned(scheduler, threads, abandoned):
    job, done = scheduler.admit(), []
    scheduler.wait(2 * HEAD_START)
    scheduler.hold()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(under, job, lambda: list(map_threads(done.append, range(9), threads)))
        with pytest.raises(TimeoutError):
            work.result(0.05)
        assert done == []
        scheduler.abandon(job) if abandoned else scheduler.release()
        assert (type(work.exception()), len(done)) == ((Abandoned, 0) if abandoned else (type(None), 9))


def test_work_is_cut_short_only_under_a_pace(scheduler):
    job = scheduler.admit()
    job.longest_run = 20
    assert len(under(job, lambda: runs_within([9] * 10, 1_000))) == 5
    scheduler.abandon(job)
    checkpoint()
    assert len(runs_within([9] * 10, 1_000)) == 1


class Counting:
    longest_run, count = 1_000, 0

    def checkpoint(self):
        self.count += 1

    def threads(self, wanted):
        return 1


@pytest.mark.parametrize("name", ["instant", "structure"])
def test_a_longer_pair_has_more_places_to_stop_and_the_same_explanation(name):
    model, counts = samesay.load(name), []
    for sentences in (20, 200):
        texts = [" ".join(f"Bus {n} {verb} late." for n in range(sentences)) for verb in ("is", "runs")]
        paced = Counting()
        assert under(paced, lambda texts=texts: model.explain(*texts)) == model.explain(*texts)
        counts.append(paced.count)
    assert counts[1] >= 5 * counts[0] > 0
