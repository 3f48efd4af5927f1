"""The graph cache and the model cache."""

import os
import subprocess
import sys
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import samesay

SCORE = "import samesay, sys; print(samesay.load(sys.argv[1]).score('the dog runs', 'a cat sleeps'))"


def start(model, **environment):
    command = [sys.executable, "-c", SCORE, str(model)]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_two_processes_build_at_once(toy_folder, tmp_path):
    folder = toy_folder()
    expected = samesay.load(folder).score("the dog runs", "a cat sleeps")
    builders = [start(folder, SAMESAY_CACHE=str(tmp_path)) for _ in range(2)]
    assert [float(builder.communicate()[0]) for builder in builders] == [expected] * 2
    assert not list(tmp_path.glob("graphs/.*"))


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_graph_is_built_again(toy_folder, tmp_path, monkeypatch, kept):
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path))
    folder = toy_folder()
    expected = samesay.load(folder).score("a dog", "a cat")
    graph = max(tmp_path.glob("graphs/*"), key=lambda path: path.stat().st_size)
    whole = graph.read_bytes()
    graph.write_bytes(whole[: int(len(whole) * kept)])
    assert samesay.load(folder).score("a dog", "a cat") == expected
    assert graph.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_not_needed(toy_folder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path / "file"))
    assert 0 < samesay.load(toy_folder()).score("a dog", "a cat") < 1


@pytest.fixture
def hub(toy_folder, tmp_path):
    """A stand-in for the model hub that serves one toy model, and the requests that it got."""
    folder, requests = toy_folder(), []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            name = self.path.split("/", 5)[-1]
            found = (folder / name).is_file()
            content = (folder / name).read_bytes() if found else b""
            self.send_response(200 if found else 404)
            etag = sha256(content).hexdigest()
            self.send_header(*(("ETag", etag) if found else ("X-Error-Code", "EntryNotFound")))
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path)}, requests
    server.shutdown()
    server.server_close()


def test_a_cached_model_makes_no_request(hub):
    environment, requests = hub
    first = float(start("owner/toy", **environment).communicate()[0])
    assert any(path.endswith("model.safetensors") for path in requests)
    requests.clear()
    assert float(start("owner/toy", **environment).communicate()[0]) == first
    assert requests == []


def test_with_no_network_the_error_says_how_to_supply_the_model(hub):
    _, error = start("fast", **hub[0], HF_HUB_OFFLINE="1").communicate()
    assert "copy the folder models--sentence-transformers--paraphrase-multilingual-MiniLM-L12-v2" in error


@pytest.mark.parametrize("name", ["fsat", "./no/such/folder"])
def test_a_mistyped_model_is_named(name):
    with pytest.raises(samesay.ModelError, match=f"No model '{name}'"):
        samesay.load(name)
