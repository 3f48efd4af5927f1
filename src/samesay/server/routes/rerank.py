"""Cohere's and Jina's formats for reranking. Like those services, they cut a text that is too long."""

from typing import Annotated, Any, NotRequired
from uuid import uuid4

from fastapi import APIRouter
from pydantic import BaseModel, Field, JsonValue
from typing_extensions import TypedDict

from samesay.errors import InputError
from samesay.files.cells import as_text
from samesay.server.fields import PLAIN, SHAPED, Count, Name, Serving, counted, shaped_if
from samesay.server.served import ServedModel
from samesay.text import MAX_CHARACTERS

router = APIRouter()

Document = Annotated[Annotated[str, PLAIN] | Annotated[dict[str, JsonValue], SHAPED], shaped_if(dict)]


class RankingRequest(BaseModel):
    query: Annotated[str, Field(min_length=1, examples=["Where is my card?"])]
    documents: Annotated[list[Document], counted(1), Field(examples=[["Reset my PIN", "No card has come"]])]
    model: Annotated[Name | None, Field(description="Another service's name means the default model.")] = None
    top_n: Count | None = None
    rank_fields: Annotated[
        list[Name] | None,
        Field(max_length=100, description="The fields to read, in order, of documents that are objects."),
    ] = None
    return_documents: Annotated[bool | None, Field(description="By default, only /v1/rerank does.")] = None

    def texts(self) -> list[str]:
        fields = self.rank_fields or ["text"]
        return [
            (entry if isinstance(entry, str) else _joined(entry, fields, position))[:MAX_CHARACTERS]
            for position, entry in enumerate(self.documents)
        ]


def _joined(document: dict[str, Any], fields: list[str], position: int) -> str:
    values = [document[name] for name in dict.fromkeys(fields) if name in document]
    if not values:
        raise InputError(
            f"`documents[{position}]` has none of the fields {fields!s:.80}. Name its own in `rank_fields`."
        )
    return "\n".join(map(as_text, values))


# Dictionaries, since 100,000 models would hold up the event loop for a second.
class Result(TypedDict):
    index: int
    relevance_score: float
    document: NotRequired[dict[str, Any]]


async def _results(request: RankingRequest, texts: list[str], model: ServedModel, echo: bool) -> list[Result]:
    ranks = await model.rank(request.query[:MAX_CHARACTERS], texts)
    results = [Result(index=index, relevance_score=score) for index, score in ranks[: request.top_n]]
    for result in results if echo else []:
        given = request.documents[index := result["index"]]
        result["document"] = {"text": given} if isinstance(given, str) else {"text": texts[index], **given}
    return results


def _meta(version: str) -> dict[str, Any]:
    return {"api_version": {"version": version}, "billed_units": {"search_units": 1}}


class CohereRanking(BaseModel):
    id: str
    results: list[Result]
    meta: dict[str, Any]


@router.post("/v2/rerank", tags=["Cohere"])
async def cohere_rerank(request: RankingRequest, service: Serving) -> CohereRanking:
    """The documents by how well they answer the query, best first."""
    model = service.model_or_default(request.model)
    results = await _results(request, request.texts(), model, echo=bool(request.return_documents))
    return CohereRanking(id=str(uuid4()), results=results, meta=_meta("2"))


class JinaUsage(BaseModel):
    total_tokens: int


class JinaRanking(CohereRanking):
    model: str
    usage: JinaUsage


@router.post("/v1/rerank", tags=["Jina"])
async def jina_rerank(request: RankingRequest, service: Serving) -> JinaRanking:
    """The documents by how well they answer the query, best first. Cohere's first version calls this too."""
    model, texts = service.model_or_default(request.model), request.texts()
    results = await _results(request, texts, model, echo=request.return_documents is not False)
    usage = JinaUsage(total_tokens=await model.count_tokens([request.query[:MAX_CHARACTERS], *texts]))
    return JinaRanking(id=str(uuid4()), results=results, meta=_meta("1"), model=model.name, usage=usage)
