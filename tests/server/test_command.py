import json
import os
import subprocess
import sys

import httpx

import samesay
from samesay.cli import main


def test_serve_answers_logs_no_text_and_stops_cleanly(tmp_path):
    samesay.Index.build(["Where is the bank?", "I love it"], "structure").save(tmp_path / "faq")
    options = ["--model", "structure", "--index", tmp_path / "faq", "--port", "0", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "samesay", "serve", *options],
        env=os.environ | {"SAMESAY_API_KEY": "hush"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                assert client.get("/info?secret").status_code == 401
                client.headers["authorization"] = "Bearer hush"
                assert client.post("/v1/score", json={"left": "secret"}).status_code == 422
                found = client.post("/v1/search", json={"query": "Where is the secret?"}).json()
        finally:
            process.terminate()
        log = "".join(process.communicate())
    assert url.startswith("http://127.0.0.1:")
    assert (found["index"], found["hits"][0]["text"]) == ("faq", "Where is the bank?")
    assert process.returncode == 0
    assert log.splitlines()[1:] == [
        f"Serving structure, instant at {url} (API reference: {url}/docs). Ctrl+C stops."
    ]


def test_serve_refuses_an_open_address_without_a_key(capsys, monkeypatch):
    monkeypatch.setenv("SAMESAY_API_KEY", "")
    assert main(["serve", "--host", "0.0.0.0"]) == 1
    assert "SAMESAY_API_KEY" in capsys.readouterr().err
