"""The `samesay` command."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, main_thread

from samesay.cli.console import note, prepare_streams
from samesay.errors import SamesayError

__all__ = ["main"]

_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A failure is a message, never a traceback."""
    prepare_streams()
    try:
        with _tidy_termination():
            status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("SAMESAY_TRACEBACK"):
            raise
        note(f"Error: {_describe(error)}")
        return 1
    if status == _INTERRUPTED:
        note("Interrupted.")
    return status


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """End on SIGTERM or a closed terminal as on Ctrl-C, so that no half-written file stays behind."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Only the main thread may set a handler, and `nohup` has set its own.
    ours = [n for n in numbers if signal.getsignal(n) == signal.SIG_DFL and current_thread() is main_thread()]
    for number in ours:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def _run(arguments: list[str]) -> int:
    from samesay.cli.app import build_app

    try:
        # Given explicitly, arguments are safe from the expansion of * and ~ that typer does on Windows.
        build_app(arguments).main(arguments, prog_name="samesay")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    return 0


def _describe(error: Exception) -> str:
    if isinstance(error, SamesayError):
        return str(error)
    if isinstance(error, OSError):
        cause = error.strerror or error
        return f"{error.filename}: {cause}." if error.filename else f"{cause}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    return f"Unexpected {type(error).__name__}: {error}. Set SAMESAY_TRACEBACK=1 to see where."
