import socket
import threading
import time
import zlib
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np
import pytest

from samesay.errors import InputError
from samesay.measure import Evidence, Measure, Thresholds
from samesay.parallel import checkpoint
from samesay.prepared import Prepared
from samesay.server import Access, Service, create_app
from samesay.server.listening import bind, make_server, url_of
from samesay.server.service import with_companions
from samesay.text import word_spans

# Generous, for a loaded machine. Nothing waits this long unless it fails.
PATIENCE = 300


class Toy(Measure):
    """The cosine of word counts. It waits at the text "hold", refuses "refuse" and breaks on "crash"."""

    name = identity = "toy"
    thresholds = Thresholds(dedupe=0.81)

    def __init__(self):
        self.calls, self.holding, self.release = [], threading.Event(), threading.Event()

    def _prepare(self, texts, progress):
        self.calls.append(list(texts))
        counts = np.zeros((len(texts), 256), np.float32)
        for row, text in enumerate(texts):
            if text == "hold":
                self.holding.set()
                try:
                    while not self.release.wait(0.01):
                        checkpoint()
                finally:
                    self.holding.clear()
            if text == "refuse":
                raise InputError("The toy refuses.")
            if text.startswith("crash"):
                raise RuntimeError(text)
            for word in text.lower().split():
                counts[row, zlib.crc32(word.encode()) % 256] += 1
        progress(len(texts))
        return Prepared({"unit": counts / np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1)}, {})

    def _compare(self, left, right, rows, columns):
        return (left.fixed["unit"][rows] * right.fixed["unit"][columns]).sum(axis=1)

    def _explain(self, left, right, prepared):
        score = self._compare(prepared, prepared, [0], [1])[0]
        return Evidence({"words": score}, [], word_spans(left), word_spans(right))

    def keys(self, prepared):
        return prepared.fixed["unit"]

    def encode(self, texts, progress=None, role=None):
        self.role = role
        return self.keys(self.prepare(texts, progress))


def _wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def _running(service, access=None, **options):
    """A client of a real server on a free loopback port. Its `server` and `metric` look inside."""
    access = access or Access()
    server = make_server(create_app(service, access, **options))
    with bind("127.0.0.1", 0, access) as listener:
        listener.listen()
        thread = threading.Thread(target=server.run, args=([listener],))
        with httpx.Client(base_url=url_of(listener), timeout=PATIENCE, trust_env=False) as client:
            client.url, client.address, client.server = url_of(listener), listener.getsockname(), server
            client.metric = lambda name, **labels: service.metrics.registry.get_sample_value(name, labels)
            thread.start()
            try:
                _wait_until(lambda: server.started)
                yield client
            finally:
                server.should_exit = True
                thread.join(PATIENCE)


@pytest.fixture(scope="session")
def wait_until():
    return _wait_until


@pytest.fixture
def toy():
    return Toy()


@pytest.fixture
def start(toy):
    """Starts a server of the test's own on `toy`, or on other measures."""
    with ExitStack() as stack:

        def start(measures=(toy,), indexes=None, **options):
            return stack.enter_context(_running(Service(measures, indexes), **options))

        yield start
        toy.release.set()


@pytest.fixture(scope="session")
def shared():
    """One server on a toy, for the tests that change nothing."""
    with _running(Service([Toy()])) as client:
        yield client


@pytest.fixture(scope="session")
def real(fast):
    with _running(Service(with_companions([fast]))) as client:
        yield client


@pytest.fixture
def only_loopback(monkeypatch):
    """Whatever a client library tries, it reaches nothing but this machine."""
    look_up = socket.getaddrinfo

    def refuse_others(host, *rest, **options):
        if host != "127.0.0.1":
            raise OSError(f"A test may not reach {host}.")
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", refuse_others)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
