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
    from samesay.tasks.classifying import Classifier, Example, Prediction, classify
    from samesay.tasks.clustering import Clustering, cluster
    from samesay.tasks.collection import Collection
    from samesay.tasks.deduping import Deduplication, Removed, Spared, dedupe
    from samesay.tasks.index import Index
    from samesay.tasks.searching import Hit

__version__ = "0.2.0"

__all__ = [
    "Classifier",
    "Clustering",
    "Collection",
    "Deduplication",
    "Example",
    "Explanation",
    "Hit",
    "Index",
    "InputError",
    "Link",
    "Measure",
    "ModelError",
    "Prediction",
    "Removed",
    "SamesayError",
    "Span",
    "Spared",
    "classify",
    "cluster",
    "dedupe",
    "explain",
    "load",
    "score",
]

_HOMES = {
    "errors": ("InputError", "ModelError", "SamesayError"),
    "explanation": ("Explanation", "Link", "Span"),
    "measure": ("Measure",),
    "models": ("explain", "load", "score"),
    "tasks.classifying": ("Classifier", "Example", "Prediction", "classify"),
    "tasks.clustering": ("Clustering", "cluster"),
    "tasks.collection": ("Collection",),
    "tasks.deduping": ("Deduplication", "Removed", "Spared", "dedupe"),
    "tasks.index": ("Index",),
    "tasks.searching": ("Hit",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"samesay.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'samesay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
