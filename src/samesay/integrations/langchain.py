"""Embeddings and a reranker for LangChain."""

from collections.abc import Sequence
from typing import Any

from samesay.errors import require_extra
from samesay.integrations.ranking import best_passages
from samesay.models import DEFAULT_MODEL, ModelLike, resolve

require_extra("langchain", "langchain_core")

from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import Embeddings
from pydantic import Field, field_validator


class SamesayEmbeddings(Embeddings):
    """Unit vectors for a vector store. `model` is a name, a folder or a loaded model."""

    def __init__(self, model: ModelLike = DEFAULT_MODEL) -> None:
        self.model = resolve(model)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self.model.encode(texts, role="passage").tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.model.encode(text, role="query").tolist()


class SamesayReranker(BaseDocumentCompressor):
    """Keeps the `top_n` documents that best answer a query, if their `relevance` reaches `threshold`.

    Each is a copy with `relevance_score` in its metadata.
    """

    model: Any = Field(default=DEFAULT_MODEL, validate_default=True)
    top_n: int | None = Field(default=3, ge=1)
    threshold: float = Field(default=0.0, ge=0, le=1)

    _load = field_validator("model")(resolve)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Any = None
    ) -> Sequence[Document]:
        texts = [document.page_content for document in documents]
        return [
            documents[at].model_copy(
                update={"metadata": {**documents[at].metadata, "relevance_score": score}}
            )
            for at, score in best_passages(self.model, query, texts, self.top_n, self.threshold)
        ]
