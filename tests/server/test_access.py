import pytest

from samesay.errors import InputError
from samesay.server import Access
from samesay.server.listening import bind

PAIR = {"left": "a", "right": "b"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "LocalHost:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"host": "localhost:8000", "origin": "http://localhost:8000"}, 200),
        ({"authorization": "Bearer whatever a client must send"}, 200),
        ({"host": "rebound.example:8000", "origin": "http://rebound.example:8000"}, 403),
        ({"host": "localhost.rebound.example"}, 403),
        ({"host": "127.0.0.1.rebound.example"}, 403),
        ({"host": "rebound.example@localhost"}, 403),
        ({"host": "[::1"}, 403),
        ({"origin": "https://elsewhere.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:8000", "origin": "http://localhost:3000"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
    ],
)
def test_only_the_servers_own_page_and_programs_may_call(shared, headers, status):
    answer = shared.post("/v1/score", json=PAIR, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_another_site_may_link_to_the_page_but_not_frame_it_or_read_metrics(shared):
    linked = {"sec-fetch-site": "cross-site"}
    assert "frame-ancestors 'none'" in shared.get("/", headers=linked).headers["content-security-policy"]
    assert shared.get("/metrics", headers=linked).status_code == 403


def test_named_hosts_and_origins_are_let_in(start):
    client = start(access=Access("key", ["Samesay.Example"], ["https://app.example/"]))
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    assert client.options("/v1/score", headers=asking | {"origin": "https://app.example"}).status_code == 200
    headers = {"host": "samesay.example:443", "origin": "https://app.example", "authorization": "bearer key"}
    answer = client.post("/v1/score", json=PAIR, headers=headers)
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, "https://app.example")
    assert (
        client.post("/v1/score", json=PAIR, headers=headers | {"origin": "https://b.example"}).status_code
        == 403
    )


def test_the_key_guards_all_but_health_and_the_pages_own_files(start):
    client = start(access=Access("key"))
    for path in ("/", "/docs", "/health", "/openapi.json", "/static/main.js"):
        assert client.get(path).status_code == 200
    assert client.get("/openapi.json").json()["security"] == [{"key": []}]
    for path in ("/metrics", "/info", "/v1/models", "/v1/indexes", "/page/models"):
        assert client.get(path).status_code == 401
    for sent in (b"", b"key", b"Basic key", b"Bearer ke", b"Bearer keyy", "Bearer 열쇠".encode()):
        for path in ("/", "/v1/score", "/page/file", "/health"):
            assert client.post(path, json=PAIR, headers={b"authorization": sent}).status_code == 401


def test_an_address_that_others_can_reach_needs_a_key():
    with pytest.raises(InputError, match="needs an API key"):
        bind("0.0.0.0", 0, Access())


def test_a_taken_port_is_named(shared):
    with pytest.raises(InputError, match=f"port {shared.address[1]}"):
        bind(*shared.address, Access())


@pytest.mark.parametrize(
    "options",
    [{"key": ""}, {"key": "a b"}, {"hosts": ["*"]}, {"origins": ["*"]}, {"origins": ["app.example"]}],
)
def test_settings_that_would_guard_nothing_are_refused(options):
    with pytest.raises(InputError):
        Access(**options)


@pytest.mark.parametrize("path", ["/static/..%2Fapp.py", "/static/%2E%2E/app.py", "/static/", "/app.py"])
def test_no_path_reaches_a_file(shared, path):
    assert shared.get(path).status_code == 404


def test_a_proxy_cannot_make_a_server_without_a_key_public(shared, start):
    forwarded = {"x-forwarded-for": "127.0.0.1"}
    assert "needs an API key" in shared.get("/v1/models", headers=forwarded).text
    assert shared.get("/health", headers=forwarded).status_code == 200
    keyed = start(access=Access("secret"))
    assert keyed.get("/v1/models", headers=forwarded | {"authorization": "Bearer secret"}).status_code == 200
