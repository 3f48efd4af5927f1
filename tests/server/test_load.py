"""Batching, the queue, the limits and stopping. The toy's "hold" keeps the model busy meanwhile."""

import json
import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import samesay
from samesay.server import limits
from samesay.server.jobs import PLACES, SMALL_REQUEST

QUEUED = "samesay_queued_requests"


@pytest.fixture
def send(toy):
    with ThreadPoolExecutor(40) as pool:
        yield lambda client, path, **body: pool.submit(client.post, path, json=body)
        toy.release.set()


def raw_request(client, path, content, length=None):
    connection = socket.create_connection(client.address)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {length or len(content)}\r\n\r\n{content}".encode())
    return connection


@pytest.fixture
def hold(send, toy, wait_until):
    def hold(client, path="/v1/score", **body):
        held = send(client, path, **(body or {"left": "hold", "right": "on"}))
        wait_until(toy.holding.is_set)
        return held

    return hold


def test_waiting_requests_share_a_run_and_each_gets_its_own_answer(start, toy, send, hold, wait_until):
    client = start()
    hold(client)
    bodies = [{"left": [f"word {n}"] * (n % 3), "right": ["word " * n] * (n % 3)} for n in range(20)]
    answers = [send(client, "/v1/score", **body) for body in bodies]
    wait_until(lambda: client.metric(QUEUED) == 21)
    toy.release.set()
    scores = [answer.result().json()["score"] for answer in answers]
    assert len(toy.calls) == 2
    assert scores == [toy.score(**body).tolist() for body in bodies]


def test_searches_in_one_batch_keep_their_own_k(start, toy, send, hold, wait_until):
    index = samesay.Index.build([f"word {number}" for number in range(9)], toy)
    client = start(indexes={"faq": index})
    hold(client, "/v1/search", query="hold")
    asked = [("word 1", 2), ("word 2", 5), ("word 3", 2)]
    answers = [send(client, "/v1/search", query=query, k=k) for query, k in asked]
    wait_until(lambda: client.metric(QUEUED) == 4)
    toy.release.set()
    for answer, (query, k) in zip(answers, asked, strict=True):
        assert answer.result().json()["hits"] == [hit.to_dict() for hit in index.search(query, k)]


def test_real_scores_do_not_depend_on_the_batch(real, fast, send):
    pairs = [(f"{n}번 버스는 {'아주 ' * (n % 5)}늦게 와요", f"Bus {n} is late") for n in range(24)]
    answers = [send(real, "/v1/score", left=left, right=right) for left, right in pairs]
    assert [answer.result().json()["score"] for answer in answers] == [fast.score(*pair) for pair in pairs]


def test_a_failure_reaches_only_its_own_request_and_no_text_is_logged(
    start, toy, send, hold, wait_until, caplog
):
    client = start()
    caplog.set_level(logging.DEBUG, "samesay")
    hold(client)
    answers = [
        send(client, "/v1/score", left=text, right="a") for text in ("a", "refuse", "crash secret", "a b")
    ]
    wait_until(lambda: client.metric(QUEUED) == 5)
    toy.release.set()
    assert [answer.result().status_code for answer in answers] == [200, 422, 500, 200]
    assert "RuntimeError in /v1/score" in caplog.text
    client.get("/secret?secret")
    assert "secret" not in caplog.text + client.get("/metrics").text + answers[2].result().text


def test_a_full_queue_says_so_in_each_format_and_recovers(start, toy, hold):
    client = start(queue=1)
    held = hold(client)
    answers = {
        path: client.post(path, json={}) for path in ("/embed", "/v1/embeddings", "/v2/rerank", "/v1/rerank")
    }
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in answers.values()} == {
        (429, "1")
    }
    assert answers["/embed"].json()["error_type"] == "Overloaded"
    assert answers["/v1/embeddings"].json()["error"]["code"] == "rate_limit_exceeded"
    assert "full" in answers["/v2/rerank"].json()["message"]
    assert "full" in answers["/v1/rerank"].json()["detail"]
    assert client.get("/health").status_code == 200
    assert 'samesay_requests_total{route="/embed",status="429"} 1.0' in client.get("/metrics").text
    toy.release.set()
    assert held.result().status_code == 200
    assert client.post("/embed", json={"inputs": "a"}).status_code == 200


def test_the_queue_is_bounded_in_bytes_too(start, hold, monkeypatch):
    monkeypatch.setattr(limits, "QUEUE_BYTES", 1_000)
    client = start()
    hold(client, left="hold", right="a" * 600)
    assert client.post("/embed", json={"inputs": "a" * 600}).status_code == 429
    assert client.post("/embed", json={"inputs": "a"}).status_code == 200


def test_a_large_request_does_not_hold_up_a_small_one(start, hold):
    client = start()
    large = hold(client, left="hold", right="a" * SMALL_REQUEST)
    assert client.post("/v1/score", json={"left": "a", "right": "a"}).json()["score"] == 1
    assert not large.done()


def test_too_large_a_body_is_refused_before_it_is_sent(shared, monkeypatch):
    with raw_request(shared, "/v1/score", "", limits.MAX_BODY_BYTES + 1) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"
    monkeypatch.setattr(limits, "MAX_BODY_BYTES", 1_000)
    unannounced = shared.post("/v1/score", content=iter([b" " * 600] * 2))
    assert (unannounced.status_code, "1,000 bytes" in unannounced.json()["detail"]) == (413, True)


def test_a_stalled_sender_takes_no_place_and_is_timed_out(start, monkeypatch):
    client = start(queue=1)
    with raw_request(client, "/v1/score", "{", 99):
        assert client.post("/embed", json={"inputs": "a"}).status_code == 200
    monkeypatch.setattr(limits, "MAX_BODY_SECONDS", 0.05)
    with raw_request(client, "/v1/score", "{", 99) as connection:
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_work_stops_when_its_client_leaves(start, toy, hold, wait_until):
    client = start()
    # More than run at once, so the last request can only be answered if these were stopped.
    for _ in range(PLACES[SMALL_REQUEST] + 1):
        with raw_request(client, "/v1/dedupe", json.dumps({"texts": ["hold"]})):
            wait_until(toy.holding.is_set)
        wait_until(lambda: not toy.holding.is_set())
    assert client.post("/v1/dedupe", json={"texts": ["a", "a"]}).json()["kept"] == [0]
    wait_until(
        lambda: (
            client.metric("samesay_requests_total", route="/v1/dedupe", status="499")
            == PLACES[SMALL_REQUEST] + 1
        )
    )

    hold(client)
    with raw_request(client, "/v1/score", json.dumps({"left": "never", "right": "run"})):
        wait_until(lambda: client.metric(QUEUED) == 2)
    wait_until(lambda: client.metric(QUEUED) == 1)
    toy.release.set()
    assert client.post("/v1/score", json={"left": "a", "right": "a"}).status_code == 200
    assert not any("never" in texts for texts in toy.calls)


LONG = "word " * 1_000
HELD_AT_LENGTH = {
    "/v1/score": {"left": "hold", "right": LONG},
    "/v1/explain": {"left": "hold", "right": LONG},
    "/v1/search": {"query": ["hold", LONG]},
    "/v1/evaluate": {"queries": ["hold"], "expected": ["word"]},
    "/v1/dedupe": {"texts": ["hold"]},
    "/v1/cluster": {"texts": ["hold"]},
    "/v1/classify": {"texts": ["hold"], "examples": ["a"], "labels": ["a"]},
    "/v1/match": {"left": ["hold"], "right": ["a"]},
    "/v1/compare": {"left": "hold", "right": "a"},
    "/v1/embeddings": {"input": ["hold", LONG]},
    "/similarity": {"inputs": {"source_sentence": "hold", "sentences": [LONG]}},
    "/rerank": {"query": "hold", "texts": [LONG]},
    "/v2/rerank": {"query": "hold", "documents": [LONG]},
    "/page/compare": {"left": "hold", "right": LONG},
}


def test_abandoned_work_stops_on_every_route(start, toy, wait_until):
    client = start(indexes={"faq": samesay.Index.build(["word"], toy)})
    for path, body in HELD_AT_LENGTH.items():
        with raw_request(client, path, json.dumps(body)):
            wait_until(toy.holding.is_set)
        wait_until(lambda: not toy.holding.is_set())


def test_small_requests_are_answered_while_every_place_for_large_jobs_is_taken(start, toy, send, wait_until):
    client, count = start(), PLACES[2_000_000] + 1
    large = [send(client, "/v1/score", **HELD_AT_LENGTH["/v1/score"]) for _ in range(count)]
    wait_until(lambda: client.metric(QUEUED) == count and len(toy.calls) == count - 1)
    body = {"texts": ["red"], "examples": ["red car", "sky"], "labels": ["car", "sky"]}
    assert client.post("/v1/classify", json=body).json()["predictions"][0]["label"] == "car"
    assert client.post("/page/compare", json={"left": "a", "right": "a"}).json()["score"] == 1
    assert not any(job.done() for job in large)


def test_stopping_finishes_the_work_in_hand(start, toy, send, hold, wait_until):
    client = start()
    answers = [hold(client), send(client, "/v1/score", left="a", right="a")]
    wait_until(lambda: client.metric(QUEUED) == 2)
    client.server.should_exit = True
    wait_until(lambda: not client.server.servers[0].is_serving())
    toy.release.set()
    assert [answer.result().json()["score"] for answer in answers] == [0, 1]
