"""Loops that run as plain Python until there is enough work to be worth compiling them.

Importing numba and loading its cache take longer than all else that one score needs, and compiling on
the very first run takes seconds. These loops must therefore give the same results either way.
"""

import threading
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# About a tenth of a second of plain Python.
_MOST_INTERPRETED_PRODUCTS = 300_000

_lock = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def loop(function: Callable[Arguments, Result], **options: Any) -> Callable[Arguments, Result]:
    """Let compiled code call `function`. numba's cache notices only changes to a `Kernel`'s own file."""
    _unregistered.append((function, options))
    return function


def vector_loop(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A `loop` whose sums may be taken in any order, and so in vector registers."""
    return loop(function, fastmath={"reassoc", "contract"}, forceinline=True, _nrt=False)


class Kernel(Generic[Arguments, Result]):
    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.interpreted = function
        self._compiled: Callable[Arguments, Result] | None = None
        self._products = 0

    def ready_for(self, products: int) -> Callable[Arguments, Result]:
        """The form to call for a job of about this many multiplications."""
        self._products += products
        return self.interpreted if self._products <= _MOST_INTERPRETED_PRODUCTS else self.compiled()

    def compiled(self) -> Callable[Arguments, Result]:
        with _lock:
            if self._compiled is None:
                from numba import extending

                from samesay.compiled import kernel

                while _unregistered:
                    function, options = _unregistered.pop()
                    extending.register_jitable(error_model="numpy", **options)(function)
                self._compiled = kernel(self.interpreted)
            return self._compiled
