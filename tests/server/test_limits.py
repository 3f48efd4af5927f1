"""Limits that must bite before a request is parsed, or before its answer is written."""

import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay import Index
from samesay.server import limits, listening
from samesay.server.bodies import check_json_size
from samesay.server.refusals import Refusal

JSON = {"content-type": "application/json"}
marks = st.text('[]{},"\\:가', max_size=12)
values = st.recursive(marks | st.none(), lambda inner: st.lists(inner) | st.dictionaries(marks, inner))


def containers(value):
    if not isinstance(value, list | dict):
        return 0
    return 1 + sum(map(containers, value.values() if isinstance(value, dict) else value))


@given(values, st.integers(0, 4), st.booleans())
def test_marks_inside_texts_are_not_counted(value, most, escaped):
    body = json.dumps(value, ensure_ascii=escaped).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_JSON_CONTAINERS", most)
        if containers(value) <= most:
            check_json_size(body)
        else:
            with pytest.raises(Refusal):
                check_json_size(body)


@pytest.mark.parametrize("item", [b"[]", b"{}", b"0", b'""'])
def test_millions_of_small_values_are_refused_unparsed(shared, item):
    answer = shared.post("/v1/score", content=b'{"left":[' + (item + b",") * 4_000_000, headers=JSON)
    assert answer.status_code == 422 and "JSON values" in answer.text


def test_the_largest_requests_pass_that_check():
    most = limits.MAX_TEXTS
    check_json_size(
        json.dumps({name: ["a, [b]"] * most for name in ("texts", "examples", "labels")}).encode()
    )
    check_json_size(json.dumps({"documents": [{"text": '"a", {b}', "id": 1}] * most}).encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"left": "환불", "right": "배송"}'.encode("cp949"), "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"1" * 5_000, "too many digits"),
    ],
    ids=["cp949", "deep", "digits"],
)
def test_an_unreadable_body_has_its_cause_named(shared, content, cause):
    answer = shared.post("/v1/score", content=content, headers=JSON)
    assert answer.status_code == 400 and cause in answer.text


def test_endless_headers_are_cut_off(shared):
    assert shared.get("/health", headers={"cookie": "x" * 60_000}).status_code == 200
    with socket.create_connection(shared.address) as client, pytest.raises(ConnectionError):
        client.sendall(b"GET /health HTTP/1.1\r\nCookie: ")
        for _ in range(1000):
            client.sendall(b"x" * 65_536)


@pytest.mark.parametrize("sent", [b"", b"GET /health HTTP/1.1\r\nHo"])
def test_a_connection_that_never_asks_is_closed(start, monkeypatch, sent):
    monkeypatch.setattr(listening, "_KEEP_ALIVE_SECONDS", 0.1)
    with socket.create_connection(start().address, timeout=300) as client:
        client.sendall(sent)
        assert client.recv(1) == b""


def test_an_answer_cannot_repeat_long_stored_texts_without_end(start, toy, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ECHOED_CHARACTERS", 10_000)
    index = Index.build(["red car", "blue bus"], toy, records=[{"answer": "x" * 1_000}, {}])
    client = start(indexes={"faq": index})

    def search(query):
        return client.post("/v1/search", json={"query": [query] * 20, "k": 1})

    assert search("blue bus").status_code == 200
    assert "the limit is 10,000" in search("red car").text
