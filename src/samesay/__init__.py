"""How alike two sentences are, and why.

Names are imported on first use, so that `import samesay` loads no runtime.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samesay.blend import Blend
    from samesay.errors import InputError, ModelError, SamesayError
    from samesay.evaluation import evaluate
    from samesay.explanation import Explanation
    from samesay.language.differing import differences
    from samesay.measure import Evidence, Match, Measure, Progress, Thresholds
    from samesay.models import explain, load, score
    from samesay.prepared import Prepared, Ragged
    from samesay.spans import Difference, Link, Span
    from samesay.tasks.classifying import Classifier, Example, Prediction, classify
    from samesay.tasks.clustering import Clustering, cluster
    from samesay.tasks.collection import Collection
    from samesay.tasks.deduping import Deduplication, Removed, Spared, dedupe
    from samesay.tasks.documents import Comparison, SentenceLink, compare_documents
    from samesay.tasks.index import Index
    from samesay.tasks.index_evaluation import IndexEvaluation, evaluate_index
    from samesay.tasks.matching import Doubtful, Matching, match
    from samesay.tasks.searching import Hit

__version__ = "0.3.0"

__all__ = [
    "Blend",
    "Classifier",
    "Clustering",
    "Collection",
    "Comparison",
    "Deduplication",
    "Difference",
    "Doubtful",
    "Evidence",
    "Example",
    "Explanation",
    "Hit",
    "Index",
    "IndexEvaluation",
    "InputError",
    "Link",
    "Match",
    "Matching",
    "Measure",
    "ModelError",
    "Prediction",
    "Prepared",
    "Progress",
    "Ragged",
    "Removed",
    "SamesayError",
    "SentenceLink",
    "Span",
    "Spared",
    "Thresholds",
    "classify",
    "cluster",
    "compare_documents",
    "dedupe",
    "differences",
    "evaluate",
    "evaluate_index",
    "explain",
    "load",
    "match",
    "score",
]

_HOMES = {
    "blend": ("Blend",),
    "errors": ("InputError", "ModelError", "SamesayError"),
    "evaluation": ("evaluate",),
    "explanation": ("Explanation",),
    "language.differing": ("differences",),
    "measure": ("Evidence", "Match", "Measure", "Progress", "Thresholds"),
    "models": ("explain", "load", "score"),
    "prepared": ("Prepared", "Ragged"),
    "spans": ("Difference", "Link", "Span"),
    "tasks.classifying": ("Classifier", "Example", "Prediction", "classify"),
    "tasks.clustering": ("Clustering", "cluster"),
    "tasks.collection": ("Collection",),
    "tasks.deduping": ("Deduplication", "Removed", "Spared", "dedupe"),
    "tasks.documents": ("Comparison", "SentenceLink", "compare_documents"),
    "tasks.index": ("Index",),
    "tasks.index_evaluation": ("IndexEvaluation", "evaluate_index"),
    "tasks.matching": ("Doubtful", "Matching", "match"),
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
