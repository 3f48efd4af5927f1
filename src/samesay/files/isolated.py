"""Running a decoder in a process of its own, with its memory and time capped.

The Parquet and workbook libraries allot whatever memory a file asks for, and abort their whole process
when they cannot have it or meet some kinds of damage.
"""

import io
import json
import os
import pickle
import pkgutil
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from typing import IO, Any, cast

from samesay.errors import InputError

_LEAST_MEMORY, _MEMORY_PER_BYTE = 2_000_000_000, 10
_LEAST_SECONDS, _BYTES_PER_SECOND = 60, 10_000


class DecoderError(Exception):
    """The decoder could not make sense of the file."""


def isolated(
    decode: Callable[..., Iterable[Any]], stream: IO[bytes], *arguments: Any, unpacked: int = 0
) -> Generator[Any, None, None]:
    """What `decode(stream, *arguments)` yields. Its allowance grows with the file's `unpacked` size."""
    # Imported here, so that the child starts without them.
    from subprocess import PIPE, Popen
    from tempfile import TemporaryFile

    from samesay.files.sources import spooled

    with ExitStack() as stack:
        if not isinstance(stream, io.BufferedReader | io.BufferedRandom):
            stream.seek(0)
            stream = stack.enter_context(spooled(stream))
        size = max(unpacked, os.fstat(stream.fileno()).st_size)
        job = json.dumps([f"{decode.__module__}:{decode.__name__}", size, arguments])
        paths = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "RUST_BACKTRACE": "0"}
        errors = stack.enter_context(TemporaryFile())
        command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", job]
        child = Popen(command, stdin=stream, stdout=PIPE, stderr=errors, env=os.environ | paths)
        stack.enter_context(child)
        stack.callback(child.kill)
        output = cast(io.BufferedReader, child.stdout)
        while output.peek(1):
            try:
                item = pickle.load(output)
            except (EOFError, pickle.UnpicklingError):
                raise DecoderError("its decoder was cut off.") from None
            if isinstance(item, Exception):
                raise item
            yield item
        if child.wait():
            errors.seek(0)
            if b"memory allocation" in errors.read(10_000):
                raise MemoryError
            raise DecoderError("it cannot be decoded.")


def _serve() -> None:
    decoder, size, arguments = json.loads(sys.argv[1])
    if sys.platform != "win32":
        import resource

        for kind, most in (
            (resource.RLIMIT_AS, _LEAST_MEMORY + size * _MEMORY_PER_BYTE),
            (resource.RLIMIT_CPU, _LEAST_SECONDS + size // _BYTES_PER_SECOND),
            (resource.RLIMIT_CORE, 0),
        ):
            soft, hard = resource.getrlimit(kind)
            if soft == resource.RLIM_INFINITY or most < soft:
                with suppress(ValueError):  # macOS refuses some caps on memory.
                    resource.setrlimit(kind, (most, hard))
    sys.stdin.buffer.seek(0)
    try:
        for item in pkgutil.resolve_name(decoder)(sys.stdin.buffer, *arguments):
            pickle.dump(item, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except (InputError, MemoryError) as error:
        pickle.dump(error, sys.stdout.buffer)
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        pickle.dump(DecoderError(f"{error!s:.200}"), sys.stdout.buffer)
