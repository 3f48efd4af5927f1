"""Taking a port, and running uvicorn on it."""

import socket
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from samesay.errors import InputError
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


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Once told to stop, it takes no new connection and finishes the requests in hand."""
    config = uvicorn.Config(
        app,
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
