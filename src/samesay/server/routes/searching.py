"""Our own routes for the indexes named at start-up."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from samesay.server.answers import check_answer
from samesay.server.fields import (
    Cells,
    Count,
    Exact,
    Name,
    Serving,
    Share,
    TextOrTexts,
    Texts,
    as_list,
    counted,
)
from samesay.server.indexes import Options
from samesay.server.jobs import size_of
from samesay.server.served import public_name
from samesay.tasks.index_evaluation import evaluate_index
from samesay.tasks.searching import Hit

router = APIRouter(tags=["samesay"])


class OfIndex(Exact):
    index: Annotated[Name | None, Field(description="May be left out when the server has only one.")] = None
    where: Annotated[
        dict[Name, Cells] | None,
        Field(max_length=100, description="For columns of the records, a value or a list of them to admit."),
    ] = None


class SearchRequest(OfIndex):
    query: Annotated[TextOrTexts, Field(examples=["Where is my card?"])]
    k: Count = 10
    threshold: Annotated[Share | None, Field(description="Hits that score less are left out.")] = None


class Found(BaseModel):
    index: str
    hits: list[Hit] | list[list[Hit]]


@router.post("/v1/search")
async def search(request: SearchRequest, service: Serving) -> Found:
    """The best entries, by question or answer. A list of queries gives a list of hits for each."""
    index = service.index(request.index)
    hits = await index.search(
        as_list(request.query), Options(request.k, request.threshold or 0, request.where)
    )
    return Found(index=index.name, hits=hits[0] if isinstance(request.query, str) else hits)


class EvaluateRequest(OfIndex):
    queries: Annotated[Texts, Field(examples=[["Where is my card?"]])]
    expected: Annotated[
        list[Cells], counted(), Field(examples=[[0]], description="Each query's right entry, or null.")
    ]
    by: Annotated[Name | None, Field(description="`text`, `answer`, `position` or a column.")] = None
    k: Count = 5


@router.post("/v1/evaluate")
async def evaluate(request: EvaluateRequest, service: Serving) -> dict[str, Any]:
    """Top hit, recall, the entries most confused, and the threshold at which to answer no more."""
    index = service.index(request.index).index
    check_answer(len(request.queries) * min(request.k, len(index)), 0)
    return await service.jobs.run(
        lambda progress: evaluate_index(
            index,
            request.queries,
            request.expected,
            by=request.by,
            k=request.k,
            where=request.where,
            progress=progress,
        ).to_dict(),
        size_of(request.queries),
    )


@router.get("/v1/indexes")
async def indexes(service: Serving) -> list[dict[str, Any]]:
    """The indexes that can be searched."""
    return [
        {"name": name, "texts": len(served.index), "model": public_name(served.index.model)}
        for name, served in service.indexes.items()
    ]
