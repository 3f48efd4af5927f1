"""How alike two sentences are, and why.

Names are imported on first use, so that `import samesay` loads no runtime.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samesay.errors import InputError, ModelError, SamesayError
    from samesay.explanation import Explanation, Link, Span
    from samesay.measure import Measure
    from samesay.models import explain, load, score

__version__ = "0.1.0"

__all__ = [
    "Explanation",
    "InputError",
    "Link",
    "Measure",
    "ModelError",
    "SamesayError",
    "Span",
    "explain",
    "load",
    "score",
]

_HOMES = {
    "errors": ("InputError", "ModelError", "SamesayError"),
    "explanation": ("Explanation", "Link", "Span"),
    "measure": ("Measure",),
    "models": ("explain", "load", "score"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"samesay.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'samesay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
