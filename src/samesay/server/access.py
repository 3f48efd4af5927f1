"""Who may call: the Host and Origin checks, and the API key."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from samesay.errors import InputError
from samesay.server.refusals import Refusal

_FORWARDING = ("forwarded", "x-forwarded-for", "x-real-ip")


class Access:
    """By default: no key, no name but `localhost`, no proxy, and no page but the server's own."""

    def __init__(
        self, key: str | None = None, hosts: Iterable[str] = (), origins: Iterable[str] = ()
    ) -> None:
        if key is not None and not (key.isascii() and key.isprintable() and key and " " not in key):
            raise InputError("An API key is made of ASCII letters, digits and marks, with no spaces.")
        self.key = key
        self.hosts = {"localhost", *map(_checked_host, hosts)}
        self.origins = [_checked_origin(origin) for origin in origins]

    def check(self, headers: Headers, public: bool) -> None:
        """Raise a `Refusal` unless the caller may go on. `public` things need no key and may be linked to."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = _host_name(host)
        # A browser always sends a Host; some health checks do not.
        # Another site can point its own name at this machine, but cannot be served from a bare address of it.
        if host and name not in self.hosts and not _is_address(name):
            raise Refusal(
                403, "The server does not go by this Host. To add a name, start it with --allow-host."
            )
        if origin is not None:
            foreign = origin not in self.origins and origin not in (f"http://{host}", f"https://{host}")
        else:
            foreign = not public and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign:
            raise Refusal(
                403, "Other sites may not call the server. To add one, start it with --allow-origin."
            )
        if self.key is None and not public and any(name in headers for name in _FORWARDING):
            raise Refusal(
                403,
                "A proxy has passed this on, so the server needs an API key. Set SAMESAY_API_KEY.",
            )
        if self.key is not None and not public:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self.key.encode()):
                raise Refusal(401, "The API key is missing or wrong. Send it as Authorization: Bearer KEY.")


def _host_name(host: str) -> str:
    """A Host header without its port, or nothing if it holds more than a name and a port."""
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        if parts.netloc == host and "@" not in host:
            return parts.hostname or ""
    return ""


@lru_cache(16)
def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return ip_address(name) is not None
    return False


def _checked_host(host: str) -> str:
    name = host if _is_address(host) else _host_name(host)
    if not name or "*" in name:
        raise InputError(f"A host is one name, such as samesay.example.com, not {host!r}.")
    return name


def _checked_origin(origin: str) -> str:
    scheme, _, host = origin.lower().removesuffix("/").partition("://")
    if not _host_name(host) or "*" in host:
        raise InputError(
            f"An origin is one scheme and host, such as https://app.example.com, not {origin!r}."
        )
    return f"{scheme}://{host}"
