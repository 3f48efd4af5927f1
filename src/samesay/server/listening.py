"""Taking a port, and running uvicorn on it."""

import asyncio
import socket
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any

import uvicorn
from httptools import HttpParserUpgrade, HttpRequestParser
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from samesay.errors import InputError
from samesay.server import limits
from samesay.server.access import Access

# Longer than clients and load balancers keep a connection idle, or they would reuse one as it closes.
_KEEP_ALIVE_SECONDS = 75


def bind(host: str, port: int, access: Access) -> socket.socket:
    """A socket that is not yet listening, so that a taken port fails before the models load."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if access.key is None and not ip_address(address[0]).is_loopback:
            raise InputError(
                f"Other machines can reach {host}, so the server needs an API key. "
                "Set SAMESAY_API_KEY, or give --api-key."
            )
        listener = socket.socket(family, kind, protocol)
    except (OSError, UnicodeError):
        raise InputError(f"Cannot listen on '{host}': it is not an address or a known name.") from None
    try:
        # On Windows this option would let another program take the port while we hold it.
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port."
        ) from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _ResumingParser:
    """httptools stops after the head of a request that offers an upgrade. This reads on from there."""

    def __init__(self, protocol: HttpToolsProtocol, plain_head: Callable[[], bytes]) -> None:
        self._protocol, self._plain_head = protocol, plain_head
        self._parser = protocol.parser

    def __getattr__(self, name: str) -> Any:
        return getattr(self._parser, name)

    def feed_data(self, data: bytes) -> None:
        while True:
            try:
                return self._parser.feed_data(data)
            except HttpParserUpgrade as offer:
                if self._parser.get_method() == b"CONNECT":
                    raise
                data = self._plain_head() + data[offer.args[0] :]
                self._parser = HttpRequestParser(self._protocol)


class _NoUpgrades(HttpToolsProtocol):
    """Answers in HTTP/1.1 when offered `Upgrade: h2c`, as by Java's client. uvicorn would lose the body."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.parser = _ResumingParser(self, self._plain_head)  # type: ignore[assignment]

    def on_headers_complete(self) -> None:
        if not self._offers_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self._offers_upgrade():
            super().on_message_complete()

    def _offers_upgrade(self) -> bool:
        return self.parser.should_upgrade() and self.parser.get_method() != b"CONNECT"

    def _plain_head(self) -> bytes:
        start = b"%s %s HTTP/%s" % (
            self.parser.get_method(),
            self.url,
            self.parser.get_http_version().encode(),
        )
        lines = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([start, *lines, b"", b""])


class _BoundedHeads(_NoUpgrades):
    """uvicorn's quick parser takes headers of any size, and waits for them for ever."""

    _in_head, _head_bytes = True, 0
    _expiry: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        # What a head's first read holds goes uncounted, since it may belong to the request before.
        self._head_bytes += len(data)
        super().data_received(bytes(data))
        if self.transport.is_closing():
            return
        if self._in_head and self._head_bytes > limits.MAX_HEADER_BYTES:
            self.send_400_response(f"The headers are past the limit of {limits.MAX_HEADER_BYTES:,} bytes.")
        elif self._in_head or self.cycle.response_complete:
            self._start_clock()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._in_head, self._head_bytes = True, 0

    def on_headers_complete(self) -> None:
        self._in_head = False
        self._stop_clock()
        super().on_headers_complete()

    def _start_clock(self) -> None:
        self._expiry = self._expiry or self.loop.call_later(self.timeout_keep_alive, self.transport.close)

    def _stop_clock(self) -> None:
        if self._expiry:
            self._expiry.cancel()
            self._expiry = None


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Once told to stop, it takes no new connection and finishes the requests in hand."""
    config = uvicorn.Config(
        app,
        http=_BoundedHeads,
        # An access log would record whatever a caller put in a URL.
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ws="none",
        lifespan="off",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)
