"""Reporting on long work that goes through several stages."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from samesay.measure import Progress, ignore_progress

Stage = Callable[[str, int | None], AbstractContextManager[Progress]]
"""Opens a stage, given its name and its number of steps if known, and yields what counts them off."""


def unseen(name: str, steps: int | None) -> AbstractContextManager[Progress]:
    return nullcontext(ignore_progress)
