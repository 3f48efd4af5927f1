"""Fetching encoders, from a stand-in for the model hub on a loopback port."""

import os
import socket
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import samesay

(ENCODER,) = (Path(__file__).parents[1] / "meaning/format-1").glob("*/encoder")
FETCH = """
import sys
from samesay import ModelError
from samesay.encoders.source import HubSource
from samesay.encoders.spec import read_spec
try:
    print(read_spec(HubSource.latest("owner/toy")).identity)
except ModelError as error:
    print(error)
"""
FETCHED = f"owner/toy@{'a' * 40}\n"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, path = self.server, ENCODER / self.path.split("/", 5)[-1]
        hub.requests.append((self.path, self.headers["User-Agent"]))
        status, code = hub.refusal or ((200, None) if path.is_file() else (404, hub.missing))
        content = path.read_bytes() if status == 200 else b""
        self.send_response(status)
        headers = {
            "ETag": sha256(content).hexdigest(),
            "X-Repo-Commit": "a" * 40,
            "Content-Length": len(content),
        }
        for name, value in (headers | ({"X-Error-Code": code} if code else {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Hub)
    server.requests, server.refusal, server.missing = [], None, "EntryNotFound"

    def fetch(**settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        environment |= {"no_proxy": "127.0.0.1", **settings}
        done = subprocess.run([sys.executable, "-c", FETCH], env=environment, capture_output=True, text=True)
        assert done.returncode == 0 and "Retry" not in done.stderr, done.stderr
        return done.stdout

    server.fetch = fetch
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("missing", ["EntryNotFound", None], ids=["hub", "mirror"])
def test_a_download_reports_nothing_and_a_cached_model_makes_no_request(hub, missing):
    hub.missing = missing
    assert hub.fetch() == FETCHED
    assert all("/resolve/" in path and "torch" not in agent for path, agent in hub.requests)
    hub.requests.clear()
    assert hub.fetch() == FETCHED
    assert hub.requests == []


def test_with_no_network_the_error_comes_at_once_and_says_how_to_supply_the_model(hub):
    assert "bring that whole folder here" in hub.fetch(HF_HUB_OFFLINE="1")
    assert hub.requests == []
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "bring that whole folder here" in hub.fetch(
            HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}"
        )


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((401, "GatedRepo"), "is gated"),
        ((404, "RepoNotFound"), "no such model"),
        ((404, None), "no such model"),
        ((403, None), "HTTP status 403"),
    ],
)
def test_a_refusal_is_named_and_not_remembered(hub, refusal, message):
    hub.refusal = refusal
    assert message in hub.fetch()
    hub.refusal = None
    assert hub.fetch() == FETCHED


@pytest.mark.parametrize("name", ["fsat", "./no/such/folder"])
def test_a_mistyped_model_is_named(name):
    with pytest.raises(samesay.ModelError, match=f"No model '{name}'"):
        samesay.load(name)
