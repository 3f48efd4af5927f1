"""How every loop is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any]) -> Any:
    """A decorator like `njit`, whose code releases the interpreter's lock and is cached where it can be."""
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:  # No folder can be written, as in a read-only container.
        return njit(nogil=True, error_model="numpy")(function)
