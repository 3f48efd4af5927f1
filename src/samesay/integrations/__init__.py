"""samesay inside LangChain, LlamaIndex and scikit-learn. Each class imports its library on first use."""

from importlib import import_module
from typing import Any

_HOMES = {
    "SamesayEmbeddings": "langchain",
    "SamesayReranker": "langchain",
    "SamesayEmbedding": "llamaindex",
    "SamesayRerank": "llamaindex",
    "SamesayClassifier": "sklearn",
    "SamesayVectorizer": "sklearn",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
