"""Joining a Ray cluster, or starting a Ray that only this process can reach."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from samesay.errors import InputError, SamesayError
from samesay.parallel import thread_count

LOCAL = "local"

_PATIENCE_SECONDS = 10

# Ray reads these as it is imported.
SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Whatever its name says, this holds on Linux too: the address of this machine is 127.0.0.1, and Ray
    # does not open a socket towards 8.8.8.8 to find another. On a cluster, the node's own address is used.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would copy the working folder, with its data, to every worker.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Ray's core writes to the terminal otherwise, also of what is no fault.
_QUIET = {"RAY_BACKEND_LOG_LEVEL": "fatal", "GRPC_VERBOSITY": "NONE"}
# With Ray's own limits, a wrong address takes minutes to fail.
_IMPATIENCE = {
    "RAY_gcs_server_port_wait_time_s": "1",
    "RAY_py_gcs_connect_timeout_s": str(_PATIENCE_SECONDS // 2),
    "RAY_gcs_server_request_timeout_seconds": str(_PATIENCE_SECONDS),
}


def check_address(address: str) -> None:
    """Refuse at once what is no address, or has nothing behind it."""
    if address in (LOCAL, "auto"):
        return
    if "://" in address:
        raise InputError(
            f"Ray Data cannot run through {address}. On a node of the cluster, or in `ray job submit`, "
            "give --ray auto or the head's HOST:PORT."
        )
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        raise InputError(f"A Ray address is auto or HOST:PORT, such as 10.0.0.5:6379, not '{address}'.")
    try:
        socket.create_connection((host, port), _PATIENCE_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"No Ray answers at {address}: {getattr(error, 'strerror', 0) or error}.") from None


@contextmanager
def connected(address: str, tell: Callable[[str], None]) -> Iterator[None]:
    """Ray for the length of the block. A local one ends with it, or with this process if that is killed.

    `tell` hears of events such as a worker's death, once for each kind.
    """
    if address == LOCAL:
        # A token for this run alone keeps out the machine's other users, and leaves no file in ~/.ray.
        token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        environment = _QUIET | dict(os.environ) | token
    else:
        environment = _QUIET | _IMPATIENCE | dict(os.environ)
    tell_once = cache(tell)

    def report(event: dict[str, Any], **_: Any) -> None:
        for line in event["lines"]:
            if not line.startswith("Task "):  # It is retried, or its failure ends the job with an error.
                tell_once(f"Ray: {gist(line).partition('. ')[0].rstrip('.')}.")

    # Whatever `log_to_driver` says, Ray would print these events on standard output, among the results.
    with (
        patch.dict(os.environ, environment | SETTINGS),
        patch("ray._private.worker.print_to_stdstream", report),
        _ending_ray(),
    ):
        with _muted():
            if address == LOCAL:
                _start()
            else:
                _join(address)
        yield


@contextmanager
def _ending_ray() -> Iterator[None]:
    """Ray's agents outlive by a minute a node that was slow to stop, or was interrupted as it started."""
    import psutil
    import ray

    earlier = set(psutil.Process().children(recursive=True))
    try:
        yield
    finally:
        started = set(psutil.Process().children(recursive=True)) - earlier
        try:
            ray.shutdown(wait_for_processes=True)
        finally:
            for process in started:
                with suppress(psutil.Error):
                    process.kill()


def without_api_server() -> AbstractContextManager[Any]:
    """Keep a head node from starting its API server, for which Ray has no setting.

    Even with the dashboard and usage reporting off, that process asks the metadata services of three
    clouds which of them it runs on. Ray Data does not need it.
    """
    return patch("ray._private.node.Node.start_api_server")


@contextmanager
def _muted() -> Iterator[None]:
    """Drop what Ray's core prints as it starts. The processes that it starts stay mute for good."""
    sys.stdout.flush()
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with Path(os.devnull).open("wb") as nowhere:
            for stream in kept:
                os.dup2(nowhere.fileno(), stream)
        yield
    finally:
        sys.stdout.flush()
        for stream, copy in kept.items():
            os.dup2(copy, stream)
            os.close(copy)


def _start() -> None:
    try:
        with without_api_server():
            # Finding a TPU would send Ray to a metadata service too.
            _init(LOCAL, num_cpus=thread_count(), resources={"TPU": 0}, include_dashboard=False)
    except Exception as error:
        raise SamesayError(f"Cannot start a local Ray: {gist(error)}") from error


def _join(address: str) -> None:
    from ray.exceptions import AuthenticationError

    try:
        _init(address)
    except AuthenticationError as error:
        raise InputError(f"Cannot join the Ray at {address}: {error}") from error
    except Exception as error:  # Ray raises ConnectionError, RuntimeError, ValueError and its own.
        raise InputError(
            f"Cannot join the Ray at {address}: {gist(error.__cause__ or error)} The address is the one that "
            "`ray start --head` printed, and samesay must run on a node of that cluster."
        ) from error


def _init(address: str, **options: Any) -> None:
    import ray

    ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL, **options)


def gist(error: BaseException | str) -> str:
    """The line that names the cause, from a message in which Ray may have put whole tracebacks."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line[0].isspace()]
    traced = "Traceback (most recent call last)" in str(error) or 'File "' in str(error)
    return f"{(lines or [type(error).__name__])[-1 if traced else 0].rstrip('. '):.400}."
