"""Drawing explanations in a terminal, a notebook and a page.

Names are imported on first use, so that a command that only needs `printable` does not load rich.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samesay.drawing.page import explanation_fragment, explanation_page
    from samesay.drawing.terminal import explanation_renderable, explanation_text

__all__ = ["explanation_fragment", "explanation_page", "explanation_renderable", "explanation_text"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "page" if name in ("explanation_fragment", "explanation_page") else "terminal"
    return getattr(import_module(f"{__name__}.{module}"), name)
