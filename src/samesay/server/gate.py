"""What every request passes through: access, the limits, the bounded queue, counting and the log."""

import asyncio
import logging
import time
import traceback
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samesay.server import limits
from samesay.server.access import Access
from samesay.server.bodies import check_json_size, mend_surrogates
from samesay.server.metrics import Metrics
from samesay.server.refusals import Refusal

_CLIENT_LEFT = 499
_POLICY = b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]

_log = logging.getLogger("samesay.server")


@dataclass(slots=True)
class _Reply:
    """An ASGI `send` that adds our headers and remembers the status."""

    send: Send
    status: int | None = None

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            message["headers"] = [*message["headers"], *_HEADERS]
        await self.send(message)


class Gate:
    """Only POST requests do work, so only they queue: health and metrics answer under any load."""

    def __init__(
        self,
        app: ASGIApp,
        access: Access,
        metrics: Metrics,
        queue: int,
        routes: Collection[str],
        public: Collection[str],
        not_json: Collection[str],
    ) -> None:
        self._app, self._access, self._metrics, self._queue = app, access, metrics, queue
        self._routes, self._public, self._not_json = routes, public, not_json
        self._requests = self._bytes = 0
        metrics.queued.set_function(lambda: self._requests)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, path, reply = time.perf_counter(), scope["path"], _Reply(send)
        route = path if path in self._routes else "other"
        try:
            headers = Headers(scope=scope)
            self._access.check(headers, public=scope["method"] in ("GET", "HEAD") and path in self._public)
            if scope["method"] == "POST":
                await self._queued(scope, receive, reply, int(headers.get("content-length", 0)))
            else:
                await self._app(scope, receive, reply)
        except Refusal as refusal:
            await refusal.response(path)(scope, receive, reply)
        except ClientDisconnect:
            pass
        except asyncio.CancelledError:
            # A second Ctrl+C. The request's task ends here in any case.
            if reply.status is None:
                await Refusal(503, "The server was stopped.").response(path)(scope, receive, reply)
        except Exception as error:
            # An error's message may quote a user's text, so the log gets its type and place alone.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s in %s\n%s", type(error).__name__, route, frames.rstrip())
            if reply.status is None:
                await Refusal(500, "The server failed; its log says where.").response(path)(
                    scope, receive, reply
                )
        self._metrics.requests.labels(route, reply.status or _CLIENT_LEFT).inc()
        self._metrics.seconds.labels(route).observe(time.perf_counter() - started)

    async def _queued(self, scope: Scope, receive: Receive, send: Send, declared: int) -> None:
        """A request takes a place only once it is whole, so slow senders cannot fill the queue."""
        self._check_room(declared, declared)
        chunks: list[bytes] = []
        size, more = 0, True
        deadline = asyncio.get_running_loop().time() + limits.MAX_BODY_SECONDS
        try:
            while more:
                chunk, more = await _next_chunk(receive, deadline)
                self._check_room(size + len(chunk), len(chunk))
                chunks.append(chunk)
                size += len(chunk)
                self._bytes += len(chunk)
            chunks[:] = [b"".join(chunks)]
            if scope["path"] not in self._not_json:
                check_json_size(chunks[0])
                chunks[0] = mend_surrogates(chunks[0])
            self._requests += 1
            try:
                await self._until_client_leaves(scope, chunks, receive, send)
            finally:
                self._requests -= 1
        finally:
            self._bytes -= size

    def _check_room(self, size: int, arriving: int) -> None:
        if size > limits.MAX_BODY_BYTES:
            raise Refusal(413, f"The request is larger than the limit of {limits.MAX_BODY_BYTES:,} bytes.")
        if self._requests >= self._queue or self._bytes + arriving > limits.QUEUE_BYTES:
            raise Refusal(429, "The server's queue is full. Try again shortly.")

    async def _until_client_leaves(
        self, scope: Scope, chunks: list[bytes], receive: Receive, send: Send
    ) -> None:
        async def replay() -> Message:
            return {"type": "http.request", "body": chunks.pop() if chunks else b""}

        async def watch() -> None:
            # After the body, the only message that can come is that the client has gone.
            await receive()
            work.reschedule(0)

        with suppress(TimeoutError):
            async with asyncio.timeout(None) as work:
                watcher = asyncio.create_task(watch())
                try:
                    await self._app(scope, replay, send)
                finally:
                    watcher.cancel()


async def _next_chunk(receive: Receive, deadline: float) -> tuple[bytes, bool]:
    try:
        async with asyncio.timeout_at(deadline):
            message = await receive()
    except TimeoutError:
        raise Refusal(408, f"The body took over {limits.MAX_BODY_SECONDS} seconds to arrive.") from None
    if message["type"] == "http.disconnect":
        raise ClientDisconnect
    return message.get("body", b""), message.get("more_body", False)
