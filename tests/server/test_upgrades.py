"""Java's client and `curl --http2` offer to change protocol, with the body of their first request."""

import json
import shutil
import socket
import subprocess
from http.client import HTTPResponse

import pytest

BODY = json.dumps({"left": "red car", "right": "red car"}).encode()
HEAD = (
    b"POST /v1/score HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQAAP__\r\n"
)
WHOLE = HEAD + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


@pytest.mark.parametrize("request_", [WHOLE, CHUNKED], ids=["whole", "chunked"])
@pytest.mark.parametrize("cut", [0, len(HEAD) - 30, -len(BODY), -5])
def test_the_offer_is_declined_and_the_body_is_read(shared, request_, cut):
    with socket.create_connection(shared.address, timeout=300) as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for _ in range(2):
            client.sendall(request_[:cut])
            shared.get("/health")  # By now the server has read the first part.
            client.sendall(request_[cut:])
            answer = HTTPResponse(client)
            answer.begin()
            assert json.load(answer) == {"model": "toy", "score": 1}


@pytest.mark.skipif(shutil.which("curl") is None, reason="needs curl")
def test_curl(shared):
    options = ["-sS", "--http2", "--noproxy", "*", "-H", "Content-Type: application/json", "-d", BODY]
    answer = subprocess.run(["curl", *options, f"{shared.url}/v1/score"], capture_output=True, check=True)
    assert json.loads(answer.stdout)["score"] == 1
