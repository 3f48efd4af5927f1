"""How every loop is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `njit`, whose code releases the interpreter's lock and is cached where it can be."""

    def compile_loop(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        except RuntimeError:  # No folder can be written, as in a read-only container.
            return njit(nogil=True, error_model="numpy", **options)(function)

    return compile_loop


kernel = compiler()
