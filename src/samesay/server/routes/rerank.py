"""Cohere's and Jina's formats for reranking."""

from typing import Annotated, NotRequired
from uuid import uuid4

from fastapi import APIRouter
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from samesay.server.fields import PLAIN, SHAPED, Count, FilledText, Name, Serving, Text, counted, shaped_if

router = APIRouter()

_DOCUMENTS = Field(examples=[["Reset my PIN", "No card has come"]])


class _Query(BaseModel):
    query: Annotated[FilledText, Field(examples=["Where is my card?"])]
    model: Annotated[Name | None, Field(description="Another service's name means the default model.")] = None
    top_n: Count | None = None


# Dictionaries, since 100,000 models would hold up the event loop for a second.
class Document(TypedDict):
    text: Text


class Result(TypedDict):
    index: int
    relevance_score: float
    document: NotRequired[Document]


def _results(ranks: list[tuple[int, float]]) -> list[Result]:
    return [Result(index=index, relevance_score=score) for index, score in ranks]


class CohereRequest(_Query):
    documents: Annotated[list[Text], counted(1), _DOCUMENTS]


class CohereRanking(BaseModel):
    id: str
    results: list[Result]


@router.post("/v2/rerank", tags=["Cohere"])
async def cohere_rerank(request: CohereRequest, service: Serving) -> CohereRanking:
    """The documents by their score against the query, best first."""
    ranks = await service.model_or_default(request.model).rank(request.query, request.documents)
    return CohereRanking(id=str(uuid4()), results=_results(ranks[: request.top_n]))


TextOrDocument = Annotated[Annotated[Text, PLAIN] | Annotated[Document, SHAPED], shaped_if(dict)]


class JinaRequest(_Query):
    documents: Annotated[list[TextOrDocument], counted(1), _DOCUMENTS]
    return_documents: bool | None = True


class JinaUsage(BaseModel):
    total_tokens: int


class JinaRanking(BaseModel):
    model: str
    usage: JinaUsage
    results: list[Result]


@router.post("/v1/rerank", tags=["Jina"])
async def jina_rerank(request: JinaRequest, service: Serving) -> JinaRanking:
    """The documents by their score against the query, best first."""
    model = service.model_or_default(request.model)
    texts = [entry if isinstance(entry, str) else entry["text"] for entry in request.documents]
    ranks = await model.rank(request.query, texts)
    results = _results(ranks[: request.top_n])
    if request.return_documents is not False:
        for result in results:
            result["document"] = Document(text=texts[result["index"]])
    usage = JinaUsage(total_tokens=await model.count_tokens([request.query, *texts]))
    return JinaRanking(model=model.name, usage=usage, results=results)
