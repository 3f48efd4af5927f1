import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from samesay.encoders.runtime import Sessions


class Meeting:
    """A session whose run ends only when so many others are running."""

    def __init__(self, barrier, opened):
        self.barrier = barrier
        opened.append(self)

    def run(self, names, feed):
        self.barrier.wait(timeout=60)
        return [self]


@pytest.mark.parametrize(("threads", "most", "expected"), [(1, 4, 1), (3, 3, 3), (4, 2, 2), (12, 12, 8)])
def test_busy_threads_get_sessions_of_their_own_up_to_a_limit(threads, most, expected):
    barrier, opened = threading.Barrier(threads), []
    sessions = Sessions(lambda: Meeting(barrier, opened), most)
    with ThreadPoolExecutor(threads) as pool:
        rounds = [{used for (used,) in pool.map(sessions.run, [{}] * threads)} for _ in range(30)]
    assert len(opened) == len(rounds[-1]) == expected


def test_a_small_job_opens_one_session():
    barrier, opened = threading.Barrier(2), []
    sessions = Sessions(lambda: Meeting(barrier, opened), 2)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(sessions.run, [{}] * 2))
    assert len(opened) == 1
