"""`samesay serve`: the HTTP API and the page."""

import gc
import signal
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.console import note, say_json
from samesay.cli.options import Json, ModelOptions


@dataclass(frozen=True)
class NetworkOptions:
    """Where to listen, and whom to answer."""

    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="Any but a loopback address needs an API key.")
    ] = "127.0.0.1"
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65_535, help="0 takes any free port.")
    ] = 8000
    api_key: Annotated[
        str | None,
        typer.Option(
            "--api-key",
            metavar="KEY",
            envvar="SAMESAY_API_KEY",
            help="What callers must send. Prefer the variable: other users can read a command line.",
        ),
    ] = None
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host", metavar="NAME", help="A name that callers reach the server by. Repeatable."
        ),
    ] = None
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-origin", metavar="URL", help="A site whose pages may call the server. Repeatable."
        ),
    ] = None
    queue: Annotated[
        int | None,
        typer.Option("--queue", metavar="N", min=1, help="The most requests in hand; more get 429."),
    ] = None


def command(
    model: ModelOptions,
    network: NetworkOptions,
    also: Annotated[
        list[str] | None,
        typer.Option("--also", metavar="NAME", help="Another model that requests may name. Repeatable."),
    ] = None,
    index: Annotated[
        list[Path] | None,
        typer.Option(
            "--index", metavar="FOLDER", help="A saved index to search, under its name. Repeatable."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Serve the HTTP API, and a page that shows why two sentences match."""
    from samesay.server import Access, Service, create_app, limits
    from samesay.server.indexes import open_indexes
    from samesay.server.listening import bind, make_server, url_of
    from samesay.server.service import with_companions

    access = Access(network.api_key, [network.host, *(network.allow_host or [])], network.allow_origin or [])
    with bind(network.host, network.port, access) as listener:
        note("Loading the models...")
        others = [replace(model, model=name, method=None).load() for name in also or []]
        measures = with_companions([model.load(), *others], model.threads)
        service = Service(measures, open_indexes(index or [], measures, model.threads, model.device))
        service.warm_up()
        server = make_server(create_app(service, access, network.queue or limits.QUEUE_REQUESTS))
        # uvicorn raises the signal again once it has stopped. A clean stop is a success.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        # The model's threads take the interpreter's lock between runs, and must not wait 5 ms for it.
        sys.setswitchinterval(0.0002)
        # Otherwise each large request makes the collector walk the models and indexes, and all must wait.
        gc.freeze()
        listener.listen()
        url = url_of(listener)
        note(f"Serving {', '.join(service.models)} at {url} (API reference: {url}/docs). Ctrl+C stops.")
        if json:
            say_json({"url": url, "models": list(service.models)})
            sys.stdout.flush()
        server.run([listener])
