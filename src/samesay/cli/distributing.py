"""`--ray`."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesay.cli.console import note
from samesay.cli.options import ModelOptions
from samesay.errors import require_extra

if TYPE_CHECKING:
    from samesay.distributed.workers import RayWorkers
    from samesay.measure import Measure

RayAddress = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="[ADDRESS]",
        help="Run on the Ray cluster at HOST:PORT or auto; with no address, on a local Ray.",
    ),
]

_NO_ADDRESS = re.compile(r"-.*|[^:]*[/\\*?].*|[A-Za-z]:[/\\].*|[^:]*\.[A-Za-z]+", re.DOTALL)


def attach_address(arguments: list[str]) -> list[str]:
    """Give a bare --ray its value, since typer has no option that may go without one.

    What follows it is its address unless it is an option, is there on the disk, or looks like a path.
    """
    end = arguments.index("--") if "--" in arguments else len(arguments)
    attached = list(arguments)
    for at, (argument, following) in enumerate(zip(arguments[:end], [*arguments[1:], "--"], strict=False)):
        if argument == "--ray" and (_NO_ADDRESS.fullmatch(following) or Path(following).exists()):
            attached[at] = "--ray=local"
    return attached


class Cluster:
    """Where a command's work runs: on the Ray at `address` or, with None, in this process."""

    def __init__(self, address: str | None, model: ModelOptions, stack: ExitStack) -> None:
        self._address, self._asked, self._stack = address, model, stack
        self._connected = False
        self.model = model if address is None else _on_cpu(model)
        """The options for this process's own copy of the model."""
        if address is not None:
            from samesay.distributed.connection import LOCAL, check_address

            require_extra("ray", "ray", "pyarrow", "pandas", "psutil")
            check_address(address)
            # A cluster may refuse us, which should not wait for the files. A local Ray should.
            if address != LOCAL:
                self._connect(address)

    def workers(self, measure: "Measure") -> "RayWorkers | None":
        """Workers that each load `measure` for themselves."""
        if self._address is None:
            return None
        self._connect(self._address)
        from samesay.distributed.workers import RayWorkers

        settings: dict[str, Any] = {"model": measure.name, **(measure.options or {})}
        options = replace(self._asked, **settings)
        return RayWorkers(measure, partial(_load, options), options.threads, options.device == "cuda")

    def _connect(self, address: str) -> None:
        from samesay.distributed.connection import connected

        if not self._connected:
            self._stack.enter_context(connected(address, note))
            self._connected = True


@contextmanager
def open_cluster(address: str | None, model: ModelOptions) -> Iterator[Cluster]:
    with ExitStack() as stack:
        yield Cluster(address, model, stack)


def _on_cpu(model: ModelOptions) -> ModelOptions:
    if model.device != "cuda":
        return model
    return replace(model, device="cpu", precision=None if model.precision == "fp16" else model.precision)


def _load(options: ModelOptions, threads: int) -> "Measure":
    return replace(options, threads=threads).load()
