"""Results go to standard output; notes, progress and errors go to standard error."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from samesay.drawing.printable import printable, printable_json


def prepare_streams() -> None:
    """Write UTF-8 whatever the locale, except to a terminal that has a real encoding of its own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding.lower() not in ("ascii", "ansi_x3.4-1968")
            stream.reconfigure(encoding=stream.encoding if own else "utf-8", errors="backslashreplace")


def say(text: str) -> None:
    """Print a result as plain text."""
    sys.stdout.write(printable(text, lines=True) + "\n")


def say_json(value: Any) -> None:
    """Print a result as one line of JSON."""
    sys.stdout.write(printable_json(json.dumps(value, ensure_ascii=False, allow_nan=False)) + "\n")


def show(*renderables: Any) -> None:
    """Print results with rich. Strings are never markup; pass users' text through `printable` first."""
    from rich.console import Console
    from rich.protocol import rich_cast
    from rich.text import Text

    console = Console(markup=False, emoji=False, highlight=False)
    for renderable in map(rich_cast, renderables):
        # Lines of text are left for the terminal to wrap, so that a pipe gets them whole.
        console.print(renderable, soft_wrap=isinstance(renderable, Text))


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    sys.stderr.write(printable(text, lines=True) + "\n")


@contextmanager
def progress_bar(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each count of finished items. Only a terminal shows the bar."""
    if not sys.stderr.isatty():
        yield lambda count: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda count: bar.advance(task, count)
