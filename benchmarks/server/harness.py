"""Starting servers on loopback, and a client light enough not to be what is measured."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from samesay.files.columns import find_pair
from samesay.files.reading import read_table

DATA = Path(__file__).parents[3] / "shared" / "data"
HOST = "127.0.0.1"


def read_pairs(name):
    table = read_table(DATA / name)
    return list(zip(*map(table.texts, find_pair(table)), strict=True))


def samesay_server(*options):
    return server(["-m", "samesay", "serve", *options, "--port"])


@contextmanager
def server(arguments):
    """Run Python with these arguments and a free port. Yields the port and the process id once it listens."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, *arguments, str(port)]) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    raise SystemExit("The server did not start.")
                time.sleep(0.2)
            yield port, process.pid
        finally:
            process.terminate()


def _listens(port):
    with suppress(ConnectionError), socket.create_connection((HOST, port)):
        return True
    return False


def request(path, body, headers="", length=None):
    content = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    head = (
        f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n{headers}"
        f"Content-Length: {length or len(content)}\r\n\r\n"
    )
    return head.encode() + content


class Connection:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def ask(self, message, parse=True):
        """The status and the body."""
        self.writer.write(message)
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        length = int(head.partition(b"content-length:")[2].split()[0])
        body = await self.reader.readexactly(length)
        return int(head[9:12]), json.loads(body) if parse else body


@asynccontextmanager
async def connect(port):
    reader, writer = await asyncio.open_connection(HOST, port)
    try:
        yield Connection(reader, writer)
    finally:
        writer.close()
