"""Fetching encoders, from a stand-in for the model hub on a loopback port."""

import json
import os
import shutil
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
    print(read_spec(HubSource.latest(sys.argv[1])).identity)
except ModelError as error:
    print(error)
"""
FETCHED = f"owner/toy@{'a' * 40}\n"
FILES = [
    {
        "type": "file",
        "path": path.relative_to(ENCODER).as_posix(),
        "size": path.stat().st_size,
        "oid": "b" * 40,
    }
    for path in ENCODER.rglob("*.*")
]
NAMES = [{"rfilename": file["path"]} for file in FILES]
DOWNLOAD = (
    "import sys, huggingface_hub as hub; hub.snapshot_download(sys.argv[1])"  # What `hf download` calls.
)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, path = self.server, ENCODER / self.path.split("/", 5)[-1]
        listing = json.dumps(
            FILES if "/tree/" in self.path else {"id": "owner/toy", "sha": "a" * 40, "siblings": NAMES}
        )
        hub.requests.append((self.path, self.headers["User-Agent"]))
        asks_api = self.path.startswith("/api/")
        status, code = hub.refusal or ((200, None) if asks_api or path.is_file() else (404, hub.missing))
        content = b"" if status != 200 else listing.encode() if asks_api else path.read_bytes()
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

    def fetch(name="owner/toy", code=FETCH, **settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        environment |= {"no_proxy": "127.0.0.1", **settings}
        done = subprocess.run(
            [sys.executable, "-c", code, name], env=environment, capture_output=True, text=True
        )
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
    assert all("owner/toy" in path and "torch" not in agent for path, agent in hub.requests)
    hub.requests.clear()
    assert hub.fetch() == FETCHED
    assert hub.requests == []


def test_a_cache_made_by_hf_download_needs_no_network(hub, tmp_path):
    hub.fetch(code=DOWNLOAD)
    hub.requests.clear()
    assert hub.fetch() == hub.fetch(HF_HUB_OFFLINE="1") == FETCHED
    # An old client keeps no list of the files.
    (model,) = tmp_path.glob("hub/models--*")
    shutil.rmtree(model / "trees", ignore_errors=True)
    assert "could not be downloaded" in hub.fetch(HF_HUB_OFFLINE="1")
    (model / "snapshots" / ("a" * 40) / ".gitattributes").touch()
    assert hub.fetch() == FETCHED
    assert hub.requests == []


def test_an_id_may_name_a_revision(hub):
    assert hub.fetch("owner/toy@v1.0") == FETCHED
    assert hub.requests[0][0] == "/owner/toy/resolve/v1.0/config.json"
    hub.refusal = 404, "RevisionNotFound"
    assert hub.fetch("owner/toy@v1.0") == hub.fetch(f"owner/toy@{'a' * 40}") == FETCHED
    assert "has no revision v2" in hub.fetch("owner/toy@v2")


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


@pytest.mark.parametrize("name", ["fsat", "./no/such/folder", "owner/toy@", "owner/toy@../x"])
def test_a_mistyped_model_is_named(name):
    with pytest.raises(samesay.ModelError, match=f"No model '{name}'"):
        samesay.load(name)
