"""Embeddings and a reranker for LlamaIndex."""

import asyncio
from typing import Any

from samesay.errors import InputError, require_extra
from samesay.integrations.ranking import best_passages
from samesay.measure import Measure
from samesay.models import DEFAULT_MODEL, ModelLike, resolve

require_extra("llamaindex", "llama_index")

from llama_index.core.base.embeddings.base import BaseEmbedding
from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from pydantic import Field, PrivateAttr


class SamesayEmbedding(BaseEmbedding):
    """Unit vectors for a vector index. `model` is a name, a folder or a loaded model."""

    _measure: Measure = PrivateAttr()

    def __init__(self, model: ModelLike | None = None, **options: Any) -> None:
        measure = resolve(model or options.get("model_name") or DEFAULT_MODEL)
        super().__init__(**{"embed_batch_size": 1024, **options, "model_name": measure.name})
        self._measure = measure

    @classmethod
    def class_name(cls) -> str:
        return "SamesayEmbedding"

    def _get_query_embedding(self, query: str) -> list[float]:
        return self._measure.encode(query, role="query").tolist()

    def _get_text_embedding(self, text: str) -> list[float]:
        return self._get_text_embeddings([text])[0]

    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return self._measure.encode(texts, role="passage").tolist()

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return await asyncio.to_thread(self._get_query_embedding, query)

    async def _aget_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return await asyncio.to_thread(self._get_text_embeddings, texts)


class SamesayRerank(BaseNodePostprocessor):
    """Keeps the `top_n` nodes that best answer a query, if their `relevance` reaches `threshold`."""

    model: str
    top_n: int | None = Field(default=3, ge=1)
    threshold: float = Field(default=0.0, ge=0, le=1)
    _measure: Measure = PrivateAttr()

    def __init__(self, model: ModelLike = DEFAULT_MODEL, **options: Any) -> None:
        measure = resolve(model)
        super().__init__(**{**options, "model": measure.name})
        self._measure = measure

    @classmethod
    def class_name(cls) -> str:
        return "SamesayRerank"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        if query_bundle is None:
            raise InputError("Reranking needs a query: pass `query_str` or `query_bundle`.")
        texts = [found.node.get_content() for found in nodes]
        ranked = best_passages(self._measure, query_bundle.query_str, texts, self.top_n, self.threshold)
        return [NodeWithScore(node=nodes[at].node, score=score) for at, score in ranked]
